// Package recordtest makes synthetic records for the tests of reports and plots.
package recordtest

import (
	"math"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

const replicates = 8

// A Builder adds cells to the experiment that was begun last.
type Builder struct {
	*results.Record
	variants []string
}

// New begins a record with no experiments.
func New() *Builder {
	return &Builder{Record: &results.Record{
		Format: results.Format, Kind: results.KindRun, Version: "v0.1.0", Command: "abbench run --seed 7",
		Started: time.Date(2026, 3, 4, 5, 6, 0, 0, time.UTC), Seconds: 58.2, Seed: 7, Precision: 0.01,
		Machine:   results.Machine{CPU: "Test CPU @ 2.80GHz", OS: "linux", Arch: "amd64", CPUs: 2, Pinned: true},
		Toolchain: results.Toolchain{Go: "go1.26.0", Settings: map[string]string{"GOAMD64": "v3"}},
	}}
}

// Begin adds an experiment. The first variant is its baseline.
func (b *Builder) Begin(e results.Experiment, variants ...string) *Builder {
	e.OutputsCompared = !e.GoBenchmark
	b.Experiments, b.variants = append(b.Experiments, e), variants
	return b
}

// Add adds a cell with a ratio for each variant after the baseline, where 0
// means that it was not measured. It returns the cell and its last comparison,
// which may be changed until the next call.
func (b *Builder) Add(params shapes.Cell, baselineNS float64, ratios ...float64) (*results.Cell, *results.Comparison) {
	index := len(b.Experiments) - 1
	e := b.Experiments[index]
	cell := results.Cell{Experiment: index, Name: e.Name, Params: params, Variants: b.variants}
	if len(params) > 0 {
		cell.Name += "/" + params.Name()
	}
	for i := 0; i < replicates && ratios[0] > 0; i++ {
		var r results.Replicate
		for v, ratio := range append([]float64{1}, ratios...) {
			drift := 1 + 0.1*math.Sin(float64(7*i+v))
			r.Samples = append(r.Samples, results.Sample{Variant: v, Ops: 100, NS: 100 * baselineNS * ratio * drift})
		}
		cell.Procs, cell.Replicates = 1, append(cell.Replicates, r)
	}
	for i, ratio := range ratios {
		b.Comparisons = append(b.Comparisons, results.Comparison{
			Name: cell.Name, Package: e.Package, Cell: len(b.Cells), Baseline: b.variants[0], Variant: b.variants[i+1],
			BaselineNS: baselineNS, VariantNS: baselineNS * ratio,
			Ratio: ratio, Low: ratio * 0.995, High: ratio * 1.005, Verdict: verdict(ratio),
		})
	}
	b.Cells = append(b.Cells, cell)
	return &b.Cells[len(b.Cells)-1], &b.Comparisons[len(b.Comparisons)-1]
}

// Fail adds a cell that could not be measured.
func (b *Builder) Fail(params shapes.Cell, failure string) {
	cell, c := b.Add(params, 0, 0)
	cell.Failure, c.Verdict = failure, results.Failed
}

// Cross adds a crossing below which the second variant is faster. It may be
// changed until the next call.
func (b *Builder) Cross(axis string, setting shapes.Cell, at float64) *results.Crossover {
	b.Crossovers = append(b.Crossovers, results.Crossover{
		Experiment: len(b.Experiments) - 1, Variant: b.variants[1], Setting: setting,
		Axis: axis, At: at, Low: at * 0.95, High: at * 1.05, FasterBelow: true,
	})
	return &b.Crossovers[len(b.Crossovers)-1]
}

// Sweep adds a series along axis that crosses once, at the given value.
func (b *Builder) Sweep(axis string, setting shapes.Cell, crossing float64, xs ...float64) {
	for _, x := range xs {
		b.Add(setting.With(shapes.P(axis, x)), 4000*(crossing+x/2), 1.5*x/(crossing+x/2))
	}
	b.Cross(axis, setting, crossing)
}

func verdict(ratio float64) results.Verdict {
	switch {
	case ratio == 0:
		return results.Unsure
	case ratio < 0.99:
		return results.Faster
	case ratio > 1.01:
		return results.Slower
	}
	return results.Same
}
