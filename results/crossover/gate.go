package crossover

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

const (
	// plateauSlack is how much more a choice may lose, on average, than the best
	// and still count as nearly as good.
	plateauSlack = 0.005
	// Tolerance is the most that the special path may trail anywhere inside a gate.
	Tolerance = 0.03
	// gridPerDoubling spaces the points on which losses are summed.
	gridPerDoubling = 32
)

// A Loss is time lost against the fastest choice, as a share of that choice's time.
type Loss struct{ Worst, Mean float64 }

// LossOf sums up the losses of single shapes.
func LossOf(losses []float64) (l Loss) {
	for _, x := range losses {
		l.Worst = max(l.Worst, x)
		l.Mean += x / float64(len(losses))
	}
	return l
}

// Regret is what taking one path loses when the special path takes ratio times
// as long as the common one.
func Regret(ratio float64, special bool) float64 {
	if special {
		return max(0, ratio-1)
	}
	return max(0, 1/ratio-1)
}

// RatioAt interpolates the curve on log scales, and holds it level beyond its ends.
func (c Curve) RatioAt(x float64) float64 {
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

// A Field is the curves that one gate must serve, over a positive axis. Losses
// are summed on an even grid in log X, so that the points added near a crossing
// do not outvote the rest of the range.
type Field struct {
	Curves []Curve
	// Above puts the special path from the threshold upwards, not below it.
	Above bool
}

// Special reports whether a gate at threshold takes the special path at x.
func (f Field) Special(threshold, x float64) bool { return (x >= threshold) == f.Above }

// Grid returns the thresholds worth trying, from the least X to the greatest.
func (f Field) Grid() []float64 {
	low, high := math.Inf(1), 0.0
	for _, c := range f.Curves {
		low, high = min(low, c[0].X), max(high, c[len(c)-1].X)
	}
	steps := math.Ceil(gridPerDoubling * math.Log2(high/low))
	grid := make([]float64, int(steps)+1)
	for i := range grid {
		grid[i] = low * math.Pow(high/low, float64(i)/steps)
	}
	grid[len(grid)-1] = high
	return grid
}

// A Score is how one threshold fares.
type Score struct {
	At   float64
	Loss Loss
	// Margin is the special path's least lead at the threshold.
	Margin float64
	// Regression is the most that the special path trails where it is taken.
	Regression float64
}

// Safe reports that the special path never clearly trails where it is taken.
func (s Score) Safe() bool { return s.Regression <= Tolerance }

// Score scores a gate that has a threshold for each curve.
func (f Field) Score(thresholds func(curve int) float64) Score {
	return f.sample().score(thresholds)
}

// ScoreAt scores one threshold for all curves.
func (f Field) ScoreAt(threshold float64) Score { return f.scores([]float64{threshold})[0] }

func (f Field) scores(thresholds []float64) []Score {
	sampled := f.sample()
	scores := make([]Score, len(thresholds))
	for i, at := range thresholds {
		scores[i] = sampled.score(func(int) float64 { return at })
		scores[i].At = at
	}
	return scores
}

type sampledField struct {
	Field
	shapes []shape
}

type shape struct {
	curve    int
	x, ratio float64
}

func (f Field) sample() sampledField {
	s := sampledField{Field: f}
	for _, x := range f.Grid() {
		for i, c := range f.Curves {
			if x >= c[0].X && x <= c[len(c)-1].X {
				s.shapes = append(s.shapes, shape{i, x, c.RatioAt(x)})
			}
		}
	}
	return s
}

func (f sampledField) score(thresholds func(curve int) float64) Score {
	s := Score{Margin: math.Inf(1)}
	at := make([]float64, len(f.Curves))
	for i, c := range f.Curves {
		at[i] = thresholds(i)
		s.Margin = min(s.Margin, 1-c.RatioAt(at[i]))
	}
	losses := make([]float64, len(f.shapes))
	for i, sh := range f.shapes {
		special := f.Special(at[sh.curve], sh.x)
		if losses[i] = Regret(sh.ratio, special); special {
			s.Regression = max(s.Regression, losses[i])
		}
	}
	s.Loss = LossOf(losses)
	return s
}

// Recommend picks, among the candidates at which the special path still leads by
// margin and behind which it never clearly trails, the one with the least mean
// loss. It also returns the ends of that one's plateau, and false if there is none.
func (f Field) Recommend(candidates []float64, margin float64) (best Score, low, high float64, ok bool) {
	scores := f.scores(candidates)
	losses := make([]Loss, len(scores))
	for i, s := range scores {
		if losses[i] = s.Loss; s.Margin < margin || !s.Safe() {
			losses[i].Mean = math.Inf(1)
		}
	}
	i, from, to := Best(losses)
	return scores[i], candidates[from], candidates[to], !math.IsInf(losses[i].Mean, 1)
}

// Minimax picks the candidate with the least worst loss, and among those that
// tie, the one with the least mean loss.
func (f Field) Minimax(candidates []float64) Score {
	return slices.MinFunc(f.scores(candidates), func(a, b Score) int {
		return cmp.Or(cmp.Compare(a.Loss.Worst, b.Loss.Worst), cmp.Compare(a.Loss.Mean, b.Loss.Mean))
	})
}

// Best returns the index of the least mean loss, and the first and last index of
// the plateau around it.
func Best(losses []Loss) (best, from, to int) {
	for i, l := range losses {
		if l.Mean < losses[best].Mean {
			best = i
		}
	}
	near := func(i int) bool { return i >= 0 && i < len(losses) && losses[i].Mean <= losses[best].Mean+plateauSlack }
	for from = best; near(from - 1); {
		from--
	}
	for to = best; near(to + 1); {
		to++
	}
	return best, from, to
}
