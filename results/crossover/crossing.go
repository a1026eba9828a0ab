// Package crossover finds where two cost curves cross, and which threshold
// between them loses least.
//
// A crossing is only claimed between a point at which the variant is decidedly
// faster and one at which it is decidedly slower. Its interval allows for the
// noise in the points and for not knowing the shape of the curves between them.
package crossover

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// A Point is a variant against its baseline at one value of an axis.
type Point struct {
	X        float64
	Baseline float64 // time
	Ratio    float64 // variant time over baseline time
	// Reach is half the width of the interval on the log of Ratio.
	Reach float64
	// Decided reports that Ratio is known to be on its side of 1.
	Decided bool
}

// gap is how much longer the variant takes. Costs add, so it is the gap, not
// the ratio, that tends to be a straight line in X.
func (p Point) gap() float64 { return p.Baseline * (p.Ratio - 1) }

func (p Point) gapReach() float64 { return p.Baseline * p.Ratio * max(p.Reach, 1e-6) }

// A Curve is points in ascending order of X.
type Curve []Point

// A Crossing is where the ratio passes through 1.
type Crossing struct {
	At, Low, High float64
	FasterBelow   bool
	// Step marks a jump across 1, as where the data outgrows a cache.
	Step bool
	// From and To index the decided points on either side.
	From, To int
}

// Crossings returns every crossing, in ascending order.
func (c Curve) Crossings() []Crossing {
	var found []Crossing
	from := -1
	for to, p := range c {
		if !p.Decided {
			continue
		}
		if from >= 0 && (c[from].Ratio < 1) != (p.Ratio < 1) {
			found = append(found, c.between(from, to))
		}
		from = to
	}
	return found
}

func (c Curve) between(from, to int) Crossing {
	left, right := c[from].X, c[to].X
	clamp := func(x float64) float64 { return min(max(x, left), right) }
	root, reach := c[from : to+1].root()
	x := Crossing{At: clamp(root), FasterBelow: c[from].Ratio < 1, From: from, To: to}
	if x.Step = c.jumps(from, to); x.Step {
		x.At, x.Low, x.High = (left+right)/2, left, right
		return x
	}
	low, high := c.bend(from, to, x.At)
	x.Low, x.High = clamp(low-reach), clamp(high+reach)
	return x
}

// root fits a line to the gaps and returns where it is zero, give or take reach.
func (c Curve) root() (x, reach float64) {
	xs, gaps, weights := make([]float64, len(c)), make([]float64, len(c)), make([]float64, len(c))
	var total float64
	for i, p := range c {
		xs[i], gaps[i], weights[i] = p.X, p.gap(), 1/(p.gapReach()*p.gapReach())
		total += weights[i]
	}
	meanX, meanGap := stat.Mean(xs, weights), stat.Mean(gaps, weights)
	var spread, slope float64
	for i := range c {
		spread += weights[i] * (xs[i] - meanX) * (xs[i] - meanX)
		slope += weights[i] * (xs[i] - meanX) * (gaps[i] - meanGap)
	}
	if slope /= spread; slope == 0 {
		return meanX, math.Inf(1)
	}
	x = meanX - meanGap/slope

	// A reach is about two standard errors. Points that scatter about the line by
	// more than that widen the interval to match.
	scatter := 1.0
	if len(c) > 2 {
		var squares float64
		for i := range c {
			miss := gaps[i] - slope*(xs[i]-x)
			squares += 4 * weights[i] * miss * miss
		}
		scatter = max(1, squares/float64(len(c)-2))
	}
	return x, math.Sqrt(scatter*(1/total+(x-meanX)*(x-meanX)/spread)) / math.Abs(slope)
}

// bend bounds the root of a gap that is not straight. If it bends one way, its
// root lies between the chord's and that of the line through either end and the
// point beyond it.
func (c Curve) bend(from, to int, chord float64) (low, high float64) {
	var roots []float64
	extend := func(end, beyond int, giveUp float64) {
		if beyond < 0 || beyond >= len(c) {
			return
		}
		root, _ := Curve{c[end], c[beyond]}.root()
		if (root-c[end].X)*(giveUp-c[end].X) < 0 {
			root = giveUp // the line leads away from the crossing
		}
		roots = append(roots, root)
	}
	extend(from, from-1, c[to].X)
	extend(to, to+1, c[from].X)
	switch {
	case len(roots) == 0:
		return c[from].X, c[to].X
	case len(roots) == 2 && (roots[0] < chord) == (roots[1] < chord):
		// Both bound the same side, so the nearer one holds.
		if math.Abs(roots[1]-chord) < math.Abs(roots[0]-chord) {
			roots[0] = roots[1]
		}
		roots = roots[:1]
	}
	low, high = chord, chord
	for _, root := range roots {
		low, high = min(low, root), max(high, root)
	}
	return low, high
}

// jumps reports a ratio that changes between two near points by far more than
// any smooth cost would: as a power of X, by more than the cube.
func (c Curve) jumps(from, to int) bool {
	const near, steep, least = 1.25, 3, 0.1
	a, b := c[from], c[to]
	if a.X <= 0 || b.X > a.X*near {
		return false
	}
	change := math.Abs(math.Log(b.Ratio/a.Ratio)) - a.Reach - b.Reach
	return change > least && change > steep*math.Log(b.X/a.X)
}
