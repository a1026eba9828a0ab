package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/abbench/abbench/results"
)

// Judge gives a table of log ratios their verdicts. Holm's procedure keeps the
// chance that an unchanged table shows any Faster or Slower within 1-Confidence.
func Judge(table []Estimate, precision float64) []results.Verdict {
	p := make([]float64, len(table))
	order := make([]int, len(table))
	for i, e := range table {
		p[i], order[i] = e.P(), i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })

	verdicts := make([]results.Verdict, len(table))
	rejecting := true
	for rank, i := range order {
		// Many large changes would otherwise leave the few unchanged rows all the risk.
		rejecting = rejecting && p[i] <= (1-Confidence)/max(float64(len(table)-rank), float64(len(table))/2)
		e := table[i]
		change := math.Expm1(e.Mean)
		switch {
		case rejecting && change >= precision:
			verdicts[i] = results.Slower
		case rejecting && change <= -precision:
			verdicts[i] = results.Faster
		case e.Within(precision):
			verdicts[i] = results.Same
		default:
			verdicts[i] = results.Unsure
		}
	}
	return verdicts
}

// Within reports a log ratio that is shown to be a change of less than precision. That
// takes two one-sided tests, each at the usual level, so it uses the 90% interval.
func (e Estimate) Within(precision float64) bool {
	half := e.halfWidthAt(2*Confidence - 1)
	return math.Expm1(e.Mean-half) > -precision && math.Expm1(e.Mean+half) < precision
}

// SettleAfter is the fewest replicates on which a cell may stop early.
const SettleAfter = 10

// Need says how many times too wide a log ratio's interval still is; at 1 or
// less the cell is settled.
//
// It looks at how wide the interval is, not at whether it excludes zero, so
// asking again and again does not favour any verdict. Tables show changes in points,
// so it wants more of a large ratio and less of one near zero.
func Need(e Estimate, precision float64) float64 {
	const wantedShare = 0.2 // of the precision
	const leastScale = 0.1
	ratio := math.Exp(e.Mean)
	return e.HalfWidth() * max(ratio, math.Sqrt(ratio), leastScale) / (wantedShare * precision)
}
