package plots

import (
	"slices"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

const (
	// mostSeries bounds the curves in one figure.
	mostSeries = 18
	// straightLine is the interest of a plain line between two points, which is not drawn.
	straightLine = 2
	// mostNamedAxes is how many varying axes a curve's name has room for.
	mostNamedAxes = 2
	// nearGate is the factor beyond the measured range within which a gate is still shown.
	nearGate = 4
)

// A sweep is an experiment's series along its most telling axis.
type sweep struct {
	rec         *results.Record
	experiment  results.Experiment
	calibration *results.Calibration // nil if there is none
	axis        string
	series      []analysis.Series
	// finding sums up every series, the omitted ones too.
	finding string
	// omitted counts the series beyond mostSeries.
	omitted int
	// usual is the setting that the series' names leave unsaid.
	usual shapes.Cell
}

// sweepsOf returns a sweep for each experiment that has curves worth drawing.
func sweepsOf(rec *results.Record) []sweep {
	type along struct {
		experiment int
		axis       string
	}
	best := make([]*sweep, len(rec.Experiments))
	for _, series := range human.Grouped(analysis.SeriesOf(*rec), func(s analysis.Series) along { return along{s.Experiment, s.Axis} }) {
		index := series[0].Experiment
		s := &sweep{rec: rec, experiment: rec.Experiments[index], calibration: human.CalibrationOf(rec, index), axis: series[0].Axis}
		s.series = human.Top(series, mostSeries, func(one analysis.Series) float64 { return float64(len(one.Crossovers(*rec))) })
		s.omitted = len(series) - len(s.series)
		if s.interest() > straightLine && !human.Tuned(rec, index) && (best[index] == nil || s.interest() > best[index].interest()) {
			s.finding = human.Finding(rec, series, s.axisName())
			s.usual = s.usualSetting()
			best[index] = s
		}
	}
	var sweeps []sweep
	for _, s := range best {
		if s != nil {
			sweeps = append(sweeps, *s)
		}
	}
	return sweeps
}

// interest ranks a gate above a crossing, and that above many points.
func (s sweep) interest() float64 {
	var points, crosses, gated float64
	for _, one := range s.series {
		points = max(points, float64(len(one.Points)))
		if len(one.Crossovers(*s.rec)) > 0 {
			crosses = shapes.MaxCells
		}
	}
	if len(s.gates()) > 0 || s.calibration != nil && s.calibration.Axis == s.axis {
		gated = 2 * shapes.MaxCells
	}
	return gated + crosses + points
}

func (s sweep) axisName() string { return human.Axis(s.axis, s.gate()) }

// usualSetting holds each axis that never varies. Where too many vary to name
// them all, as in a calibration, it holds the commonest value of the rest too.
func (s sweep) usualSetting() shapes.Cell {
	var params []shapes.Param
	for _, one := range s.series {
		params = append(params, one.Label...)
	}
	var constant, commonest shapes.Cell
	axes := human.Grouped(params, func(p shapes.Param) string { return p.Axis })
	for _, onAxis := range axes {
		values := human.Grouped(onAxis, func(p shapes.Param) string { return p.Value })
		most := slices.MaxFunc(values, func(a, b []shapes.Param) int { return len(a) - len(b) })
		if len(most) == len(s.series) {
			constant = append(constant, most[0])
		} else if 2*len(most) > len(s.series) && len(onAxis) == len(s.series) && most[0].Axis != s.gate().Size {
			commonest = append(commonest, most[0])
		}
	}
	if len(axes)-len(constant) <= mostNamedAxes {
		return constant
	}
	return append(constant, commonest...)
}

// unusual returns what sets a series apart from the usual setting.
func (s sweep) unusual(one analysis.Series) shapes.Cell {
	return slices.DeleteFunc(slices.Clone(one.Label), func(p shapes.Param) bool { return slices.Contains(s.usual, p) })
}

// conditions is the part of a footer that says what the names leave out.
func (s sweep) conditions() string {
	var usual, omitted string
	if len(s.usual) > 0 {
		usual = "Unless stated: " + human.Setting(s.usual) + "."
	}
	if s.omitted > 0 {
		omitted = "Left out for space: " + human.Plural(s.omitted, "more curve") + "."
	}
	return human.Join(" ", omitted, usual)
}

// gateAxis returns the sweep's axis, widened to show a gate that lies near it.
func (s sweep) gateAxis(mostTicks int) axis {
	var xs, thresholds []float64
	for _, one := range s.series {
		xs = append(xs, one.Points[0].X, one.Points[len(one.Points)-1].X)
	}
	for _, g := range s.gates() {
		for _, one := range s.series {
			if at := g.Threshold(one.Setting); at > 0 && at >= slices.Min(xs)/nearGate && at <= slices.Max(xs)*nearGate {
				thresholds = append(thresholds, at)
			}
		}
	}
	return inputAxis(s.axisName(), xs, mostTicks, thresholds...)
}
