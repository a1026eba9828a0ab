package measure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

// The warnings that measuring gives a row.
const (
	WarnOptimisedAway results.WarningCode = "optimised_away"
	WarnNoWholeRun    results.WarningCode = "no_whole_run"
	WarnDisturbed     results.WarningCode = "disturbed"
	WarnShortened     results.WarningCode = "shortened"
	WarnAllCPUs       results.WarningCode = "all_cpus"
)

const (
	// leastRealWork is the time, in nanoseconds, below which an operation is hardly
	// more than the loop around it.
	leastRealWork = 1.0
	// notableDisturbance is the share of the time from which a row mentions other programs.
	notableDisturbance = 0.02
)

// warn adds a warning to the cell's row, unless it has one of that kind.
func (c *cell) warn(code results.WarningCode, text string) {
	if !slices.ContainsFunc(c.planned.Warnings, func(w results.Warning) bool { return w.Code == code }) {
		c.planned.Warnings = append(slices.Clip(c.planned.Warnings), results.Warning{Code: code, Text: text})
	}
}

// row returns the cell as a record holds it.
func (c *cell) row() Row {
	counted := replicatesOf(c.evidence.counted)
	if len(counted) > 0 {
		c.warnOfFigures(counted)
	}
	row := Row{Cell: c.planned.Cell, Planned: c.planned}
	row.Procs = c.procs
	row.Method = c.method
	row.Replicates = counted
	row.SetAside = c.setAside
	for _, r := range c.runs {
		isCounted := slices.ContainsFunc(c.evidence.counted, func(other run) bool { return other.fidelity == r.fidelity })
		if !isCounted {
			row.SetAside = append(row.SetAside, r.Replicate)
		}
	}
	return row
}

func (c *cell) warnOfFigures(counted []results.Replicate) {
	if c.lacksWholeRun() {
		c.warn(WarnNoWholeRun, "The run ended before this row had a whole run, so it misses any cost that is rare or starts late.")
	}
	if c.firstRow != nil {
		c.warn(WarnAllCPUs, "With all CPUs the garbage collector works beside the code, which changes the result. This row is what `go test -bench` gives without -cpu.")
	}
	var empty []string
	for v, name := range c.planned.Variants {
		var times, disturbances []float64
		for _, r := range counted {
			times = append(times, r.NSPerOp(v))
			disturbances = append(disturbances, r.Samples[v].Disturbance)
		}
		if c.isBenchmark() && !c.planned.NoTime && analysis.Median(times) < leastRealWork {
			empty = append(empty, name)
		}
		if analysis.Median(disturbances) > notableDisturbance {
			c.warn(WarnDisturbed, "Other programs kept this code from its CPUs. The interval allows for all that they can have cost it: close them for a narrower one.")
		}
	}
	if len(empty) > 0 {
		c.warn(WarnOptimisedAway, fmt.Sprintf("On %s an operation takes under a nanosecond, so the work was probably optimised away: use b.Loop, or keep the result.", strings.Join(empty, " and ")))
	}
}
