// Package recordtest makes synthetic records for the tests of reports and plots.
package recordtest

import (
	"cmp"
	"math"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// replicates is how many each measured cell has.
const replicates = 8

// A Builder adds cells to the experiment that was begun last.
type Builder struct {
	*results.Record
	// Procs is the GOMAXPROCS of the cells that are added next.
	Procs    int
	variants []string
}

// New begins a record with no experiments.
func New() *Builder {
	return &Builder{Procs: 1, Record: &results.Record{
		Format: results.Format, Kind: results.KindRun, Version: "v0.1.0", Command: "abbench run --seed 7",
		Started: time.Date(2026, 3, 4, 5, 6, 0, 0, time.UTC), Seconds: 58.2, Seed: 7, Precision: 0.01,
		Machine:   results.Machine{CPU: "Test CPU @ 2.80GHz", OS: "linux", Arch: "amd64", CPUs: 2, Pinned: true},
		Toolchain: results.Toolchain{Go: "go1.26.0", Settings: map[string]string{"GOAMD64": "v3"}},
	}}
}

// Begin adds an experiment. The first variant is its baseline.
func (b *Builder) Begin(e results.Experiment, variants ...string) *Builder {
	e.OutputsCompared = !e.GoBenchmark
	b.Experiments = append(b.Experiments, e)
	b.variants = variants
	return b
}

// Add adds a cell with a ratio for each variant after the baseline, where 0
// means that it was not measured. It returns the cell and its last comparison,
// which may be changed until the next call.
func (b *Builder) Add(params shapes.Cell, baselineNS float64, ratios ...float64) (*results.Cell, *results.Comparison) {
	index := len(b.Experiments) - 1
	e := b.Experiments[index]
	cell := results.Cell{Experiment: index, Package: e.Package, Name: e.Name, Params: params, Variants: b.variants}
	if len(params) > 0 {
		cell.Name += "/" + params.Name()
	}
	for i := 0; i < replicates && ratios[0] > 0; i++ {
		r := results.Replicate{Whole: i == 0}
		for v, ratio := range append([]float64{1}, ratios...) {
			drift := 1 + 0.1*math.Sin(float64(7*i+v))
			r.Samples = append(r.Samples, results.Sample{Variant: v, Ops: 100, NS: 100 * baselineNS * ratio * drift})
		}
		cell.Procs = b.Procs
		cell.Method = results.Sliced
		cell.Replicates = append(cell.Replicates, r)
	}
	for i, ratio := range ratios {
		var none results.Metric
		if ratio > 0 {
			none = Exact(0, 0)
		}
		b.Comparisons = append(b.Comparisons, results.Comparison{
			Name: cell.Name, Package: e.Package, Procs: cell.Procs, Cell: len(b.Cells), Baseline: b.variants[0], Variant: b.variants[i+1],
			BaselineNS: baselineNS, VariantNS: baselineNS * ratio,
			Ratio: ratio, Low: ratio * 0.995, High: ratio * 1.005, Verdict: verdict(ratio),
			AllocBytes: none, Allocs: none,
		})
	}
	b.Cells = append(b.Cells, cell)
	return &b.Cells[len(b.Cells)-1], &b.Comparisons[len(b.Comparisons)-1]
}

// Fail adds a cell that could not be measured.
func (b *Builder) Fail(params shapes.Cell, failure string) {
	cell, c := b.Add(params, 0, 0)
	cell.Failure = failure
	c.Verdict = results.Failed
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

// Exact returns a metric that had the same values in every replicate.
func Exact(baseline, variant float64) results.Metric {
	verdicts := map[int]results.Verdict{-1: results.Lower, 0: results.Same, +1: results.Higher}
	return Noisy(baseline, variant, 0, verdicts[cmp.Compare(variant, baseline)])
}

// Noisy returns a metric whose difference is known give or take halfWidth.
func Noisy(baseline, variant, halfWidth float64, v results.Verdict) results.Metric {
	difference := &results.Range{Low: variant - baseline - halfWidth, High: variant - baseline + halfWidth}
	return results.Metric{Baseline: baseline, Variant: variant, Difference: difference, Verdict: v, Unsure: v == results.Unsure}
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
