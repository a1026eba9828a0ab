package shapes

import (
	"fmt"
	"slices"
	"time"
)

// MaxCells is the most cells that one run measures.
const MaxCells = 5000

// ErrTooManyCells refuses a matrix before its cells are listed.
var ErrTooManyCells = fmt.Errorf("the matrix has more than %d cells, the most that one run measures", MaxCells)

// DefaultMatrix names the matrix that runs when none is asked for.
const DefaultMatrix = "default"

// A Matrix is a named set of cells: each of Cells at every combination of Axes.
// Either may be left out. With neither, the matrix is empty.
type Matrix struct {
	Name  string `json:"name"`
	Axes  []Axis `json:"axes,omitempty"`
	Cells []Cell `json:"cells,omitempty"`
	// Budget is the measuring time that the matrix gets unless the user sets one.
	Budget time.Duration `json:"budget,omitempty"`
}

// Expand lists the matrix's cells.
func (m Matrix) Expand() ([]Cell, error) {
	if len(m.Cells) == 0 && len(m.Axes) > 0 {
		return Vary([]Cell{nil}, m.Axes...)
	}
	return Vary(m.Cells, m.Axes...)
}

// Cross returns every combination of the axes' values, for building a list of
// cells from several grids. It panics beyond [MaxCells].
func Cross(axes ...Axis) []Cell {
	cells, err := Vary([]Cell{nil}, axes...)
	if err != nil {
		panic(err)
	}
	return cells
}

// Vary returns each of cells at every combination of the axes' values, in place
// of the values that it had. Cells that become alike are listed once.
func Vary(cells []Cell, axes ...Axis) ([]Cell, error) {
	// Blanking first merges the cells that differ only in what is replaced, so
	// the count below is exact.
	cells = slices.Clone(cells)
	for i := range cells {
		for _, a := range axes {
			cells[i] = cells[i].With(Param{Axis: a.Name})
		}
	}
	cells = Distinct(cells)
	for _, a := range axes {
		if len(cells)*len(a.Values) > MaxCells {
			return nil, ErrTooManyCells
		}
		varied := make([]Cell, 0, len(cells)*len(a.Values))
		for _, c := range cells {
			for _, v := range a.Values {
				varied = append(varied, c.With(Param{a.Name, v, a.Kind}))
			}
		}
		cells = Distinct(varied)
	}
	if len(cells) > MaxCells {
		return nil, ErrTooManyCells
	}
	return cells, nil
}

// Distinct drops repeated cells in place, keeping the first of each.
func Distinct(cells []Cell) []Cell {
	seen := make(map[string]bool, len(cells))
	return slices.DeleteFunc(cells, func(c Cell) bool {
		name := c.Name()
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// Domain merges the axes with those that the matrices and their cells use, so
// that each axis appears once with every value that it is known to take.
func Domain(axes []Axis, matrices []Matrix) []Axis {
	var domain []Axis
	add := func(a Axis) {
		i := slices.IndexFunc(domain, func(d Axis) bool { return d.Name == a.Name })
		if i < 0 {
			i = len(domain)
			domain = append(domain, Axis{Name: a.Name, Kind: a.Kind})
		}
		d := &domain[i]
		d.Open = d.Open || a.Open
		if d.Kind == Integer || a.Kind == Text {
			d.Kind = a.Kind
		}
		for _, v := range a.Values {
			if !slices.Contains(d.Values, v) {
				d.Values = append(d.Values, v)
			}
		}
	}
	for _, m := range append([]Matrix{{Axes: axes}}, matrices...) {
		for _, a := range m.Axes {
			add(a)
		}
		for _, p := range slices.Concat(m.Cells...) {
			add(Axis{Name: p.Axis, Kind: p.Kind, Values: []string{p.Value}})
		}
	}
	return domain
}

// Complete returns c in the order of the domain, with the first value of every
// axis that it leaves out.
func Complete(c Cell, domain []Axis) Cell {
	complete := make(Cell, len(domain))
	for i, a := range domain {
		complete[i] = Param{a.Name, a.Values[0], a.Kind}
		if p, ok := c.Lookup(a.Name); ok {
			complete[i].Value = p.Value
		}
	}
	return complete
}
