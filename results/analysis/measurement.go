package analysis

import (
	"math"

	"github.com/abbench/abbench/results"
)

// measurement sums up the cell at index, which has one variant.
func measurement(cell results.Cell, index int) results.Measurement {
	m := results.Measurement{Name: cell.Name, Package: cell.Package, Procs: cell.Procs, Cell: index, Failed: cell.Failure != ""}
	if m.Failed || len(cell.Replicates) == 0 {
		return m
	}
	if !cell.NoTime {
		level := Estimated(longest(cell.Replicates), logTime).Mean
		m.NS = math.Exp(level)
		if bounds := around(level, overAllRuns(cell.Replicates, logTime), widestLogInterval); bounds != nil {
			m.Low, m.High = math.Exp(bounds.Low), math.Exp(bounds.High)
		}
	}
	readers := map[string]reader{
		results.UnitAllocBytes: readAllocBytes,
		results.UnitAllocs:     readAllocs,
		results.UnitPeakBytes:  readPeakBytes,
	}
	for _, unit := range reportedUnits(cell.Replicates) {
		readers[unit] = readReported(unit)
	}
	m.Metrics = map[string]results.Level{}
	for unit, read := range readers {
		c := column{read: read}
		if replicates := keep(cell.Replicates, c.has); len(replicates) > 0 {
			m.Metrics[unit] = levelOf(c, replicates)
		}
	}
	return m
}

func levelOf(c column, replicates []results.Replicate) results.Level {
	value := c.level(replicates)
	if len(replicates) >= exactAfter && c.constant(replicates) {
		return results.Level{Value: value, Interval: &results.Range{Low: value, High: value}}
	}
	bounds := around(value, overAllRuns(replicates, c.value), math.Inf(1))
	if bounds != nil && c.all(replicates, func(x float64) bool { return x >= 0 }) {
		bounds.Low = max(bounds.Low, 0)
	}
	return results.Level{Value: value, Interval: bounds}
}

// around returns the interval of a level, or nil if there is none. The level comes
// from the few whole runs and the estimate from all runs. Either may be nearer the
// truth, so the interval covers both.
func around(level float64, e Estimate, widest float64) *results.Range {
	if !e.Known() {
		return nil
	}
	half := min(e.HalfWidth(), widest)
	return &results.Range{Low: min(level, e.Mean) - half, High: max(level, e.Mean) + half}
}
