// Package measure times the cells of a plan, and returns their replicates.
//
// A cell means one ordinary run of about a second, as under `go test -bench`. Whatever
// departs from that is a saving that the cell must earn:
//
//   - Its variants share a CPU in slices, so that the machine's drift falls on all
//     alike. Code that is seen to read the clock, wait, use other goroutines
//     or hold much memory runs in turn instead.
//   - Most replicates are short. They count only while they agree with a whole run.
//
// A scheduler hands out jobs to lanes until every cell has what it is owed, and then
// until all are settled or the budget is spent. What a cell needs next is decided by
// pure functions of its runs so far: see evidence.go, demand.go and secondrow.go.
package measure

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/process"
)

// Config is how cells are measured.
type Config struct {
	Supervisor *process.Supervisor
	// Precision is the least change that earns a verdict: 0.01 is 1%.
	Precision float64
	Seed      uint64
	// WholeRun is the length of an ordinary run.
	WholeRun time.Duration
	// Pool, if positive, is the number of inputs in every experiment's pool.
	Pool int
	// Curves says that the cells are points of curves. Those near a crossing then need no
	// verdict of their own, since their neighbours bear them out.
	Curves bool
	// Progress, if set, is told what is under way.
	Progress func(activity string, spent time.Duration)
}

// A Budget is wall time for checking and timing. Linking is extra.
type Budget struct {
	// Target is when to stop narrowing intervals.
	Target time.Duration
	// Limit is when to stop even the work that a cell needs to be right.
	Limit time.Duration
}

// NoLimit is the Limit of a budget that may stretch.
const NoLimit time.Duration = math.MaxInt64

// A BudgetError reports a budget that is too small for its cells.
type BudgetError struct {
	Cells        int
	Budget, Need time.Duration
}

func (e *BudgetError) Error() string {
	return fmt.Sprintf("a budget of %v is too small: measuring %s needs about %v. Raise --budget, or measure fewer",
		e.Budget, human.Plural(e.Cells, "cell"), e.Need.Truncate(time.Second)+time.Second)
}

// A Row is a measured cell.
type Row struct {
	results.Cell
	Planned discover.Cell
}

// A Result is everything that was measured.
type Result struct {
	// Rows are in the order of the plan. A benchmark may have a second, with all CPUs.
	Rows     []Row
	Warnings []results.Warning
	Spent    time.Duration
}

// Cells checks the outputs of experiments, and times all cells. A worker's failure is
// its cell's alone. With an error, the result still holds all that was measured.
func Cells(ctx context.Context, cfg Config, planned []discover.Cell, budget Budget) (Result, error) {
	s := newScheduler(cfg, planned, budget)
	defer cfg.Supervisor.Close()
	if need := s.owedTime(); need > budget.Limit {
		return s.result(), &BudgetError{len(planned), budget.Target, need}
	}
	err := s.checkOutputs(ctx)
	if err == nil {
		err = s.runJobs(ctx)
	}
	return s.result(), err
}

func newScheduler(cfg Config, planned []discover.Cell, budget Budget) *scheduler {
	s := &scheduler{Config: cfg, budget: budget, random: rand.New(rand.NewPCG(cfg.Seed, 0)), began: time.Now()}
	s.idle.L = &s.mu
	var programs []*discover.Program
	for _, p := range planned {
		c := newCell(p, cfg.Supervisor.CanSlice())
		s.rows = append(s.rows, c)
		if c.failed() || !c.isBenchmark() {
			continue
		}
		s.joinSuite(c)
		for _, b := range p.Benchmarks {
			if !slices.Contains(programs, b.Program) {
				programs = append(programs, b.Program)
				s.began = s.began.Add(-b.Program.SurveyTime)
			}
		}
	}
	return s
}

func (s *scheduler) result() Result {
	r := Result{Warnings: s.warnings, Spent: s.spent()}
	for _, c := range s.rows {
		r.Rows = append(r.Rows, c.row())
		if c.secondRow != nil && c.secondRow.outcome == differs {
			r.Rows = append(r.Rows, c.secondRow.row())
		}
	}
	return r
}
