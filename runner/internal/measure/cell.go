package measure

import (
	"slices"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// A mode is the way in which a cell's runs are made.
type mode struct {
	method results.Method
	procs  int
}

// A cell is a planned cell and its runs so far. The scheduler's lock guards it.
type cell struct {
	// planned gathers the failure, the warnings and the other facts of its row too.
	planned discover.Cell
	mode
	runs     []run
	setAside []results.Replicate
	// waits counts the sliced runs in which a benchmark waited, by fidelity.
	waits [ordinary + 1]int
	// ordinaryPasses counts those that were made for its sake.
	ordinaryPasses int
	// evidence and estimates follow from runs.
	evidence  evidence
	estimates []analysis.Estimate
	begun     []ticket
	// spent is the time that its runs have taken, and cost that of the last one of each fidelity.
	spent time.Duration
	cost  [ordinary + 1]time.Duration

	// suite is nil for an experiment, which has the next four fields instead.
	suite    *suite
	prepared bool
	pool     int
	visits   int
	layouts  layoutCounter

	// collects reports that the garbage collector ran in a benchmark. It may then get a
	// secondRow, which has the other two fields set: see secondrow.go.
	collects            bool
	secondRow, firstRow *cell
	outcome             outcome
}

// A ticket stands for a run that is under way.
type ticket struct {
	fidelity fidelity
	place    int
}

// An observation is what a run showed besides its figures.
type observation struct {
	probe.Habits
	collects bool
	large    bool
}

// largeMemory is the size from which workers would push each other's data out of the
// last cache, and so cannot share the machine. The smallest heap stays well below it.
const largeMemory = 16 << 20

func observationOf(r probe.Result) observation {
	return observation{r.Habits, r.Collects, r.PeakBytes >= largeMemory}
}

func newCell(planned discover.Cell, canSlice bool) *cell {
	planned.Warnings = slices.Clone(planned.Warnings)
	c := &cell{planned: planned, mode: mode{results.Sliced, 1}}
	if planned.FixedProcs {
		c.procs = planned.Procs
	}
	if !c.isBenchmark() {
		return c
	}
	// Slices cancel drift in a ratio. One variant has none, and only gains their risks.
	if !canSlice || c.procs > 1 || len(planned.Benchmarks) == 1 {
		c.method = results.InTurn
	}
	for _, b := range planned.Benchmarks {
		found, _ := b.Program.LookUp(b.Name)
		c.mode = c.modeFor(observationOf(found.Result), c.surveyedProcs())
	}
	return c
}

func (c *cell) isBenchmark() bool { return len(c.planned.Benchmarks) > 0 }
func (c *cell) failed() bool      { return c.planned.Failure != "" }

func (c *cell) fail(err error) {
	if !c.failed() {
		c.planned.Failure = err.Error()
	}
	if c.isOnTrial() {
		c.outcome = differs // `go test` would fail too, so the row must show
	}
}

// mayWiden reports a cell that has one CPU only because it has not been seen to use more.
func (c *cell) mayWiden() bool { return !c.planned.FixedProcs && c.procs == 1 }

// surveyedProcs returns the GOMAXPROCS that a benchmark has if nothing sets it.
func (c *cell) surveyedProcs() int {
	procs := 1
	for _, b := range c.planned.Benchmarks {
		found, _ := b.Program.LookUp(b.Name)
		procs = max(procs, found.Result.Procs)
	}
	return procs
}

// modeFor returns the mode that gives code its true time, after what was seen of it. An
// experiment's slices end between operations and are timed by the wall clock, so waiting
// and goroutines do not mislead them.
func (c *cell) modeFor(seen observation, allProcs int) mode {
	m := c.mode
	if seen.Concurrent && c.mayWiden() {
		m.procs = allProcs
	}
	unfit := seen.large || seen.ReadsClock || c.isBenchmark() && (seen.Concurrent || seen.Waits)
	if unfit && m.method == results.Sliced {
		m.method = results.InTurn
	}
	return m
}

// switchTo starts the cell afresh in another mode.
func (c *cell) switchTo(m mode) {
	if m == c.mode {
		return
	}
	if m.procs != c.procs {
		c.secondRow = nil
	}
	c.setAside = append(c.setAside, replicatesOf(c.runs)...)
	c.mode = m
	c.runs = nil
	c.evidence = evidence{}
	c.estimates = nil
}

// crowdedFrom is the share of a run that other programs must take for workers to be put ahead
// of them. That changes how threads wake each other, so a passing disturbance is not worth it.
const crowdedFrom = 0.15

// add takes in a run that was made in the given mode.
func (s *scheduler) add(c *cell, r run, made mode, seen observation, took time.Duration) {
	c.spent += took
	c.cost[r.fidelity] = took
	allProcs := s.Supervisor.CPUs()
	if c.isBenchmark() {
		allProcs = c.surveyedProcs()
	}
	// A sliced run that waited is void, since the wait is not on its clock.
	void := seen.Waits
	if void {
		c.waits[r.fidelity]++
		seen.Waits = c.waitsByHabit()
	}
	// So is one that other programs held up, if the next need not be.
	disturbed := slices.ContainsFunc(r.Samples, func(s results.Sample) bool { return s.Disturbance > crowdedFrom })
	if disturbed && !s.crowded && s.Supervisor.CanPrefer() {
		s.crowded = true
		void = true
	}
	c.switchTo(c.modeFor(seen, allProcs))
	if void || made != c.mode {
		c.setAside = append(c.setAside, r.Replicate)
		return
	}
	c.runs = append(c.runs, r)
	c.evidence = weigh(c.runs, s.Precision)
	c.estimates = estimatesOf(c.evidence.counted)
	c.collects = c.collects || seen.collects
	if c.isOnTrial() {
		c.outcome = judgeTrial(c.runs, c.firstRow.evidence.counted)
	}
	c.considerSecondRow()
}

// waitsByHabit tells a benchmark that waits from one whose thread, once in a hundred runs,
// meets a lock of the runtime's or the kernel's.
func (c *cell) waitsByHabit() bool {
	const leastWaits, leastShare = 2, 0.2
	usual := func(waits, runs int) bool {
		return waits >= leastWaits && float64(waits) >= leastShare*float64(waits+runs)
	}
	shortRuns := len(having(c.runs, short))
	return usual(c.waits[short], shortRuns) || usual(c.waits[whole]+c.waits[ordinary], len(c.runs)-shortRuns)
}

// demand returns the run that the cell wants next.
func (c *cell) demand(cfg Config, rows int) demand {
	switch {
	case c.failed(), c.outcome == agrees:
		return demand{}
	case c.isOnTrial():
		return c.trialDemand()
	}
	s := standing{evidence: c.evidence, estimates: c.estimates, anchor: c.anchor(), needsVerdict: !cfg.Curves, spent: max(c.spent, time.Millisecond)}
	for _, t := range c.begun {
		s.begun = append(s.begun, t.fidelity)
	}
	if len(c.planned.Variants) == 1 {
		s.next = max(s.next, whole) // there is no ratio on which a short run could agree
	}
	return s.demand(cfg.Precision, rows)
}

// anchor returns the fidelity that at least one of the cell's runs must have.
func (c *cell) anchor() fidelity {
	// mostOrdinaryPasses gives up on a benchmark that comes in another order every time.
	const mostOrdinaryPasses = 3
	uneven := slices.ContainsFunc(c.planned.Runs, func(r discover.VariantRun) bool { return !r.EvenCost })
	switch {
	case c.isBenchmark() && c.firstRow == nil && c.ordinaryPasses < mostOrdinaryPasses:
		return ordinary
	case c.isBenchmark() || uneven:
		return whole
	}
	return short
}

func (c *cell) lacksWholeRun() bool {
	return c.anchor() > short && len(having(c.runs, short)) == len(c.runs)
}

// placeCounts returns how many of its runs, made or begun, count at each offset.
func (c *cell) placeCounts(places int) []int {
	counts := make([]int, places)
	for _, r := range c.evidence.counted {
		counts[r.place]++
	}
	for _, t := range c.begun {
		counts[t.place]++
	}
	return counts
}

// wantsPlace reports that a run at this offset would keep the offsets in balance.
func (c *cell) wantsPlace(place, places int) bool {
	counts := c.placeCounts(places)
	return counts[place] == slices.Min(counts)
}

// nextPlace returns the offset at which it has the fewest runs.
func (c *cell) nextPlace(places int) int {
	counts := c.placeCounts(places)
	return slices.Index(counts, slices.Min(counts))
}

func (c *cell) finish(t ticket) {
	if i := slices.Index(c.begun, t); i >= 0 {
		c.begun = slices.Delete(c.begun, i, i+1)
	}
}

// A layoutCounter counts, for each offset, the layouts that have been used.
type layoutCounter map[int]int

// next returns the number of a layout at that offset that has not been used yet.
func (l *layoutCounter) next(place, places int) int {
	if *l == nil {
		*l = layoutCounter{}
	}
	(*l)[place]++
	return ((*l)[place]-1)*places + place
}
