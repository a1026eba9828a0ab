package report

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// A row is a comparison with the cell and the experiment that it belongs to.
type row struct {
	results.Comparison
	cell       *results.Cell
	experiment *results.Experiment
}

func rowsOf(rec *results.Record) []row {
	return mapped(rec.Comparisons, func(c results.Comparison) row {
		cell := &rec.Cells[c.Cell]
		return row{c, cell, &rec.Experiments[cell.Experiment]}
	})
}

// A section identifies a table: an experiment, or a package's Go benchmarks.
type section struct{ pkg, experiment string }

func sectionOf(e *results.Experiment) section {
	if e.GoBenchmark {
		return section{pkg: e.Package}
	}
	return section{e.Package, e.Name}
}

func (r row) section() section { return sectionOf(r.experiment) }

func (s section) title() string {
	if s.pkg != "" && s.experiment != "" {
		return s.experiment + " (" + s.pkg + ")"
	}
	if title := s.pkg + s.experiment; title != "" {
		return title
	}
	return "Benchmarks"
}

// label names a row outside its table.
func (r row) label() string {
	name := r.Name
	if !r.experiment.GoBenchmark {
		name = human.Join(" at ", r.experiment.Name, human.Setting(r.cell.Params))
	}
	if len(r.cell.Variants) > 2 {
		return name + " (" + r.Variant + ")"
	}
	return name
}

func (r row) failed() bool { return r.Verdict == results.Failed || r.cell.Failure != "" }

// outcome is the verdict, or the reason why there is none.
func (r row) outcome() string {
	switch {
	case r.failed():
		return string(results.Failed)
	case !r.Measured():
		return "not reached"
	}
	return string(r.Verdict)
}

// cause is the first line of a failure.
func (r row) cause() string {
	cause, _, _ := strings.Cut(r.cell.Failure, "\n")
	return cause
}

// ifMeasured leaves a column blank in the rows that have no figures.
func ifMeasured(text func(row) string) func(row) string {
	return func(r row) string {
		if !r.Measured() {
			return ""
		}
		return text(r)
	}
}

func (r row) change() string { return human.Change(r.Ratio) }

func (r row) interval() string {
	if !r.HasInterval() {
		return "no interval"
	}
	return human.Interval(r.Ratio, r.Low, r.High)
}

// A quantity is something other than time that both sides of a row have.
type quantity struct {
	unit  string
	of    func(row) (results.Metric, bool)
	spell func(float64) string
	// noise is the difference that a stray allocation by the runtime can make.
	noise float64
}

// quantities returns bytes, allocations and each custom metric in the rows.
func quantities(rows []row) []quantity {
	all := []quantity{
		{"B/op", func(r row) (results.Metric, bool) { return r.AllocBytes, r.Measured() }, human.Bytes, 1},
		{"allocs/op", func(r row) (results.Metric, bool) { return r.Allocs, r.Measured() },
			func(n float64) string { return human.Count(math.Round(n*10) / 10) }, 0.1},
	}
	units := map[string]results.Metric{}
	for _, r := range rows {
		maps.Copy(units, r.Metrics)
	}
	for _, unit := range slices.Sorted(maps.Keys(units)) {
		all = append(all, quantity{unit: unit, spell: human.Count, of: func(r row) (results.Metric, bool) {
			pair, ok := r.Metrics[unit]
			return pair, ok
		}})
	}
	return all
}

// direction is +1 if the variant has more of q, -1 if less, and otherwise 0.
func (q quantity) direction(r row) int {
	const leastChange = 0.01
	pair, ok := q.of(r)
	difference := pair.Variant - pair.Baseline
	if !ok || pair.Unsure || math.Abs(difference) < q.noise || math.Abs(difference) <= leastChange*math.Abs(pair.Baseline) {
		return 0
	}
	return int(math.Copysign(1, difference))
}

// text is one figure if the sides agree, and "baseline → variant" if not.
func (q quantity) text(r row) string {
	pair, ok := q.of(r)
	switch {
	case !ok:
		return ""
	case q.direction(r) == 0:
		return q.spell(pair.Variant)
	}
	return q.spell(pair.Baseline) + " → " + q.spell(pair.Variant)
}

// axesOf lists the axes of the cells in the order in which they first appear.
func axesOf(cells []shapes.Cell) []string {
	return distinct(mapped(slices.Concat(cells...), func(p shapes.Param) string { return p.Axis }))
}

// axisColumns returns a column for each axis of the cells. The gate, which may
// be nil, gives its own axis a meaning.
func axisColumns(cells []shapes.Cell, g *shapes.Gate) []column {
	return mapped(axesOf(cells), func(axis string) column {
		numeric := true
		c := words(human.Axis(axis, g), key, cells, func(cell shapes.Cell) string {
			p, ok := cell.Lookup(axis)
			if !ok {
				return ""
			}
			numeric = numeric && p.Kind != shapes.Text
			return human.Value(p)
		})
		c.Numeric = numeric
		return c
	})
}
