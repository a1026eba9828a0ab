package discover

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/abbench/abbench/shapes"
	"github.com/abbench/abbench/internal/matrixfile"
)

// A Selection is which cells the user asked for.
type Selection struct {
	matrixfile.File
	// Filter, if set, must match a cell's name.
	Filter *regexp.Regexp
}

// A Part is the chosen cells of one experiment.
type Part struct {
	*Experiment
	Cells []shapes.Cell
}

// Choose returns the experiments that have cells in the selection, and the
// budget that their matrices ask for, or 0.
func (s Selection) Choose(all []*Experiment) (parts []Part, budget time.Duration, err error) {
	candidates, err := s.candidates(all)
	if err != nil {
		return nil, 0, err
	}
	var total int
	var unfiltered []string
	var misfit error
	for _, e := range candidates {
		matrix, _ := e.Matrix(s.matrixName())
		cells, err := s.cells(e, matrix)
		if errors.Is(err, shapes.ErrTooManyCells) {
			return nil, 0, err
		}
		misfit = cmp.Or(misfit, err)
		cells = slices.DeleteFunc(cells, func(c shapes.Cell) bool {
			unfiltered = append(unfiltered, e.CellName(c))
			return s.Filter != nil && !s.Filter.MatchString(e.CellName(c))
		})
		if len(cells) > 0 {
			parts, budget, total = append(parts, Part{e, cells}), max(budget, matrix.Budget), total+len(cells)
		}
	}
	switch {
	case total > shapes.MaxCells:
		return nil, 0, shapes.ErrTooManyCells
	case total > 0:
		return parts, cmp.Or(s.Budget, budget), nil
	case misfit != nil:
		return nil, 0, misfit
	case len(unfiltered) > 0:
		return nil, 0, shapes.NoMatch("--filter", s.Filter.String(), unfiltered)
	}
	return nil, 0, fmt.Errorf("the matrix %s has no cells for these experiments and axes: see `abbench list`", s.matrixName())
}

func (s Selection) matrixName() string { return cmp.Or(s.Matrix, shapes.DefaultMatrix) }

// candidates returns the experiments that the selection is about: those that are
// named, or else all, if they have the matrix and every axis that it sets.
func (s Selection) candidates(all []*Experiment) ([]*Experiment, error) {
	narrow := func(what, name string, own func(*Experiment) []string) error {
		var known []string
		for _, e := range all {
			known = append(known, own(e)...)
		}
		all = slices.DeleteFunc(slices.Clone(all), func(e *Experiment) bool { return !slices.Contains(own(e), name) })
		if len(all) == 0 {
			return shapes.Unknown(what, name, slices.Compact(slices.Sorted(slices.Values(known))))
		}
		return nil
	}
	if len(s.Experiments) > 0 {
		var named []*Experiment
		for everything := all; len(s.Experiments) > 0; s.Experiments, all = s.Experiments[1:], everything {
			if err := narrow("experiment", s.Experiments[0], func(e *Experiment) []string { return []string{e.Name} }); err != nil {
				return nil, err
			}
			named = append(named, all...)
		}
		all = slices.DeleteFunc(slices.Clone(all), func(e *Experiment) bool { return !slices.Contains(named, e) })
	}
	if err := narrow("matrix", s.matrixName(), (*Experiment).matrixNames); err != nil {
		return nil, err
	}
	for _, a := range s.Axes {
		if err := narrow("axis", a.Name, (*Experiment).axisNames); err != nil {
			return nil, err
		}
	}
	return all, s.checkListedCells(all)
}

// checkListedCells refuses a file's cell that suits no experiment, which would
// otherwise go unmeasured in silence.
func (s Selection) checkListedCells(all []*Experiment) error {
	for i, listed := range s.Cells {
		var least error
		fits := func(e *Experiment) bool {
			_, err := e.parse(listed)
			if least == nil || !errors.As(err, new(unknownAxis)) {
				least = err
			}
			return err == nil
		}
		if !slices.ContainsFunc(all, fits) {
			return fmt.Errorf("cell %d of the matrix file: %w", i+1, least)
		}
	}
	return nil
}

func (s Selection) cells(e *Experiment, matrix shapes.Matrix) ([]shapes.Cell, error) {
	axes, err := e.parse(s.Axes)
	if err != nil {
		return nil, err
	}
	var cells []shapes.Cell
	for _, listed := range s.Cells {
		if own, err := e.parse(listed); err == nil {
			grid, err := shapes.Vary([]shapes.Cell{nil}, own...)
			if cells = append(cells, grid...); err != nil || len(cells) > shapes.MaxCells {
				return nil, shapes.ErrTooManyCells
			}
		}
	}
	if len(s.Cells) == 0 {
		// Replacing first lets a matrix that is too large be cut down.
		matrix.Axes = slices.Clone(matrix.Axes)
		for i, a := range matrix.Axes {
			if j := slices.IndexFunc(axes, func(b shapes.Axis) bool { return b.Name == a.Name }); j >= 0 {
				matrix.Axes[i] = axes[j]
			}
		}
		if cells, err = matrix.Expand(); err != nil {
			return nil, err
		}
	}
	if cells, err = shapes.Vary(cells, axes...); err != nil {
		return nil, err
	}
	// An axis that no cell sets would only lengthen their names.
	set := shapes.Domain(nil, []shapes.Matrix{{Cells: cells}})
	named := slices.DeleteFunc(slices.Clone(e.Axes), func(a shapes.Axis) bool {
		return !slices.ContainsFunc(set, func(b shapes.Axis) bool { return b.Name == a.Name })
	})
	for i, c := range cells {
		cells[i] = shapes.Complete(c, named)
	}
	return shapes.Distinct(cells), nil
}

type unknownAxis struct{ error }

// parse reads axes as the user typed them, by the kinds that e gives them.
func (e *Experiment) parse(typed []shapes.Axis) ([]shapes.Axis, error) {
	axes := make([]shapes.Axis, len(typed))
	for i, t := range typed {
		own, ok := e.Axis(t.Name)
		if !ok {
			return nil, unknownAxis{shapes.Unknown("axis", t.Name, e.axisNames())}
		}
		var err error
		if axes[i], err = own.Parse(t.Values); err != nil {
			return nil, err
		}
	}
	return axes, nil
}

func (e *Experiment) axisNames() (names []string) {
	for _, a := range e.Axes {
		names = append(names, a.Name)
	}
	return names
}

func (e *Experiment) matrixNames() (names []string) {
	for _, m := range e.Matrices {
		names = append(names, m.Name)
	}
	return names
}
