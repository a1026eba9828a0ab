package discover

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/abbench/abbench/internal/matrixfile"
	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/shapes"
)

// A Selection is which cells the user asked for.
type Selection struct {
	matrixfile.File
	// Filter, if set, must match a cell's name.
	Filter *regexp.Regexp
	// AcrossSides reports that each variant will be a cell of its own, with the
	// variant in its name.
	AcrossSides bool
}

// A Part is the chosen shapes of one experiment.
type Part struct {
	*Experiment
	Cells []shapes.Cell
	// Budget is the time that their matrix asks for, or 0.
	Budget time.Duration
}

// An EmptyMatrixError is a matrix that has no cells in the chosen experiments.
type EmptyMatrixError struct{ Matrix string }

func (e *EmptyMatrixError) Error() string {
	return fmt.Sprintf("the matrix %s has no cells for these experiments and axes: see `abbench list`", e.Matrix)
}

// Choose returns the experiments that have cells in the selection.
func (s Selection) Choose(all []*Experiment) ([]Part, error) {
	candidates, err := s.candidates(all)
	if err != nil {
		return nil, err
	}
	var parts []Part
	var total int
	var names []string // before the filter
	var badValue error // a value may suit one experiment and not another
	for _, e := range candidates {
		matrix, _ := e.Matrix(s.matrixName())
		cells, err := s.shapesOf(e, matrix)
		if errors.Is(err, shapes.ErrTooManyCells) {
			return nil, err
		}
		badValue = cmp.Or(badValue, err)
		part := Part{Experiment: e, Budget: matrix.Budget}
		for _, c := range cells {
			own := s.cellNames(e, c)
			names = append(names, own...)
			if slices.ContainsFunc(own, s.keeps) {
				part.Cells = append(part.Cells, c)
			}
		}
		if len(part.Cells) > 0 {
			parts = append(parts, part)
			total += len(part.Cells)
		}
	}
	switch {
	case total > shapes.MaxCells:
		return nil, shapes.ErrTooManyCells
	case total > 0:
		return parts, nil
	case badValue != nil:
		return nil, badValue
	case len(names) > 0:
		return nil, suggest.NoMatch("--filter", s.Filter.String(), names)
	}
	return nil, &EmptyMatrixError{s.matrixName()}
}

func (s Selection) matrixName() string { return cmp.Or(s.Matrix, shapes.DefaultMatrix) }

func (s Selection) keeps(name string) bool { return s.Filter == nil || s.Filter.MatchString(name) }

// cellNames returns the names of the cells that a shape becomes.
func (s Selection) cellNames(e *Experiment, shape shapes.Cell) []string {
	if !s.AcrossSides {
		return []string{e.CellName(shape)}
	}
	var names []string
	for _, variant := range e.Variants {
		names = append(names, e.CellName(e.withVariant(shape, variant)))
	}
	return names
}

// candidates returns the experiments that the selection is about: those that are
// named, or else all, if they have the matrix and every axis that it sets.
func (s Selection) candidates(all []*Experiment) ([]*Experiment, error) {
	for _, name := range s.Experiments {
		if _, err := experimentsWith(all, "experiment", name, (*Experiment).ownName); err != nil {
			return nil, err
		}
	}
	if len(s.Experiments) > 0 {
		all = slices.DeleteFunc(slices.Clone(all), func(e *Experiment) bool { return !slices.Contains(s.Experiments, e.Name) })
	}
	all, err := experimentsWith(all, "matrix", s.matrixName(), (*Experiment).matrixNames)
	if err != nil {
		return nil, err
	}
	for _, a := range s.Axes {
		all, err = experimentsWith(all, "axis", a.Name, (*Experiment).axisNames)
		if err != nil {
			return nil, err
		}
	}
	return all, s.checkListedCells(all)
}

