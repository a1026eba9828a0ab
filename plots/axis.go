package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/shapes"
)

// An axis places values between 0 and 1. Unlike gonum's log scale it takes any
// value, since a record may hold zeros and negative numbers.
type axis struct {
	label     string
	log       bool
	magnified bool    // a log axis that is stretched around 1
	low, high float64 // after the transform
	ticks     []plot.Tick
}

// spanning returns an axis that holds the values with a little room to spare:
// logarithmic if they are all positive.
func spanning(name string, values []float64) axis {
	return axis{label: name, log: slices.Min(values) > 0}.holding(values)
}

func (a axis) holding(values []float64) axis {
	a.low, a.high = a.transform(slices.Min(values)), a.transform(slices.Max(values))
	room := (a.high - a.low) * 0.04
	if room < 1e-9*max(1, math.Abs(a.high)) {
		room = 0.5 * max(1, math.Abs(a.high)/100)
	}
	a.low, a.high = a.low-room, a.high+room
	return a
}

func (a axis) transform(x float64) float64 {
	const largest = 1e100 // leaves room for arithmetic on the ends
	if math.IsNaN(x) {
		x = 0
	}
	if !a.log {
		return min(max(x, -largest), largest)
	}
	logarithm := math.Log(min(max(x, 1/largest), largest))
	if a.magnified {
		const evenWithin = 0.05 // the log ratio up to which the scale is about linear
		return math.Asinh(logarithm / evenWithin)
	}
	return logarithm
}

// ends returns the least and the greatest value on an axis that is not magnified.
func (a axis) ends() (low, high float64) {
	if a.log {
		return math.Exp(a.low), math.Exp(a.high)
	}
	return a.low, a.high
}

// at returns a value's place, or the nearer end if it lies beyond them.
func (a axis) at(x float64) float64 {
	return min(max((a.transform(x)-a.low)/(a.high-a.low), 0), 1)
}

func (a axis) holds(x float64) bool { return a.at(x) > 0 && a.at(x) < 1 }

// marked returns the axis with a tick at each of the values that it holds.
func (a axis) marked(values []float64, spell func(float64) string) axis {
	a.ticks = nil
	for _, x := range values {
		if a.holds(x) {
			a.ticks = append(a.ticks, plot.Tick{Value: a.at(x), Label: spell(x)})
		}
	}
	// On a very short axis, neighbours round to one label.
	a.ticks = slices.CompactFunc(a.ticks, func(x, y plot.Tick) bool { return x.Label == y.Label })
	return a
}

// powers returns each multiple of each power of base that lies on the axis.
func (a axis) powers(base float64, multiples ...float64) []float64 {
	var values []float64
	for exponent := math.Floor(a.low / math.Log(base)); exponent*math.Log(base) < a.high; exponent++ {
		for _, m := range multiples {
			x := m * math.Pow(base, exponent)
			if base == 10 {
				x = shapes.Round(x, 6)
			}
			if a.holds(x) {
				values = append(values, x)
			}
		}
	}
	return values
}

// thinned keeps evenly spaced values, at most the given number, and among them
// 1 if it is there.
func thinned(values []float64, most int) []float64 {
	stride := (len(values) + most - 1) / most
	var kept []float64
	for i, x := range values {
		if (i-max(0, slices.Index(values, 1)))%stride == 0 {
			kept = append(kept, x)
		}
	}
	return kept
}

// evenly returns round values at equal distances between low and high.
func evenly(low, high float64, most int) []float64 {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/float64(most))))
	for _, m := range []float64{1, 2, 5, 10} {
		if (high-low)/(m*step) <= float64(most) {
			step *= m
			break
		}
	}
	var values []float64
	for i := range most + 1 {
		if x := (math.Ceil(low/step) + float64(i)) * step; x <= high {
			values = append(values, shapes.Round(x, 12)+0) // adding 0 drops the sign of -0
		}
	}
	return values
}

// roundValues returns at most the given number of decimal values for ticks.
func (a axis) roundValues(most int) []float64 {
	low, high := a.ends()
	if !a.log || high < 6*low {
		return evenly(low, high, most-1)
	}
	for _, multiples := range [][]float64{{1, 2, 5}, {1, 3}} {
		if values := a.powers(10, multiples...); len(values) <= most {
			return values
		}
	}
	return thinned(a.powers(10, 1), most)
}

func isPowerOfTwo(x float64) bool {
	fraction, _ := math.Frexp(x)
	return fraction == 0.5
}

// inputAxis is the axis of a property of the input. If what was measured runs
// between powers of two, so do the ticks.
func inputAxis(name string, measured []float64, mostTicks int, alsoShown ...float64) axis {
	a := spanning(name, slices.Concat(measured, alsoShown))
	low, high := slices.Min(measured), slices.Max(measured)
	if a.log && isPowerOfTwo(low) && isPowerOfTwo(high) && high >= 4*low {
		return a.marked(thinned(a.powers(2, 1), mostTicks), func(x float64) string {
			if x < 1 {
				return "1/" + human.Exact(1/x)
			}
			return human.Exact(x)
		})
	}
	return a.marked(a.roundValues(mostTicks), human.Exact)
}
