package human

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

// NoCrossing is what is said of curves in which no crossing was found.
func NoCrossing(series ...analysis.Series) string {
	if slices.ContainsFunc(series, analysis.Series.MayCross) {
		return "no clear crossing in this range"
	}
	return "no crossing in this range"
}

// Finding sums up one or more series of an experiment along one axis, which it
// calls axis. It names a winner only if every series agrees on one.
func Finding(rec *results.Record, series []analysis.Series, axis string) string {
	first := series[0]
	var at []float64
	sides := map[string]bool{}
	oneEach := OnlyVariant(series) != ""
	for _, s := range series {
		found := s.Crossovers(*rec)
		oneEach = oneEach && len(found) == 1
		for _, c := range found {
			at = append(at, c.At)
			sides[FasterSide(c)] = true
		}
	}
	along := Pairing(series) + " along " + axis
	if len(at) == 0 {
		return along + ": " + NoCrossing(series...)
	}
	span := Between(slices.Min(at), slices.Max(at))
	if !oneEach || len(sides) > 1 {
		return fmt.Sprintf("%s: %s, at %s", along, Plural(len(at), "crossing"), span)
	}
	if span != Approx(at[0]) {
		span += ", by setting"
	}
	return fmt.Sprintf("%s is faster than %s when %s is %s %s", first.Variant, first.Baseline, axis, FasterSide(first.Crossovers(*rec)[0]), span)
}

// FasterSide is the side of a crossing on which the variant wins.
func FasterSide(c results.Crossover) string {
	if c.FasterBelow {
		return "below"
	}
	return "above"
}

// OnlyVariant returns the variant that one or more series share, or "".
func OnlyVariant(series []analysis.Series) string {
	if slices.ContainsFunc(series, func(s analysis.Series) bool { return s.Variant != series[0].Variant }) {
		return ""
	}
	return series[0].Variant
}

// Pairing names the two sides of one or more series: "direct against unpack".
func Pairing(series []analysis.Series) string {
	return cmp.Or(OnlyVariant(series), "each variant") + " against " + series[0].Baseline
}
