package results

import (
	"cmp"
	"math"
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
	// Leads and Trails report a variant that is plainly faster or slower. That asks
	// less than a verdict, since neighbouring points bear each other out.
	Leads, Trails bool
}

func (r *Record) point(x float64, c Comparison) Point {
	const reaches = 1.5
	plain := math.Abs(math.Log(c.Ratio)) > reaches*c.reach() && math.Abs(c.Ratio-1) >= r.Precision
	return Point{x, c, c.Verdict == Faster || plain && c.Ratio < 1, c.Verdict == Slower || plain && c.Ratio > 1}
}

// reach is half the width of the interval on the log of the ratio.
func (c Comparison) reach() float64 { return math.Log(c.High/c.Low) / 2 }

// Sides reports whether the variant plainly leads anywhere, and trails anywhere.
func (s Series) Sides() (leads, trails bool) {
	for _, p := range s.Points {
		leads, trails = leads || p.Leads, trails || p.Trails
	}
	return leads, trails
}

// Wavers reports a series with points on both sides of 1 that may be more than
// noise, so that it could cross even where no crossing is found.
func (s Series) Wavers() bool {
	on := func(side func(Point) bool) bool {
		return slices.ContainsFunc(s.Points, func(p Point) bool { return p.Verdict != Same && side(p) })
	}
	return on(func(p Point) bool { return p.Ratio < 1 }) && on(func(p Point) bool { return p.Ratio > 1 })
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
			s.Points = append(s.Points, r.point(x, c))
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
