// Package analysis turns the replicates of a record into intervals, verdicts,
// crossings and gates. Its functions are pure: they measure nothing and leave
// their arguments as they are.
package analysis

import (
	"math"
	"slices"

	"github.com/abbench/abbench/results"
)

// widestLogInterval caps half of an interval on a log scale, so that a wild
// interval is still a finite number.
const widestLogInterval = 50

// Analyze returns the record with the comparisons, measurements and crossovers that
// follow from its cells.
func Analyze(r results.Record) results.Record {
	r.Cells = slices.Clone(r.Cells)
	r.Measurements = nil
	for i := range r.Cells {
		cell := &r.Cells[i]
		cell.Package = r.Experiments[cell.Experiment].Package
		if len(cell.Variants) == 1 {
			r.Measurements = append(r.Measurements, measurement(*cell, i))
		}
	}
	r.Comparisons = compareTimes(r.Cells, r.Precision)
	compareMetrics(r.Comparisons, r.Cells, r.Precision)
	r.Crossovers = findCrossovers(r)
	return r
}

// SlowerBeyond returns the comparisons that are slower, with the whole interval
// beyond a limit such as 0.05.
func SlowerBeyond(r results.Record, limit float64) []results.Comparison {
	if limit < r.Precision {
		// The record calls no change below its precision, however certain.
		r.Precision = limit
		r = Analyze(r)
	}
	return slices.DeleteFunc(slices.Clone(r.Comparisons), func(c results.Comparison) bool {
		return c.Verdict != results.Slower || c.Low <= 1+limit
	})
}

// compareTimes sets each variant against its baseline, in the order of the cells and
// their variants, and judges the times as one table.
func compareTimes(cells []results.Cell, precision float64) []results.Comparison {
	comparisons := []results.Comparison{}
	var table []Estimate
	var timed []int // the comparison of each estimate
	for i, cell := range cells {
		for v := 1; v < len(cell.Variants); v++ {
			c := results.Comparison{
				Name: cell.Name, Package: cell.Package, Procs: cell.Procs, Cell: i,
				Baseline: cell.Variants[0], Variant: cell.Variants[v], Control: cell.Control,
			}
			switch {
			case cell.Failure != "":
				c.Verdict = results.Failed
			case cell.NoTime:
				c.Verdict = results.Untimed
			case len(cell.Replicates) == 0:
				c.Verdict = results.Unsure
			default:
				e := LogRatio(cell.Replicates, v)
				setTimes(&c, cell.Replicates, e)
				c.AlignmentDependent = dependsOnAlignment(cell.Replicates, v, precision)
				table = append(table, e)
				timed = append(timed, len(comparisons))
			}
			comparisons = append(comparisons, c)
		}
	}
	for i, verdict := range Judge(table, precision) {
		comparisons[timed[i]].Verdict = verdict
	}
	return comparisons
}

func setTimes(c *results.Comparison, replicates []results.Replicate, logRatio Estimate) {
	c.Ratio = math.Exp(logRatio.Mean)
	if logRatio.Known() {
		c.Low, c.High = expInterval(logRatio)
	}
	// The variant's time follows from the ratio, so that the three figures agree
	// although the machine's speed drifts.
	c.BaselineNS = math.Exp(Estimated(longest(replicates), logTime).Mean)
	c.VariantNS = c.BaselineNS * c.Ratio
}

// expInterval returns the interval of a figure whose log was estimated.
func expInterval(e Estimate) (low, high float64) {
	half := min(e.HalfWidth(), widestLogInterval)
	return math.Exp(e.Mean - half), math.Exp(e.Mean + half)
}

// logTime is the log of the first variant's time per operation.
func logTime(r results.Replicate) float64 { return math.Log(r.NSPerOp(0)) }

// longest returns the replicates that set the levels shown. Short runs may agree with
// whole ones on a ratio and still differ in level, so it prefers the whole ones.
func longest(replicates []results.Replicate) []results.Replicate {
	whole := keep(replicates, func(r results.Replicate) bool { return r.Whole })
	if len(whole) == 0 {
		return replicates
	}
	return whole
}

// keep returns a new slice of the wanted items.
func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// dependsOnAlignment reports a variant that is clearly faster at one offset and
// clearly slower at another.
func dependsOnAlignment(replicates []results.Replicate, variant int, precision float64) bool {
	var table []Estimate
	for _, offset := range offsetsOf(replicates) {
		if at := atOffset(replicates, variant, offset); len(at) > 0 {
			table = append(table, LogRatio(at, variant))
		}
	}
	verdicts := Judge(table, precision)
	return slices.Contains(verdicts, results.Faster) && slices.Contains(verdicts, results.Slower)
}

func offsetsOf(replicates []results.Replicate) []int {
	var offsets []int
	for _, r := range replicates {
		for _, s := range r.Samples {
			offsets = append(offsets, s.Offset)
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

// atOffset returns the replicates that have the baseline and the variant at an offset,
// without their samples at any other.
func atOffset(replicates []results.Replicate, variant, offset int) []results.Replicate {
	var found []results.Replicate
	for _, r := range replicates {
		r.Samples = keep(r.Samples, func(s results.Sample) bool { return s.Offset == offset })
		has := func(v int) bool {
			return slices.ContainsFunc(r.Samples, func(s results.Sample) bool { return s.Variant == v })
		}
		if has(0) && has(variant) {
			found = append(found, r)
		}
	}
	return found
}
