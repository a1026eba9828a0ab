package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

// A Mismatch is a check that found something wrong.
type Mismatch struct {
	Experiment *Experiment
	// Cell is nil for an edge case, which has no seed either.
	Cell  shapes.Cell
	Seed  uint64
	Fault string
}

func (m *Mismatch) Error() string {
	if m.Cell == nil {
		return fmt.Sprintf("%s: %s", m.Experiment.Name, m.Fault)
	}
	return fmt.Sprintf("%s, seed %d: %s", m.Experiment.CellName(m.Cell), m.Seed, m.Fault)
}

// A checker puts questions to an untimed worker, and replaces one that dies.
type checker struct {
	*Entry
	worker *process.Process
}

func (c *checker) close() {
	if c.worker != nil {
		c.worker.Close()
		c.worker = nil
	}
}

// check checks count inputs of a shape, or the edge cases if shape is nil.
func (c *checker) check(ctx context.Context, shape shapes.Cell, seed uint64, count int) (found spec.Checked, err error) {
	if c.worker == nil {
		if c.worker, err = c.untimed(ctx); err != nil {
			return found, err
		}
	}
	q := spec.Check{EdgeCases: shape == nil, Cell: c.input(shape), Seed: seed, Count: count}
	if found, err = process.Ask[spec.Checked](c.worker, spec.Question{Check: &q}); err != nil {
		c.close()
	} else if found.Fault != "" {
		err = &Mismatch{c.Experiment, shape, found.Seed, found.Fault}
	}
	return found, err
}

// checkCells stops at the first mismatch. A cell whose check crashes has failed,
// and the others go on without losing the time.
func (e *Entry) checkCells(ctx context.Context, cells []*runner.Cell) error {
	c := checker{Entry: e}
	defer c.close()
	if !e.edgesChecked {
		if _, err := c.check(ctx, nil, 0, 0); isFinal(ctx, err) {
			return err
		} else if err != nil {
			for _, cell := range cells {
				cell.Failure = "checking the edge cases: " + err.Error()
			}
			return nil
		}
		e.edgesChecked = true
	}
	for _, cell := range cells {
		e.session.Report("checking %s", cell.Name)
		count := 2
		if e.varied {
			count = 1
		}
		before := e.session.Spent()
		found, err := c.check(ctx, cell.Params, e.session.Seed, count)
		switch {
		case isFinal(ctx, err):
			return err
		case err != nil:
			cell.Failure = err.Error()
			e.session.Refund(before)
		case found.SharedError != "":
			cell.Notes = append(cell.Notes, "Every variant returns an error here, so that is what is timed: "+found.SharedError)
		}
		e.varied = e.varied || found.Varied || err != nil
	}
	if note := e.Name + " ignores its seed, so every replicate has the same input. Take its randomness from r, or set FixedInput."; !e.varied && !slices.Contains(e.session.Record.Notes, note) {
		e.session.Record.Notes = append(e.session.Record.Notes, note)
	}
	return nil
}

// isFinal reports an error that ends the run, not just one cell.
func isFinal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.As(err, new(*Mismatch)))
}
