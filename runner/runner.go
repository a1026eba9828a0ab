// Package runner is the coordinator: it decides which worker runs when, and for
// how long, and gathers what they measure.
//
// A cell is first probed, to learn how many CPUs it uses and how long its turns
// must be. Then all cells are visited in rounds. Each visit is a replicate: fresh
// processes, one for each variant at each code offset, that take short turns in
// balanced random order. Rounds go on, for the cells that need them most, until
// all are settled or the budget is spent.
//
// The package knows nothing of what a worker is: see [Subject].
package runner

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/worker"
)

// A Subject supplies the workers for one cell.
type Subject interface {
	// Layout readies the binaries for a cell's nth replicate. The time that it
	// takes is not charged to the budget.
	Layout(ctx context.Context, n int) (Layout, error)
	// Start returns a worker that is ready for turns.
	Start(ctx context.Context, l Launch) (Worker, error)
}

// ErrNotWithTheseCPUs is what [Subject.Start] returns for code that it cannot find again.
var ErrNotWithTheseCPUs = errors.New("it was listed, but is not there now: does its name depend on the number of CPUs, or on chance?")

// A Layout is a set of binaries that differ only in where their code lies.
type Layout struct {
	ID      int // 0 if the subject has no other
	Offsets []int
}

// A Launch picks one worker of a replicate.
type Launch struct {
	Variant int
	Layout  int
	Offset  int
	Seed    uint64
	Procs   int
}

// A Worker runs one variant on one input.
type Worker interface {
	Turn(worker.Turn) (worker.Timing, error)
	Close()
}

// A Cell is one row of work. The runner fills in the measurements of the
// embedded record, and skips a cell whose Failure is already set. A Procs of 0
// leaves the number of CPUs to the probe.
type Cell struct {
	results.Cell
	Subject Subject
}

// A Runner measures cells. Its clock runs on from one Measure to the next.
type Runner struct {
	Precision float64
	Seed      uint64
	// CPUs is what parallel code gets.
	CPUs int
	// Isolated reports that the coordinator has a CPU of its own.
	Isolated bool
	// Now reads the clock.
	Now func() time.Time
	// Progress, if set, hears what is under way.
	Progress func(activity string)

	rand  *rand.Rand
	spent time.Duration
	since time.Time // when spent was last brought up to date; zero while paused
}

// A Budget is the measuring time that a call to Measure may bring the total to.
type Budget struct {
	Total time.Duration
	// Firm refuses work that does not fit, where otherwise Total would stretch.
	Firm bool
	// Spare is time meant for later work, which is taken rather than refuse.
	Spare time.Duration
}

// A BudgetError reports a budget that is too small for its cells.
type BudgetError struct {
	Cells        int
	Budget, Need time.Duration
}

func (e *BudgetError) Error() string {
	return fmt.Sprintf("a budget of %v is too small: measuring %d cell(s) needs about %v. Raise --budget, or measure fewer",
		e.Budget, e.Cells, e.Need.Truncate(time.Second)+time.Second)
}

// Spent returns the time charged to the budget so far.
func (r *Runner) Spent() time.Duration {
	if r.since.IsZero() {
		return r.spent
	}
	return r.spent + r.Now().Sub(r.since)
}

// Charged runs work on the budget's clock.
func (r *Runner) Charged(work func() error) error {
	if r.since.IsZero() {
		r.since = r.Now()
		defer func() { r.spent, r.since = r.Spent(), time.Time{} }()
	}
	return work()
}

// Refund takes back what was charged since Spent returned before, so that a cell
// that hangs does not take the others' time with it.
func (r *Runner) Refund(before time.Duration) { r.spent -= r.Spent() - before }

// layout asks for a layout with the budget's clock stopped.
func (r *Runner) layout(ctx context.Context, c *Cell, n int) (Layout, error) {
	r.spent, r.since = r.Spent(), time.Time{}
	defer func() { r.since = r.Now() }()
	return c.Subject.Layout(ctx, n)
}

func (r *Runner) random() *rand.Rand {
	if r.rand == nil {
		r.rand = rand.New(rand.NewPCG(r.Seed, 0))
	}
	return r.rand
}

// Report tells Progress what is under way.
func (r *Runner) Report(format string, args ...any) {
	if r.Progress != nil {
		r.Progress(fmt.Sprintf(format, args...))
	}
}
