package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/process"
)

const (
	// shortRun is the usual length of a benchmark's short run.
	shortRun = 100 * time.Millisecond
	// runOverhead is what `go test` takes over a run's length, in finding the count.
	runOverhead = 1.25
)

// A scheduler hands out jobs to lanes, and gathers their runs.
type scheduler struct {
	Config
	budget Budget

	// machine is held for reading by a job that keeps to its lane, and for writing
	// while a worker has all CPUs.
	machine sync.RWMutex

	// mu guards the rest, and all cells and suites.
	mu       sync.Mutex
	idle     sync.Cond
	rows     []*cell
	suites   []*suite
	warnings []results.Warning
	random   *rand.Rand
	running  []*job
	// crowded is set once other programs have held up a worker that could be put ahead of them.
	crowded bool
	// began is the start of the budget's clock. Time that is not charged moves it on.
	began time.Time
	err   error
}

// A job makes one run of each of some cells.
type job struct {
	// exclusive marks one that needs the whole machine from start to end.
	exclusive bool
	// long marks the ordinary pass of a suite, which is not worth waiting for.
	long bool
	run  func(ctx context.Context, lane int) error
}

// A request is a cell and the run that it wants.
type request struct {
	cell *cell
	demand
}

func (s *scheduler) spent() time.Duration { return time.Since(s.began) }

// refund takes time off the budget's clock.
func (s *scheduler) refund(d time.Duration) {
	s.locked(func() { s.began = s.began.Add(d) })
}

func (s *scheduler) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *scheduler) report(verb string, c *cell) {
	if s.Progress != nil {
		s.Progress(fmt.Sprint(verb, " ", c.planned.Name), s.spent())
	}
}

func (s *scheduler) preferIfCrowded(workers ...*process.Process) (undo func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.crowded {
		return func() {}
	}
	return process.Prefer(workers...)
}

// runJobs keeps the lanes busy until no cell wants a run that the budget allows.
func (s *scheduler) runJobs(ctx context.Context) error {
	jobs, stop := context.WithCancel(ctx)
	defer stop()
	var lanes sync.WaitGroup
	for lane := range s.Supervisor.Lanes() {
		lanes.Go(func() {
			for j := s.take(jobs); j != nil; j = s.take(jobs) {
				err := j.run(jobs, lane)
				s.release(j, err)
				if err != nil {
					stop()
				}
			}
		})
	}
	lanes.Wait()
	if err := cmp.Or(ctx.Err(), s.err); err != nil {
		return err
	}
	if owed := s.owedTime(); s.spent() >= s.budget.Limit && owed > 0 {
		return &BudgetError{len(s.rows), s.budget.Target, s.spent() + owed}
	}
	return nil
}

// take waits for a job that may start, and returns nil when there will be none.
func (s *scheduler) take(ctx context.Context) *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ctx.Err() == nil && s.err == nil {
		if j := s.nextJob(); j != nil {
			s.running = append(s.running, j)
			return j
		}
		if len(s.running) == 0 {
			break
		}
		s.idle.Wait()
	}
	return nil
}

func (s *scheduler) release(j *job, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = slices.DeleteFunc(s.running, func(other *job) bool { return other == j })
	if !errors.Is(err, context.Canceled) {
		s.err = cmp.Or(s.err, err)
	}
	s.idle.Broadcast()
}

// nextJob returns a job for the most urgent request, or nil if that must wait.
func (s *scheduler) nextJob() *job {
	if slices.ContainsFunc(s.running, func(j *job) bool { return j.exclusive }) {
		return nil
	}
	requests := s.requests()
	if slices.ContainsFunc(s.running, func(j *job) bool { return j.long }) {
		requests = slices.DeleteFunc(requests, request.needsMachine)
	}
	if len(requests) == 0 {
		return nil
	}
	first := slices.MaxFunc(requests, func(a, b request) int { return cmp.Or(cmp.Compare(a.urgency, b.urgency), cmp.Compare(a.gain, b.gain)) })
	switch {
	case first.needsMachine() && len(s.running) > 0:
		return nil
	case first.cell.isBenchmark():
		return s.newPass(first, requests)
	}
	return s.newVisit(first)
}

// needsMachine reports a request whose job cannot keep to a lane.
func (r request) needsMachine() bool {
	c := r.cell
	return !c.isBenchmark() || c.method == results.Alone || c.method == results.InTurn && r.fidelity != ordinary
}

// requests returns what the cells want and the budget allows, in random order.
func (s *scheduler) requests() []request {
	var requests []request
	for _, c := range s.cells() {
		r := request{c, c.demand(s.Config, len(s.rows)*(max(len(c.planned.Variants), 2)-1))}
		// One ordinary pass at a time lets the next serve all who need one by then.
		mustWait := r.fidelity == ordinary && c.suite.inOrdinaryPass
		if r.urgency != satisfied && !mustWait && s.affords(r) {
			requests = append(requests, r)
		}
	}
	s.random.Shuffle(len(requests), func(i, j int) { requests[i], requests[j] = requests[j], requests[i] })
	return requests
}

// cells returns the rows, each followed by its second, if any.
func (s *scheduler) cells() []*cell {
	cells := make([]*cell, 0, len(s.rows))
	for _, c := range s.rows {
		cells = append(cells, c)
		if c.secondRow != nil {
			cells = append(cells, c.secondRow)
		}
	}
	return cells
}

func (s *scheduler) affords(r request) bool {
	if r.owed() {
		return s.spent() < s.budget.Limit
	}
	return s.spent()+s.cost(r.cell, r.fidelity) <= s.budget.Target
}

// cost returns about how long a run of a cell takes.
func (s *scheduler) cost(c *cell, f fidelity) time.Duration {
	if c.cost[f] > 0 {
		return c.cost[f]
	}
	length := s.WholeRun
	if f == short {
		length = min(length, shortVisit)
	}
	return time.Duration(runOverhead * float64(length) * float64(len(c.planned.Variants)))
}

// owedTime returns the least time that the cells' owed runs will take.
func (s *scheduler) owedTime() time.Duration {
	var total time.Duration
	for _, c := range s.cells() {
		d := c.demand(s.Config, len(s.rows))
		if !d.owed() {
			continue
		}
		if c.lacksWholeRun() {
			total += s.cost(c, whole)
		}
		total += time.Duration(max(1, owedWhole-len(c.evidence.counted))) * s.cost(c, c.evidence.next)
	}
	return total
}

// lengthOf returns the length of a run. A short one is drawn by lot, so that a cost that
// comes every so often is not rounded the same way every time.
func (s *scheduler) lengthOf(f fidelity, usualShort time.Duration) time.Duration {
	const least, spread = 0.7, 0.6
	if f > short || usualShort >= s.WholeRun {
		return s.WholeRun
	}
	return min(s.WholeRun, time.Duration((least+spread*s.random.Float64())*float64(usualShort)))
}
