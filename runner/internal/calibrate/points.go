package calibrate

import (
	"math"
	"slices"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

const (
	// fewestSteps is the fewest intervals into which a coarse sweep cuts a range.
	fewestSteps = 4
	// tightCrossing is the factor between two points within which a crossing needs no more.
	tightCrossing = 1.1
	// tightMargin is the same for the place where the special path's lead passes the margin.
	tightMargin = 1.3
	// leastApart is the least factor between two points that are both worth timing.
	leastApart = 1.02
	// guessInset keeps the guess at a crossing this share away from the points around it.
	// Both new points then narrow the bracket even if the guess is poor.
	guessInset = 0.3
	// guessSpread is how far either side of the guess the new points go, as a share.
	guessSpread = 1.0 / 6
)

// A stretch is part of the axis in one setting of the other axes.
type stretch struct {
	// model is a shape with that setting, and with its axes in their usual order.
	model     shapes.Cell
	low, high float64
}

// logLength is the stretch's length on a log scale.
func (s stretch) logLength() float64 { return math.Log(s.high / s.low) }

// rangesOf returns what the cells cover of the axis in each setting. A setting with only
// one value gets the range of all the cells.
func rangesOf(cells []shapes.Cell, axis shapes.Axis) []stretch {
	var ranges []stretch
	for _, members := range human.Grouped(cells, func(c shapes.Cell) string { return c.Without(axis.Name).Name() }) {
		low, high := analysis.Span(members, axis.Name)
		if low >= high {
			low, high = analysis.Span(cells, axis.Name)
		}
		ranges = append(ranges, stretch{members[0], low, high})
	}
	return ranges
}

// coarseSteps cuts a range at each doubling, or less often if that would put more than
// inner points between its ends.
func coarseSteps(s stretch, inner int) int {
	doublings := int(math.Ceil(math.Log2(s.high / s.low)))
	return max(fewestSteps, min(doublings, inner+1))
}

// coarsePoints spreads points evenly over each range, ends included.
func coarsePoints(ranges []stretch, axis shapes.Axis, stepsIn func(stretch) int) []shapes.Cell {
	var points []shapes.Cell
	for _, s := range ranges {
		steps := stepsIn(s)
		for i := range steps + 1 {
			points = append(points, s.model.With(axis.At(analysis.LogBetween(s.low, s.high, float64(i)/float64(steps)))))
		}
	}
	return shapes.Distinct(points)
}

// refinements returns the shapes that the next stage should add to the series. Time may
// not allow them all, so each series gets its first before any gets its second.
func refinements(series []analysis.Series, model shapes.Cell, axis shapes.Axis, margin float64) []shapes.Cell {
	var byRank [][]shapes.Cell
	for _, s := range series {
		for rank, x := range nextPoints(s.Curve(), axis, margin) {
			if rank == len(byRank) {
				byRank = append(byRank, nil)
			}
			byRank[rank] = append(byRank[rank], model.With(s.Setting...).With(axis.At(x)))
		}
	}
	return slices.Concat(byRank...)
}

// nextPoints returns where more points would tell most: close either side of each
// crossing, and where the special path's lead passes the margin.
func nextPoints(curve analysis.Curve, axis shapes.Axis, margin float64) []float64 {
	var xs []float64
	add := func(low, high, share float64) {
		x := analysis.Snap(axis, analysis.LogBetween(low, high, share))
		near := func(y float64) bool { return max(x/y, y/x) < leastApart }
		if !slices.ContainsFunc(xs, near) && !slices.ContainsFunc(curve, func(p analysis.CurvePoint) bool { return near(p.X) }) {
			xs = append(xs, x)
		}
	}
	for _, x := range curve.Crossings() {
		low, high := curve[x.From].X, curve[x.To].X
		if high/low > tightCrossing {
			guess := min(max(math.Log(x.At/low)/math.Log(high/low), guessInset), 1-guessInset)
			add(low, high, guess-guessSpread)
			add(low, high, guess+guessSpread)
		}
	}
	for i := 1; i < len(curve); i++ {
		a, b := curve[i-1], curve[i]
		share := math.Log((1-margin)/a.Ratio) / math.Log(b.Ratio/a.Ratio)
		if share > 0 && share < 1 && b.X/a.X > tightMargin {
			add(a.X, b.X, share)
			break
		}
	}
	return xs
}
