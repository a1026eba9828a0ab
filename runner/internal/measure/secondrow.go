package measure

import (
	"math"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

// Serial code is timed on one CPU, where the garbage collector works in its way. With all
// CPUs the collector works beside it, and the change can be another, even in sign. So a
// benchmark that collects garbage gets a second cell, with all CPUs. That is on trial
// until it is seen to agree, and is dropped, or to differ, and becomes a row.

const (
	// leastRowGap is the gap in the ratio that earns a second row.
	leastRowGap = 0.03
	// rowGapPerChange lets that grow with the change.
	rowGapPerChange = 0.1
	// leastAllocationChange is the change of B/op from which the collector has other work.
	leastAllocationChange = 0.02
)

// trialRuns gives, by fidelity, the fewest runs on which a trial ends, and the most.
var trialRuns = [...]struct{ fewest, most int }{short: {3, 7}, whole: {2, 4}}

// An outcome is what a trial has found so far.
type outcome int

const (
	onTrial outcome = iota
	agrees
	differs
)

// judgeTrial compares the runs with all CPUs with those on one. If they cannot be shown to
// agree, both rows are shown: that only costs time.
func judgeTrial(allCPUs, oneCPU []run) outcome {
	if len(allCPUs) == 0 || len(oneCPU) == 0 {
		return onTrial
	}
	limits := trialRuns[min(allCPUs[0].fidelity, whole)]
	if len(allCPUs) < limits.fewest {
		return onTrial
	}
	model := oneCPU[0].Replicate
	found := agrees
	for v := range model.Samples {
		figure := logRatio(v)
		if len(model.Samples) == 1 {
			figure = logTime(v)
		}
		g := gapBetween(allCPUs, oneCPU, figure)
		switch {
		case g.comparable && g.size <= max(leastRowGap, rowGapPerChange*math.Abs(logRatio(v)(model))):
		case g.beyondNoise(analysis.Confidence), len(allCPUs) >= limits.most:
			return differs
		default:
			found = onTrial
		}
	}
	return found
}

// changesNothing reports variants that take the same time and make the same garbage, so
// that the collector's place cannot set them apart.
func changesNothing(runs []run) bool {
	replicates := replicatesOf(runs)
	for v := 1; v < len(runs[0].Samples); v++ {
		garbage := analysis.Estimated(replicates, change(v, 1, func(s results.Sample) float64 { return s.AllocBytes }))
		if math.Abs(analysis.LogRatio(replicates, v).Mean) > leastRowGap || math.Abs(garbage.Mean) > leastAllocationChange {
			return false
		}
	}
	return len(runs[0].Samples) > 1
}

// considerSecondRow starts a trial once a cell knows which runs suit it and what they say.
func (c *cell) considerSecondRow() {
	ready := len(c.evidence.counted) >= owedWhole && !c.lacksWholeRun()
	eligible := c.collects && !c.planned.NoTime && c.mayWiden() && c.surveyedProcs() > 1
	if c.secondRow != nil || !eligible || !ready || changesNothing(c.evidence.counted) {
		return
	}
	second := &cell{planned: c.planned, suite: c.suite, firstRow: c, mode: mode{results.InTurn, c.surveyedProcs()}}
	second.planned.Warnings = slices.Clone(c.planned.Warnings)
	if c.method == results.Alone {
		second.method = results.Alone
	}
	c.secondRow = second
}

func (c *cell) isOnTrial() bool { return c.firstRow != nil && c.outcome == onTrial }

// trialDemand asks for runs of the kind that count in the first row.
func (c *cell) trialDemand() demand {
	wanted := whole
	switch {
	case len(c.begun) > 0:
		return demand{}
	case len(c.runs) > 0:
		wanted = min(c.runs[0].fidelity, whole)
	case len(having(c.firstRow.evidence.counted, short)) > 0:
		wanted = short
	}
	return demand{completing, wanted, -float64(len(c.runs))}
}
