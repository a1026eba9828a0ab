package analysis

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const (
	// leastHalfWidth keeps a point with no error at all from having an infinite weight.
	leastHalfWidth = 1e-6
	// errorsPerHalfWidth is about how many standard errors half a 95% interval is.
	errorsPerHalfWidth = 2
	// stepSpan is the most, as a factor of X, that the two sides of a step lie apart.
	stepSpan = 1.25
	// stepPower is the power of X that a step must outgrow. No smooth cost is steeper.
	stepPower = 3
	// leastStep is the least change of the log ratio that counts as a step.
	leastStep = 0.1
)

// A CurvePoint is a variant against its baseline at one value of an axis.
type CurvePoint struct {
	X        float64
	Baseline float64 // time
	Ratio    float64 // variant time over baseline time
	// HalfWidth is half the width of the interval on the log of Ratio.
	HalfWidth float64
	// Decided reports that Ratio is known to be on its side of 1.
	Decided bool
}

// gap is how much longer the variant takes. Costs add, so it is the gap, not
// the ratio, that tends to be a straight line in X.
func (p CurvePoint) gap() float64 { return p.Baseline * (p.Ratio - 1) }

func (p CurvePoint) gapHalfWidth() float64 {
	return p.Baseline * p.Ratio * max(p.HalfWidth, leastHalfWidth)
}

// A Curve is points in ascending order of X.
type Curve []CurvePoint

// A Crossing is where a curve's ratio passes through 1.
type Crossing struct {
	At, Low, High float64
	FasterBelow   bool
	// Step marks a jump across 1, as where the data outgrows a cache.
	Step bool
	// From and To index the decided points on either side.
	From, To int
}

// Crossings returns every crossing, in ascending order.
//
// A crossing is only claimed between a point at which the variant is decidedly
// faster and one at which it is decidedly slower. Its interval allows for the
// noise in the points and for not knowing the shape of the curves between them.
func (c Curve) Crossings() []Crossing {
	var found []Crossing
	from := -1
	for to, p := range c {
		if !p.Decided {
			continue
		}
		if from >= 0 && (c[from].Ratio < 1) != (p.Ratio < 1) {
			found = append(found, c.crossingBetween(from, to))
		}
		from = to
	}
	return found
}

func (c Curve) crossingBetween(from, to int) Crossing {
	left, right := c[from].X, c[to].X
	x := Crossing{FasterBelow: c[from].Ratio < 1, Step: isStep(c[from], c[to]), From: from, To: to}
	if x.Step {
		x.At = (left + right) / 2
		x.Low, x.High = left, right
		return x
	}
	clamp := func(x float64) float64 { return min(max(x, left), right) }
	root, halfWidth := c[from : to+1].root()
	x.At = clamp(root)
	low, high := c.bentRoots(from, to, x.At)
	x.Low, x.High = clamp(low-halfWidth), clamp(high+halfWidth)
	return x
}

// root fits a line to the gaps and returns where it is zero, give or take halfWidth.
func (c Curve) root() (x, halfWidth float64) {
	var xs, gaps, weights []float64
	for _, p := range c {
		xs = append(xs, p.X)
		gaps = append(gaps, p.gap())
		weights = append(weights, math.Pow(p.gapHalfWidth(), -2))
	}
	// Gonum takes weights as counts, and divides by their sum less one.
	totalWeight := floats.Sum(weights)
	floats.Scale(float64(len(c))/totalWeight, weights)
	intercept, slope := stat.LinearRegression(xs, gaps, weights, false)
	meanX, varianceX := stat.PopMeanVariance(xs, weights)
	if slope == 0 {
		return meanX, math.Inf(1)
	}
	x = -intercept / slope
	gapVariance := c.excessScatter(intercept, slope) / totalWeight * (1 + (x-meanX)*(x-meanX)/varianceX)
	return x, math.Sqrt(gapVariance) / math.Abs(slope)
}

// excessScatter returns how many times more the gaps vary about a line than their own
// intervals explain, and at least 1.
func (c Curve) excessScatter(intercept, slope float64) float64 {
	freedom := len(c) - 2
	if freedom < 1 {
		return 1
	}
	var squares float64
	for _, p := range c {
		miss := (p.gap() - intercept - slope*p.X) / p.gapHalfWidth() * errorsPerHalfWidth
		squares += miss * miss
	}
	return max(1, squares/float64(freedom))
}

// bentRoots bounds the root of a gap that is not straight. If it bends one way, its
// root lies between the chord's and that of the line through either end and the
// point beyond it.
func (c Curve) bentRoots(from, to int, chord float64) (low, high float64) {
	var roots []float64
	extend := func(end, beyond int, otherEnd float64) {
		if beyond < 0 || beyond >= len(c) {
			return
		}
		root, _ := Curve{c[end], c[beyond]}.root()
		if (root-c[end].X)*(otherEnd-c[end].X) < 0 {
			root = otherEnd // the line leads away from the crossing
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
	return min(chord, floats.Min(roots)), max(chord, floats.Max(roots))
}

// isStep reports a ratio that changes between two near points by far more than
// any smooth cost would.
func isStep(a, b CurvePoint) bool {
	if a.X <= 0 || b.X > a.X*stepSpan {
		return false
	}
	change := math.Abs(math.Log(b.Ratio/a.Ratio)) - a.HalfWidth - b.HalfWidth
	return change > leastStep && change > stepPower*math.Log(b.X/a.X)
}
