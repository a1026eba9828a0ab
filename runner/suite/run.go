package suite

import (
	"context"
	"slices"

	"github.com/abbench/abbench/runner"
)

// Prepare declares the parts and returns their cells, checked and ready to be
// measured. Every refusal comes before any of the work.
func Prepare(ctx context.Context, s runner.Session, parts []Part, with Settings) ([]*runner.Cell, error) {
	entries := make([]*Entry, len(parts))
	cells := make([][]*runner.Cell, len(parts))
	err := s.Charged(func() (err error) {
		for i, p := range parts {
			entries[i] = p.Declare(s, with)
			if cells[i], err = entries[i].describe(ctx, p.Cells, p.everyVariant()); err != nil {
				return err
			}
		}
		for i, e := range entries {
			if err := e.checkCells(ctx, cells[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return slices.Concat(cells...), err
}

// Count returns the number of cells in the parts.
func Count(parts []Part) (cells int) {
	for _, p := range parts {
		cells += len(p.Cells)
	}
	return cells
}

func (e *Experiment) everyVariant() []int {
	variants := make([]int, len(e.Variants))
	for v := range variants {
		variants[v] = v
	}
	return variants
}
