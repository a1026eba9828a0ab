package runner

import (
	"context"

	"github.com/abbench/abbench/results"
)

// A Session is a runner and the record that its measurements go into.
type Session struct {
	*Runner
	Record *results.Record
}

// Declare adds an experiment to the record, and returns its index for its cells.
func (s Session) Declare(e results.Experiment) int {
	s.Record.Experiments = append(s.Record.Experiments, e)
	return len(s.Record.Experiments) - 1
}

// Add measures cells and adds them to the record. If ctx ends first, they are
// added as they stand.
func (s Session) Add(ctx context.Context, cells []*Cell, budget Budget) error {
	err := s.Measure(ctx, cells, budget)
	if err != nil && ctx.Err() == nil {
		return err
	}
	for _, c := range cells {
		s.Record.Cells = append(s.Record.Cells, c.Cell)
	}
	s.Record.Seconds = s.Spent().Seconds()
	s.Record.Analyze()
	return err
}
