package plots

import (
	"math"
	"slices"

	"github.com/abbench/abbench/internal/human"
)

// narrowSpan is the widest span of ratios that even percentages can label.
const narrowSpan = 5

// aroundOne returns the positive ratios, and room on both sides of no change.
func aroundOne(ratios []float64) []float64 {
	const leastRoom = 1.02 // as a factor
	return slices.DeleteFunc(slices.Concat(ratios, []float64{1 / leastRoom, leastRoom}), func(r float64) bool { return !(r > 0) })
}

// ratioAxis is logarithmic, so that twice as fast is as far from no change as
// twice as slow.
func ratioAxis(name string, ratios []float64, mostTicks int) axis {
	a := spanning(name, aroundOne(ratios))
	low, high := a.ends()
	switch {
	case high < narrowSpan*low:
		return a.marked(evenly(low, high, mostTicks-1), roundChange)
	case high < 500*low:
		return a.marked(thinned(a.powers(2, 1), mostTicks), factor)
	}
	return a.marked(thinned(a.powers(10, 1), mostTicks), factor)
}

// changeAxis is a ratioAxis that magnifies small changes where the span is wide,
// so that an interval of 1% still shows beside a change of 99.9%.
func changeAxis(ratios []float64, mostTicks int) axis {
	ratios = aroundOne(ratios)
	if slices.Max(ratios) < 2*slices.Min(ratios) {
		return ratioAxis("", ratios, mostTicks)
	}
	a := axis{log: true, magnified: true}.holding(ratios)
	var ticks []float64
	for _, x := range []float64{1, 0.9, 1.1, 0.5, 2, 0.01, 101, 0.1, 11, 0.75, 1.3, 0.001, 0.95, 1.05} {
		crowds := func(tick float64) bool { return math.Abs(a.at(tick)-a.at(x)) < 1/float64(mostTicks) }
		if a.holds(x) && !slices.ContainsFunc(ticks, crowds) {
			ticks = append(ticks, x)
		}
	}
	return a.marked(ticks, roundChange)
}

// roundChange spells a ratio without trailing zeros: +5%, 0%, -99.9%.
func roundChange(ratio float64) string {
	if ratio > 1 {
		return "+" + human.Percent(ratio-1)
	}
	return human.Percent(ratio - 1)
}

func factor(ratio float64) string {
	switch {
	case ratio < 1:
		return human.Approx(1/ratio) + "× faster"
	case ratio > 1:
		return human.Approx(ratio) + "× slower"
	}
	return "same"
}
