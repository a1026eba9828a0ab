package measure

import (
	"math"

	"github.com/abbench/abbench/results"
)

// A cell's own runs cannot show what its method hides. So where there is a reason, the
// cell is also timed in a plainer way, by a cell of its own that checks it:
//
//   - Variants that hold much memory push each other out of the cache between slices.
//     If they read otherwise in turn, the cell is timed in turn.
//   - With all CPUs, the garbage collector works beside the code rather than in its
//     way. If the change is then another, the benchmark gets a second row.

const (
	// largeBenchmark is the peak memory from which a benchmark's slices are checked. A
	// test binary with the smallest heap stays below it.
	largeBenchmark = 24 << 20
	// largeHeap is the same for the heap of an experiment's worker.
	largeHeap = 8 << 20

	// leastCheckedGap is the gap in the ratio that a check looks for.
	leastCheckedGap = 0.03
	// checkedGapPerChange lets that grow with the change.
	checkedGapPerChange = 0.1
	// leastCheckedTimeGap is the gap in the times themselves, which drift far more.
	leastCheckedTimeGap = 0.25

	// fewestToDiffer is the fewest runs on which a check finds a difference.
	fewestToDiffer = 3
	// mostChecks is the number of runs after which it goes by the size of the gap alone.
	mostChecks = 7
)

// An outcome is what a check has found so far.
type outcome int

const (
	undecided outcome = iota
	agrees
	differs
)

// judgeCheck compares a check's runs with those of its cell. fewestToAgree is how many
// it takes to find no difference. sameTimes says that the times should agree as well as
// the ratios.
func judgeCheck(check, checked []run, fewestToAgree int, sameTimes bool) outcome {
	if len(check) == 0 || len(checked) == 0 {
		return undecided
	}
	found := agrees
	compare := func(least float64, figure func(results.Replicate) float64) {
		g := gapBetween(check, checked, figure)
		switch {
		case g.comparable && g.size <= least:
		case g.comparable && len(check) >= fewestToDiffer && g.size > g.noise:
			found = differs
		case len(check) >= mostChecks && g.size > 2*least:
			found = differs
		case len(check) < mostChecks && found == agrees:
			found = undecided
		}
	}
	model := checked[0].Replicate
	for v := range model.Samples {
		compare(max(leastCheckedGap, checkedGapPerChange*math.Abs(logRatio(v)(model))), logRatio(v))
		if sameTimes {
			compare(leastCheckedTimeGap, logTime(v))
		}
	}
	if len(model.Samples) == 1 {
		compare(leastCheckedGap, logTime(0))
	}
	if found == agrees && len(check) < fewestToAgree {
		return undecided
	}
	return found
}

// startChecks gives a cell the checks that what was seen of it calls for.
func (c *cell) startChecks(seen observation, cpus int) {
	if seen.large && c.method == results.Sliced && c.inTurn == nil {
		c.inTurn = c.newCheck(c.procs)
	}
	if seen.collects && c.mayWiden() && cpus > 1 && c.allCPUs == nil {
		c.allCPUs = c.newCheck(c.surveyedProcs())
	}
}

func (c *cell) newCheck(procs int) *cell {
	check := &cell{planned: c.planned, suite: c.suite, checks: c, pool: c.pool, prepared: true}
	check.mode = mode{method: results.InTurn, procs: procs}
	if c.method == results.Alone {
		check.method = results.Alone
	}
	return check
}

// reviewChecks acts on what a cell's checks have found.
func (c *cell) reviewChecks(precision float64) {
	const collectorChecks = 3 // runs with all CPUs are noisy
	if check := c.allCPUs; check.isOpenCheck() {
		check.conclude(judgeCheck(check.runs, c.runsLike(check), collectorChecks, false))
	}
	if check := c.inTurn; check.isOpenCheck() {
		check.conclude(judgeCheck(check.runs, c.runsLike(check), 1, true))
		if check.differs {
			c.switchTo(check.mode)
			c.runs = check.runs
			c.evidence = weigh(c.runs, precision)
		}
	}
}

func (c *cell) isOpenCheck() bool { return c != nil && c.checks != nil && !c.concluded && !c.failed() }

func (c *cell) conclude(found outcome) {
	c.concluded = found != undecided
	c.differs = found == differs
}

// runsLike returns the cell's runs that a check's can be held against.
func (c *cell) runsLike(check *cell) []run {
	if len(check.runs) > 0 && check.runs[0].fidelity == short && len(having(c.runs, short)) > 0 {
		return having(c.runs, short)
	}
	return c.evidence.counted
}
