package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// clearHalfWidths is how many half-widths of its interval a point must lie from a ratio
// of 1 to lead or trail without a verdict.
const clearHalfWidths = 1.5

// ProcsAxis is the axis that a series' label has for GOMAXPROCS.
const ProcsAxis = "GOMAXPROCS"

// A Series is one variant against its baseline along one numeric axis, with
// every other axis held still.
type Series struct {
	Experiment int
	Baseline   string
	Variant    string
	Axis       string
	Setting    shapes.Cell // the other axes
	// Procs is 0 for the series of each name's first row, whatever its GOMAXPROCS.
	// Further rows of the same names form a series for each GOMAXPROCS.
	Procs int
	// Label is the Setting to show. It has GOMAXPROCS too, where series differ in that.
	Label  shapes.Cell
	Points []Point // at least two, ascending
}

// A Point is one comparison of a series.
type Point struct {
	X float64
	results.Comparison
	// Leads and Trails report a variant that is plainly faster or slower. That asks
	// less than a verdict, since neighbouring points bear each other out.
	Leads, Trails bool
}

func newPoint(x float64, c results.Comparison, precision float64) Point {
	plain := math.Abs(math.Log(c.Ratio)) > clearHalfWidths*logHalfWidth(c) && math.Abs(c.Ratio-1) >= precision
	return Point{
		X: x, Comparison: c,
		Leads:  c.Verdict == results.Faster || plain && c.Ratio < 1,
		Trails: c.Verdict == results.Slower || plain && c.Ratio > 1,
	}
}

// logHalfWidth is half the width of the interval on the log of the ratio.
func logHalfWidth(c results.Comparison) float64 { return math.Log(c.High/c.Low) / 2 }

// Leads reports whether the variant is plainly faster anywhere.
func (s Series) Leads() bool {
	return slices.ContainsFunc(s.Points, func(p Point) bool { return p.Leads })
}

// Trails reports whether the variant is plainly slower anywhere.
func (s Series) Trails() bool {
	return slices.ContainsFunc(s.Points, func(p Point) bool { return p.Trails })
}

// MayCross reports a series with points on both sides of 1 that may be more than
// noise, so that it could cross even where no crossing is found.
func (s Series) MayCross() bool {
	below := slices.ContainsFunc(s.Points, func(p Point) bool { return p.Verdict != results.Same && p.Ratio < 1 })
	above := slices.ContainsFunc(s.Points, func(p Point) bool { return p.Verdict != results.Same && p.Ratio > 1 })
	return below && above
}

// Curve returns the series as plain numbers.
func (s Series) Curve() Curve {
	curve := make(Curve, len(s.Points))
	for i, p := range s.Points {
		curve[i] = CurvePoint{X: p.X, Baseline: p.BaselineNS, Ratio: p.Ratio, HalfWidth: logHalfWidth(p.Comparison), Decided: p.Leads || p.Trails}
	}
	return curve
}

// furtherProcs tells apart the rows that share a name. It returns, for each cell, 0 if
// it is the first of its name, and otherwise its GOMAXPROCS.
func furtherProcs(cells []results.Cell) []int {
	type name struct {
		experiment int
		name       string
	}
	first := map[name]int{}
	further := make([]int, len(cells))
	for i, c := range cells {
		n := name{c.Experiment, c.Name}
		if _, seen := first[n]; !seen {
			first[n] = c.Procs
		}
		if c.Procs != first[n] {
			further[i] = c.Procs
		}
	}
	return further
}

// SeriesOf returns every series in the record, in the order of its comparisons.
// Comparisons without an interval, and fresh shapes, belong to none.
func SeriesOf(r results.Record) []Series {
	type key struct {
		experiment, procs      int
		variant, axis, setting string
	}
	var all []Series
	index := map[key]int{}
	further := furtherProcs(r.Cells)
	for _, c := range r.Comparisons {
		cell := r.Cells[c.Cell]
		if !c.HasInterval() || cell.Fresh {
			continue
		}
		along := r.Experiments[cell.Experiment].Along
		for _, p := range cell.Params {
			x, ok := p.Number()
			if !ok || along != "" && along != p.Axis {
				continue
			}
			setting := cell.Params.Without(p.Axis)
			k := key{cell.Experiment, further[c.Cell], c.Variant, p.Axis, setting.Name()}
			if _, seen := index[k]; !seen {
				index[k] = len(all)
				all = append(all, Series{Experiment: cell.Experiment, Baseline: c.Baseline, Variant: c.Variant, Axis: p.Axis, Setting: setting, Procs: k.procs})
			}
			s := &all[index[k]]
			s.Points = append(s.Points, newPoint(x, c, r.Precision))
		}
	}
	for i := range all {
		s := &all[i]
		slices.SortStableFunc(s.Points, func(a, b Point) int { return cmp.Compare(a.X, b.X) })
		s.Points = slices.CompactFunc(s.Points, func(a, b Point) bool { return a.X == b.X })
	}
	all = slices.DeleteFunc(all, func(s Series) bool { return len(s.Points) < 2 })
	hasFurther := map[int]bool{} // by experiment
	for i, cell := range r.Cells {
		hasFurther[cell.Experiment] = hasFurther[cell.Experiment] || further[i] > 0
	}
	for i, s := range all {
		all[i].Label = s.Setting
		procs := s.Points[0].Procs
		if hasFurther[s.Experiment] && !slices.ContainsFunc(s.Points, func(p Point) bool { return p.Procs != procs }) {
			all[i].Label = s.Setting.With(shapes.P(ProcsAxis, procs))
		}
	}
	return all
}

// Crossovers returns those of the record's crossovers that lie on s.
func (s Series) Crossovers(r results.Record) []results.Crossover {
	var found []results.Crossover
	for _, c := range r.Crossovers {
		if c.Experiment == s.Experiment && c.Variant == s.Variant && c.Axis == s.Axis && c.Procs == s.Procs && slices.Equal(c.Setting, s.Setting) {
			found = append(found, c)
		}
	}
	return found
}

func findCrossovers(r results.Record) []results.Crossover {
	found := []results.Crossover{}
	for _, s := range SeriesOf(r) {
		name := r.Experiments[s.Experiment].Name
		if len(s.Setting) > 0 {
			name += "/" + s.Setting.Name()
		}
		if s.Procs > 0 {
			name += fmt.Sprintf("-%d", s.Procs)
		}
		for _, c := range s.Curve().Crossings() {
			found = append(found, results.Crossover{
				Name: name, Experiment: s.Experiment, Variant: s.Variant, Setting: s.Setting, Procs: s.Procs, Axis: s.Axis,
				At: c.At, Low: c.Low, High: c.High, FasterBelow: c.FasterBelow, Step: c.Step,
			})
		}
	}
	return found
}
