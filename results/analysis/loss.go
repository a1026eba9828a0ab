package analysis

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/abbench/abbench/results"
)

const (
	// plateauSlack is how much more a choice may lose, on average, than the best
	// and still count as nearly as good.
	plateauSlack = 0.005
	// tolerance is the most that the special path may trail anywhere inside a gate.
	tolerance = 0.03
	// gridPerDoubling spaces the points on which losses are summed.
	gridPerDoubling = 32
)

// sumLosses sums up the losses of single shapes.
func sumLosses(losses []float64) results.Loss {
	var sum results.Loss
	for _, x := range losses {
		sum.Worst = max(sum.Worst, x)
		sum.Mean += x / float64(len(losses))
	}
	return sum
}

// pathLoss is what taking one path loses when the special path takes ratio times
// as long as the common one.
func pathLoss(ratio float64, special bool) float64 {
	if special {
		return max(0, ratio-1)
	}
	return max(0, 1/ratio-1)
}

// takesSpecial reports whether a gate takes the special path at x. With above, it does
// so from the threshold upwards, and otherwise below it.
func takesSpecial(above bool, threshold, x float64) bool { return (x >= threshold) == above }

// ratioAt interpolates the curve on log scales, and holds it level beyond its ends.
func (c Curve) ratioAt(x float64) float64 {
	i := sort.Search(len(c), func(i int) bool { return c[i].X >= x })
	switch i {
	case 0:
		return c[0].Ratio
	case len(c):
		return c[len(c)-1].Ratio
	}
	a, b := c[i-1], c[i]
	return a.Ratio * math.Pow(b.Ratio/a.Ratio, math.Log(x/a.X)/math.Log(b.X/a.X))
}

// A lossGrid is the curves that one gate must serve, over a positive axis. They are
// sampled on an even grid in log X, so that the points added near a crossing do not
// outvote the rest of the range.
type lossGrid struct {
	curves []Curve
	above  bool // as in shapes.Gate
	xs     []float64
	points []gridPoint
}

type gridPoint struct {
	curve    int
	x, ratio float64
}

func newLossGrid(curves []Curve, above bool) lossGrid {
	g := lossGrid{curves: curves, above: above}
	low, high := math.Inf(1), 0.0
	for _, c := range curves {
		low, high = min(low, c[0].X), max(high, c[len(c)-1].X)
	}
	steps := math.Ceil(gridPerDoubling * math.Log2(high/low))
	for i := range int(steps) {
		g.xs = append(g.xs, LogBetween(low, high, float64(i)/steps))
	}
	g.xs = append(g.xs, high)
	for _, x := range g.xs {
		for i, c := range curves {
			if x >= c[0].X && x <= c[len(c)-1].X {
				g.points = append(g.points, gridPoint{i, x, c.ratioAt(x)})
			}
		}
	}
	return g
}

// A trial is the score of a gate, with what decides whether the gate is safe.
type trial struct {
	results.Score
	// regression is the most that the special path trails where it is taken.
	regression float64
}

// try scores a threshold for each curve. It leaves the score's gate empty.
func (g lossGrid) try(thresholds []float64) trial {
	var t trial
	t.Margin = math.Inf(1)
	for i, c := range g.curves {
		t.Margin = min(t.Margin, 1-c.ratioAt(thresholds[i]))
	}
	losses := make([]float64, len(g.points))
	for i, p := range g.points {
		special := takesSpecial(g.above, thresholds[p.curve], p.x)
		losses[i] = pathLoss(p.ratio, special)
		if special {
			t.regression = max(t.regression, losses[i])
		}
	}
	t.Loss = sumLosses(losses)
	return t
}

// tryAt scores one threshold for all curves.
func (g lossGrid) tryAt(threshold float64) trial {
	t := g.try(slices.Repeat([]float64{threshold}, len(g.curves)))
	t.Gate.At = threshold
	return t
}

func (g lossGrid) tryEach(thresholds []float64) []trial {
	trials := make([]trial, len(thresholds))
	for i, at := range thresholds {
		trials[i] = g.tryAt(at)
	}
	return trials
}

// bestSafe picks, among the candidates at which the special path still leads by
// margin and behind which it never clearly trails, the one with the least mean
// loss. It also returns that one's plateau, and false if there is none.
func (g lossGrid) bestSafe(candidates []float64, margin float64) (best trial, plateau results.Range, ok bool) {
	trials := g.tryEach(candidates)
	losses := make([]results.Loss, len(trials))
	for i, t := range trials {
		losses[i] = t.Loss
		if t.Margin < margin || t.regression > tolerance {
			losses[i].Mean = math.Inf(1)
		}
	}
	i, from, to := leastLoss(losses)
	return trials[i], results.Range{Low: candidates[from], High: candidates[to]}, !math.IsInf(losses[i].Mean, 1)
}

// minimax picks the candidate with the least worst loss, and among those that
// tie, the one with the least mean loss.
func (g lossGrid) minimax(candidates []float64) trial {
	return slices.MinFunc(g.tryEach(candidates), func(a, b trial) int {
		return cmp.Or(cmp.Compare(a.Loss.Worst, b.Loss.Worst), cmp.Compare(a.Loss.Mean, b.Loss.Mean))
	})
}

// leastLoss returns the index of the least mean loss, and the first and last index of
// the plateau around it.
func leastLoss(losses []results.Loss) (best, from, to int) {
	for i, l := range losses {
		if l.Mean < losses[best].Mean {
			best = i
		}
	}
	near := func(i int) bool { return i >= 0 && i < len(losses) && losses[i].Mean <= losses[best].Mean+plateauSlack }
	from, to = best, best
	for near(from - 1) {
		from--
	}
	for near(to + 1) {
		to++
	}
	return best, from, to
}
