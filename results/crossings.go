package results

import (
	"github.com/abbench/abbench/results/crossover"
)

// Curve returns the series as plain numbers.
func (s Series) Curve() crossover.Curve {
	curve := make(crossover.Curve, len(s.Points))
	for i, p := range s.Points {
		curve[i] = crossover.Point{X: p.X, Baseline: p.BaselineNS, Ratio: p.Ratio, Reach: p.reach(), Decided: p.Leads || p.Trails}
	}
	return curve
}

func (r *Record) findCrossovers() {
	r.Crossovers = []Crossover{}
	for _, s := range r.Series() {
		name := r.Experiments[s.Experiment].Name
		if len(s.Setting) > 0 {
			name += "/" + s.Setting.Name()
		}
		for _, c := range s.Curve().Crossings() {
			r.Crossovers = append(r.Crossovers, Crossover{
				Name: name, Experiment: s.Experiment, Variant: s.Variant, Setting: s.Setting, Axis: s.Axis,
				At: c.At, Low: c.Low, High: c.High, FasterBelow: c.FasterBelow, Step: c.Step,
			})
		}
	}
}
