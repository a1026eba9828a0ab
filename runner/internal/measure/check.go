package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

// The warnings that the check of outputs gives.
const (
	WarnSharedError    results.WarningCode = "shared_error"
	WarnConstantInput  results.WarningCode = "constant_input"
	WarnIdenticalCells results.WarningCode = "identical_inputs"
)

// A Mismatch is a check that found something wrong.
type Mismatch struct {
	Experiment *discover.Experiment
	// Cell is nil for an edge case, which has no seed either.
	Cell shapes.Cell
	Seed uint64
	// Pool is the number of inputs that it takes to show, if that is not the experiment's own.
	Pool  int
	Fault string
}

func newMismatch(c discover.Cell, e *discover.Experiment, seed uint64, pool int, fault string) *Mismatch {
	if e.OwnPool || max(pool, 1) == max(e.Pool, 1) {
		pool = 0
	}
	return &Mismatch{Experiment: e, Cell: shapeOf(c), Seed: seed, Pool: pool, Fault: fault}
}

// shapeOf returns a cell's params without any that is not its experiment's axis, such as
// the variant in a comparison of sides.
func shapeOf(c discover.Cell) shapes.Cell {
	shape := shapes.Cell{}
	for _, p := range c.Params {
		if _, ok := c.Runs[0].Experiment.Axis(p.Axis); ok {
			shape = append(shape, p)
		}
	}
	return shape
}

func (m *Mismatch) Error() string {
	if m.Cell == nil {
		return fmt.Sprintf("%s: %s", m.Experiment.Name, m.Fault)
	}
	return fmt.Sprintf("%s, seed %d: %s", m.Experiment.CellName(m.Cell), m.Seed, m.Fault)
}

// A checker puts questions to an untimed worker, and replaces one that dies.
type checker struct {
	Config
	experiment *discover.Experiment
	// brisk is for the check before timing, whose time comes out of the budget.
	brisk  bool
	worker *process.Process
}

func (c *checker) close() {
	if c.worker != nil {
		c.worker.Close()
		c.worker = nil
	}
}

func (c *checker) ask(ctx context.Context, q spec.Check) (found spec.Checked, err error) {
	if c.worker == nil {
		c.worker, err = c.Supervisor.StartExperiment(ctx, c.experiment.Command(c.experiment.Binary.Plain()), c.experiment.ID)
		if err != nil {
			return found, err
		}
	}
	found, err = process.Ask[spec.Checked](c.worker, spec.Question{Check: &q})
	if err != nil {
		c.close()
	}
	return found, err
}

func (c *checker) checkEdgeCases(ctx context.Context) error {
	found, err := c.ask(ctx, spec.Check{EdgeCases: true})
	if err != nil {
		return fmt.Errorf("checking the edge cases: %w", err)
	}
	if found.Fault != "" {
		return &Mismatch{Experiment: c.experiment, Fault: found.Fault}
	}
	return nil
}

// check checks the inputs of count seeds of a cell.
func (c *checker) check(ctx context.Context, cell discover.Cell, seed uint64, count int) (spec.Checked, error) {
	found, err := c.ask(ctx, spec.Check{Cell: cell.Runs[0].Input, Seed: seed, Count: count, Pool: c.Pool, Brisk: c.brisk})
	if err == nil && found.Fault != "" {
		err = newMismatch(cell, c.experiment, found.Seed, c.Pool, found.Fault)
	}
	return found, err
}

// endsRun reports an error that ends the run, not just one cell.
func endsRun(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.As(err, new(*Mismatch)))
}

// checkOutputs checks each experiment before anything is timed, so that most mistakes
// cost no time. It stops at the first mismatch.
func (s *scheduler) checkOutputs(ctx context.Context) error {
	var experiments []*discover.Experiment
	cells := map[*discover.Experiment][]*cell{}
	for _, c := range s.rows {
		for _, r := range c.planned.Runs {
			own := cells[r.Experiment]
			if len(own) == 0 {
				experiments = append(experiments, r.Experiment)
			}
			if len(own) == 0 || own[len(own)-1] != c {
				cells[r.Experiment] = append(own, c)
			}
		}
	}
	for _, e := range experiments {
		if err := s.checkExperiment(ctx, e, cells[e]); err != nil {
			return err
		}
	}
	return nil
}

// checkExperiment fails a cell whose check crashes, and goes on to the others.
func (s *scheduler) checkExperiment(ctx context.Context, e *discover.Experiment, cells []*cell) error {
	ch := checker{Config: s.Config, experiment: e, brisk: true}
	defer ch.close()
	if err := ch.checkEdgeCases(ctx); err != nil {
		if endsRun(ctx, err) {
			return err
		}
		for _, c := range cells {
			c.fail(err)
		}
		return nil
	}
	varied := e.FixedInput
	byFingerprint := map[uint64]*cell{}
	for _, c := range cells {
		s.report("checking", c)
		// Two seeds show whether the input depends on them, which is needed only once.
		count := 2
		if varied {
			count = 1
		}
		began := time.Now()
		found, err := ch.check(ctx, c.planned, s.Seed, count)
		if endsRun(ctx, err) {
			return err
		}
		varied = varied || found.Varied || err != nil
		if err != nil {
			c.fail(err)
			s.refund(time.Since(began))
			continue
		}
		if found.SharedError != "" {
			c.warn(WarnSharedError, "Every variant returns an error here, so that is what is timed: "+found.SharedError)
		}
		twin, hasTwin := byFingerprint[found.Fingerprint]
		if !hasTwin {
			byFingerprint[found.Fingerprint] = c
		} else if found.Fingerprint != 0 && !slices.Equal(shapeOf(twin.planned), shapeOf(c.planned)) {
			c.warn(WarnIdenticalCells, fmt.Sprintf("Its inputs are identical to those of %s: does Input use every axis?", e.CellName(shapeOf(twin.planned))))
		}
	}
	warning := results.Warning{Code: WarnConstantInput, Text: e.Name + " ignores its seed, so every replicate has the same input. Take its randomness from r, or set FixedInput."}
	if !varied && !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
	return nil
}
