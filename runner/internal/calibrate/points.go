package calibrate

import (
	"math"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/crossover"
	"github.com/abbench/abbench/shapes"
)

// span returns the least and greatest positive value of an axis among cells.
func span(cells []shapes.Cell, axis string) (low, high float64) {
	low = math.Inf(1)
	for _, c := range cells {
		p, _ := c.Lookup(axis)
		if x, ok := p.Number(); ok && x > 0 {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// between returns the point a share of the way from low to high on a log scale.
func between(low, high, share float64) float64 { return low * math.Pow(high/low, share) }

// snap returns the value of the axis that is nearest to x.
func snap(axis shapes.Axis, x float64) float64 {
	x, _ = axis.At(x).Number()
	return x
}

// coarsePoints spreads points evenly over the range of each setting: one for each
// doubling, or fewer if there would be more than about most in all.
func coarsePoints(cells []shapes.Cell, axis shapes.Axis, most int) (points []shapes.Cell) {
	const fewestSteps = 4
	var settings []string
	members := map[string][]shapes.Cell{}
	for _, c := range cells {
		setting := c.Without(axis.Name).Name()
		if members[setting] == nil {
			settings = append(settings, setting)
		}
		members[setting] = append(members[setting], c)
	}
	for _, setting := range settings {
		low, high := span(members[setting], axis.Name)
		if low >= high {
			low, high = span(cells, axis.Name)
		}
		steps := max(fewestSteps, min(int(math.Ceil(math.Log2(high/low))), most/len(settings)-1))
		for i := range steps + 1 {
			points = append(points, members[setting][0].With(axis.At(between(low, high, float64(i)/float64(steps)))))
		}
	}
	return shapes.Distinct(points)
}

// refinements returns the cells that the next stage adds to the series.
func refinements(series []results.Series, model shapes.Cell, axis shapes.Axis, margin float64) (cells []shapes.Cell) {
	for _, s := range series {
		for _, x := range nextPoints(s.Curve(), axis, margin) {
			cells = append(cells, at(model, s.Setting, axis.At(x)))
		}
	}
	return cells
}

// nextPoints returns where more points would tell most: close either side of each
// crossing, and where the special path's lead passes the margin.
func nextPoints(curve crossover.Curve, axis shapes.Axis, margin float64) (xs []float64) {
	const tightCrossing, tightMargin, apart = 1.1, 1.3, 1.02
	add := func(x float64) {
		x = snap(axis, x)
		near := func(y float64) bool { return max(x/y, y/x) < apart }
		if !slices.ContainsFunc(xs, near) && !slices.ContainsFunc(curve, func(p crossover.Point) bool { return near(p.X) }) {
			xs = append(xs, x)
		}
	}
	for _, x := range curve.Crossings() {
		if low, high := curve[x.From].X, curve[x.To].X; high/low > tightCrossing {
			// Kept off the ends, both points narrow the bracket even if the guess is poor.
			guess := min(max(math.Log(x.At/low)/math.Log(high/low), 0.3), 0.7)
			add(between(low, high, guess-1.0/6))
			add(between(low, high, guess+1.0/6))
		}
	}
	for i := 1; i < len(curve); i++ {
		a, b := curve[i-1], curve[i]
		if share := math.Log((1-margin)/a.Ratio) / math.Log(b.Ratio/a.Ratio); share > 0 && share < 1 && b.X/a.X > tightMargin {
			add(between(a.X, b.X, share))
			break
		}
	}
	return xs
}
