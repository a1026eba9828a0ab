package human

import (
	"cmp"
	"math"
	"slices"

	"github.com/abbench/abbench/results"
)

// Top keeps the n weightiest items, in their order. It is how tables and plots
// stay at a size that a person can read.
func Top[T any](items []T, n int, weight func(T) float64) []T {
	if len(items) <= n {
		return items
	}
	order := make([]int, len(items))
	weights := make([]float64, len(items))
	for i, item := range items {
		order[i] = i
		weights[i] = weight(item)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	slices.Sort(order[:n])
	kept := make([]T, n)
	for i := range kept {
		kept[i] = items[order[i]]
	}
	return kept
}

// TopCells keeps at most about n comparisons, the most important ones, in their order.
// A cell keeps all its variants or none, because they are read against each other.
func TopCells[T any](items []T, n int, comparisonOf func(T) results.Comparison) []T {
	if len(items) <= n {
		return items
	}
	cells := Grouped(items, func(item T) int { return comparisonOf(item).Cell })
	kept := Top(cells, max(1, n*len(cells)/len(items)), func(cell []T) float64 {
		most := math.Inf(-1)
		for _, item := range cell {
			most = max(most, importance(comparisonOf(item)))
		}
		return most
	})
	return slices.Concat(kept...)
}

// SharedNames reports, for each cell, whether another differs from it only in GOMAXPROCS.
func SharedNames(cells []results.Cell) []bool {
	type name struct {
		experiment int
		name       string
	}
	procs := map[name][]int{}
	for _, c := range cells {
		n := name{c.Experiment, c.Name}
		procs[n] = append(procs[n], c.Procs)
	}
	shared := make([]bool, len(cells))
	for i, c := range cells {
		shared[i] = slices.ContainsFunc(procs[name{c.Experiment, c.Name}], func(p int) bool { return p != c.Procs })
	}
	return shared
}

// importance weighs a comparison, so that a failure or a
// regression is never dropped in favour of good news.
func importance(c results.Comparison) float64 {
	const beyondAnyChange = 1e4
	switch {
	case c.Verdict == results.Failed:
		return math.Inf(1)
	case !c.Measured():
		return -1
	case c.Verdict == results.Slower:
		return beyondAnyChange + math.Log(c.Ratio)
	}
	return math.Abs(math.Log(c.Ratio))
}

// Grouped splits items by a key, in the order in which the keys first appear.
func Grouped[T any, K comparable](items []T, keyOf func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := keyOf(item)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// CalibrationOf returns an experiment's calibration, or nil.
func CalibrationOf(rec *results.Record, experiment int) *results.Calibration {
	if i := slices.IndexFunc(rec.Calibrations, func(c results.Calibration) bool { return c.Experiment == experiment }); i >= 0 {
		return &rec.Calibrations[i]
	}
	return nil
}

// Tuned reports whether an experiment's variants are the values of a tunable.
func Tuned(rec *results.Record, experiment int) bool {
	return slices.ContainsFunc(rec.Tunings, func(t results.Tuning) bool { return t.Experiment == experiment })
}

// Concluded reports whether an experiment's cells are only the evidence for a
// calibration or a tuning, and so are no changes to sum up.
func Concluded(rec *results.Record, experiment int) bool {
	return CalibrationOf(rec, experiment) != nil || Tuned(rec, experiment)
}

// BySweep splits a calibration's items by their setting of the other axes, and
// sorts each part along axis, since its points were not measured in that order.
// The fresh shapes make one part, as they come.
func BySweep[T any](items []T, axis string, cellOf func(T) results.Cell) [][]T {
	type sweep struct {
		fresh   bool
		setting string
	}
	parts := Grouped(items, func(item T) sweep {
		if cell := cellOf(item); !cell.Fresh {
			return sweep{setting: cell.Params.Without(axis).Name()}
		}
		return sweep{fresh: true}
	})
	place := func(item T) float64 {
		p, _ := cellOf(item).Params.Lookup(axis)
		x, _ := p.Number()
		return x
	}
	for _, part := range parts {
		if !cellOf(part[0]).Fresh {
			slices.SortStableFunc(part, func(a, b T) int { return cmp.Compare(place(a), place(b)) })
		}
	}
	return parts
}