// experimentsWith returns the experiments that have a name among their own, and an
// error if none has.
func experimentsWith(all []*Experiment, what, name string, own func(*Experiment) []string) ([]*Experiment, error) {
	var kept []*Experiment
	var known []string
	for _, e := range all {
		known = append(known, own(e)...)
		if slices.Contains(own(e), name) {
			kept = append(kept, e)
		}
	}
	if len(kept) == 0 {
		slices.Sort(known)
		return nil, suggest.Unknown(what, name, slices.Compact(known))
	}
	return kept, nil
}

// checkListedCells refuses a file's cell that suits no experiment, which would
// otherwise go unmeasured in silence.
func (s Selection) checkListedCells(all []*Experiment) error {
	for i, listed := range s.Cells {
		if err := suitsSome(all, listed); err != nil {
			return fmt.Errorf("cell %d of the matrix file: %w", i+1, err)
		}
	}
	return nil
}

// suitsSome returns nil if some experiment accepts the axes. Otherwise it prefers
// the objection of one that has them all, which is probably the one that was meant.
func suitsSome(all []*Experiment, typed []shapes.Axis) error {
	var objection error
	for _, e := range all {
		_, err := e.parseAxes(typed)
		if err == nil {
			return nil
		}
		if objection == nil || !errors.As(err, new(unknownAxisError)) {
			objection = err
		}
	}
	return objection
}

// shapesOf returns an experiment's shapes before the filter.
func (s Selection) shapesOf(e *Experiment, matrix shapes.Matrix) ([]shapes.Cell, error) {
	axes, err := e.parseAxes(s.Axes)
	if err != nil {
		return nil, err
	}
	cells, err := s.startingShapes(e, matrix, axes)
	if err != nil {
		return nil, err
	}
	cells, err = shapes.Vary(cells, axes...)
	if err != nil {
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

// startingShapes returns the file's cells that suit e, or else the matrix's.
func (s Selection) startingShapes(e *Experiment, matrix shapes.Matrix, replaced []shapes.Axis) ([]shapes.Cell, error) {
	if len(s.Cells) == 0 {
		// Replacing axes first lets a matrix that is too large be cut down.
		matrix.Axes = slices.Clone(matrix.Axes)
		for i, own := range matrix.Axes {
			for _, a := range replaced {
				if a.Name == own.Name {
					matrix.Axes[i] = a
				}
			}
		}
		return matrix.Expand()
	}
	var cells []shapes.Cell
	for _, listed := range s.Cells {
		axes, err := e.parseAxes(listed)
		if err != nil {
			continue // it is for another experiment
		}
		grid, err := shapes.Vary([]shapes.Cell{nil}, axes...)
		cells = append(cells, grid...)
		if err != nil || len(cells) > shapes.MaxCells {
			return nil, shapes.ErrTooManyCells
		}
	}
	return cells, nil
}

type unknownAxisError struct{ error }

// parseAxes reads axes as the user typed them, by the kinds that e gives them.
func (e *Experiment) parseAxes(typed []shapes.Axis) ([]shapes.Axis, error) {
	var axes []shapes.Axis
	for _, t := range typed {
		own, ok := e.Axis(t.Name)
		if !ok {
			return nil, unknownAxisError{suggest.Unknown("axis", t.Name, e.axisNames())}
		}
		parsed, err := own.Parse(t.Values)
		var unknown *shapes.UnknownValueError
		if errors.As(err, &unknown) {
			return nil, fmt.Errorf("axis %s: %w", own.Name, suggest.Unknown("value", unknown.Value, unknown.Known))
		}
		if err != nil {
			return nil, err
		}
		axes = append(axes, parsed)
	}
	return axes, nil
}

func (e *Experiment) ownName() []string { return []string{e.Name} }

func (e *Experiment) axisNames() []string {
	var names []string
	for _, a := range e.Axes {
		names = append(names, a.Name)
	}
	return names
}

func (e *Experiment) matrixNames() []string {
	var names []string
	for _, m := range e.Matrices {
		names = append(names, m.Name)
	}
	return names
}
