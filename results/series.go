package results

import (
	"cmp"
	"slices"

	"github.com/abbench/abbench/shapes"
)

// A Series is one variant against its baseline along one numeric axis, with
// every other axis held still.
type Series struct {
	Experiment int
	Baseline   string
	Variant    string
	Axis       string
	Setting    shapes.Cell // the other axes
	Points     []Point     // at least two, ascending
}

// A Point is one comparison of a series.
type Point struct {
	X float64
	Comparison
}

// Series returns every series in the record, in the order of its comparisons.
// Comparisons without an interval, and fresh shapes, belong to none.
func (r *Record) Series() []Series {
	type key struct {
		experiment             int
		variant, axis, setting string
	}
	var all []Series
	index := map[key]int{}
	for _, c := range r.Comparisons {
		cell := r.Cells[c.Cell]
		if !c.HasInterval() || cell.Fresh {
			continue
		}
		for _, p := range cell.Params {
			x, ok := p.Number()
			if !ok {
				continue
			}
			setting := cell.Params.Without(p.Axis)
			k := key{cell.Experiment, c.Variant, p.Axis, setting.Name()}
			if _, seen := index[k]; !seen {
				index[k] = len(all)
				all = append(all, Series{cell.Experiment, c.Baseline, c.Variant, p.Axis, setting, nil})
			}
			s := &all[index[k]]
			s.Points = append(s.Points, Point{x, c})
		}
	}
	for i := range all {
		s := &all[i]
		slices.SortStableFunc(s.Points, func(a, b Point) int { return cmp.Compare(a.X, b.X) })
		s.Points = slices.CompactFunc(s.Points, func(a, b Point) bool { return a.X == b.X })
	}
	return slices.DeleteFunc(all, func(s Series) bool {
		along := r.Experiments[s.Experiment].Along
		return len(s.Points) < 2 || along != "" && along != s.Axis
	})
}

// CrossoversOf returns the crossovers that lie on s.
func (r *Record) CrossoversOf(s Series) []Crossover {
	var found []Crossover
	for _, c := range r.Crossovers {
		if c.Experiment == s.Experiment && c.Variant == s.Variant && c.Axis == s.Axis && slices.Equal(c.Setting, s.Setting) {
			found = append(found, c)
		}
	}
	return found
}
