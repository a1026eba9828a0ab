package report

import (
	"slices"
	"strconv"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/shapes"
)

// addKeys adds the columns that tell the places of one section apart. It returns, as
// "name=value", what is the same in all of them.
func (t *table) addKeys(places []place) []string {
	var constants []string
	if e := places[0].experiment; e.GoBenchmark {
		t.add(words("benchmark", key, places, func(p place) string { return p.cell.Name }))
	} else {
		constants = t.addVarying(axisColumns(mapped(places, func(p place) shapes.Cell { return p.cell.Params }), e.Gate)...)
	}
	return append(constants, t.addVarying(procsColumn(places))...)
}

func procsColumn(places []place) column {
	// A cell that never ran has no GOMAXPROCS, and must not make the column vary.
	procs := func(p place) string {
		if p.cell.Procs <= 0 {
			return ""
		}
		return strconv.Itoa(p.cell.Procs)
	}
	ran := filtered(places, func(p place) bool { return p.cell.Procs > 0 })
	if len(distinct(mapped(ran, procs))) < 2 {
		places = ran
	}
	return numbers(human.ProcsName, key, places, procs)
}

// axesOf lists the axes of the cells in the order in which they first appear.
func axesOf(cells []shapes.Cell) []string {
	return distinct(mapped(slices.Concat(cells...), func(p shapes.Param) string { return p.Axis }))
}

// axisColumns returns a column for each axis of the cells. The gate, which may
// be nil, gives its own axis a meaning.
func axisColumns(cells []shapes.Cell, g *shapes.Gate) []column {
	return mapped(axesOf(cells), func(axis string) column {
		c := words(human.Axis(axis, g), key, cells, func(cell shapes.Cell) string {
			if p, ok := cell.Lookup(axis); ok {
				return human.Value(p)
			}
			return ""
		})
		c.Numeric = !slices.ContainsFunc(cells, func(cell shapes.Cell) bool {
			p, ok := cell.Lookup(axis)
			return ok && p.Kind == shapes.Text
		})
		return c
	})
}
