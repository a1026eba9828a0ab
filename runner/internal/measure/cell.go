package measure

import (
	"slices"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// A mode is the way in which a cell's runs are made. Runs of two modes are never mixed.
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

	// inTurn and allCPUs are its checks, if it has any: see crosscheck.go. In those,
	// checks is the cell that is checked.
	inTurn, allCPUs, checks *cell
	concluded, differs      bool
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
	large    bool // it holds more memory than a cache can keep for several workers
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
		c.mode = c.modeFor(found.Result.Habits, c.surveyedProcs())
	}
	return c
}

func (c *cell) isBenchmark() bool { return len(c.planned.Benchmarks) > 0 }
func (c *cell) failed() bool      { return c.planned.Failure != "" }

func (c *cell) fail(err error) {
	if !c.failed() {
		c.planned.Failure = err.Error()
	}
	if c.checks != nil && !c.differs {
		c.checks.fail(err) // a failure in the plainer way is the truer one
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

// modeFor returns the mode that gives code with these habits its true time. An
// experiment's slices are timed by the wall clock, so they only mislead code that reads it.
func (c *cell) modeFor(h probe.Habits, allProcs int) mode {
	m := c.mode
	if h.Concurrent && c.mayWiden() {
		m.procs = allProcs
	}
	unfit := h.ReadsClock || c.isBenchmark() && (h.Concurrent || h.Waits)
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
		c.allCPUs = nil
	}
	c.setAside = append(c.setAside, replicatesOf(c.runs)...)
	c.mode = m
	c.runs = nil
	c.evidence = evidence{}
	c.estimates = nil
	c.inTurn = nil
}

// add takes in a run that was made in the given mode.
func (s *scheduler) add(c *cell, r run, made mode, seen observation, took time.Duration) {
	c.spent += took
	c.cost[r.fidelity] = took
	allProcs := s.Supervisor.CPUs()
	if c.isBenchmark() {
		allProcs = c.surveyedProcs()
	}
	if c.checks == nil {
		c.switchTo(c.modeFor(seen.Habits, allProcs))
	}
	if made != c.mode {
		c.setAside = append(c.setAside, r.Replicate)
		return
	}
	c.runs = append(c.runs, r)
	c.evidence = weigh(c.runs, s.Precision)
	c.estimates = estimatesOf(c.evidence.counted)
	checked := c.checks
	if checked == nil {
		checked = c
		c.startChecks(seen, allProcs)
	}
	checked.reviewChecks(s.Precision)
	checked.estimates = estimatesOf(checked.evidence.counted)
}

// demand returns the run that the cell wants next.
func (c *cell) demand(precision float64, rows int) demand {
	switch {
	case c.failed(), c.checks != nil && c.checks.failed():
		return demand{}
	case c.isOpenCheck():
		return c.checkDemand()
	case c.checks != nil && !c.differs:
		return demand{}
	}
	s := standing{evidence: c.evidence, estimates: c.estimates, needsWhole: c.needsWhole(), spent: max(c.spent, time.Millisecond)}
	for _, t := range c.begun {
		s.begun = append(s.begun, t.fidelity)
	}
	if len(c.planned.Variants) == 1 {
		s.next = max(s.next, whole) // there is no ratio on which a short run could agree
	}
	return s.demand(precision, rows)
}

// checkDemand waits until the cell knows which runs suit it, and then asks for the same.
func (c *cell) checkDemand() demand {
	checked := c.checks
	if len(c.begun) > 0 || len(checked.evidence.counted) < owedWhole || checked.lacksWholeRun() {
		return demand{}
	}
	wanted := whole
	if len(having(checked.evidence.counted, short)) > 0 {
		wanted = short
	}
	if len(c.runs) > 0 {
		wanted = min(c.runs[0].fidelity, whole)
	}
	return demand{completing, wanted, -float64(len(c.runs))}
}

func (c *cell) needsWhole() bool {
	return c.isBenchmark() || slices.ContainsFunc(c.planned.Runs, func(r discover.VariantRun) bool { return !r.EvenCost })
}

func (c *cell) lacksWholeRun() bool {
	return c.needsWhole() && len(having(c.runs, short)) == len(c.runs)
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
