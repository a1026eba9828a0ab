package recordtest

import (
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// benchmark begins a Go benchmark.
func (b *Builder) benchmark(name string, variants ...string) *Builder {
	return b.Begin(results.Experiment{Package: "example.com/codec", Name: name, GoBenchmark: true}, variants...)
}

// Sides compares four builds of one revision. One benchmark has a second row with all CPUs.
func Sides() *results.Record {
	b := New()
	b.Kind = results.KindCompare
	tree := &results.Revision{Commit: "fedcba9876543210fedc", WorkingTree: true}
	toolchain := func(release, level string) results.Toolchain {
		return results.Toolchain{Go: release, Settings: map[string]string{"GOAMD64": level}}
	}
	b.Sides = []results.Side{
		{Name: "v1", Revision: tree, Toolchain: toolchain("go1.26.0", "v1")},
		{Name: "v3", Revision: tree, Env: []string{"GOAMD64=v3"}, Toolchain: toolchain("go1.26.0", "v3")},
		{Name: "pgo", Revision: tree, Flags: []string{"-pgo=cpu.pprof"}, Toolchain: toolchain("go1.26.0", "v1"), PGO: results.PGOApplied},
		{Name: "old", Revision: tree, Env: []string{"GOTOOLCHAIN=go1.25.1"}, Toolchain: toolchain("go1.25.1", "v1"), RequestedGo: "go1.25.1"},
	}
	names := []string{"v1", "v3", "pgo", "old"}
	_, c := b.benchmark("Decode", names...).Add(nil, 4820, 0.8, 0.93, 1.12)
	c.AllocBytes = Exact(0, 64)
	b.benchmark("Checksum", names...).Add(nil, 310, 0.55, 1.001, 0.998)
	b.benchmark("Encode", names...).Add(nil, 9100, 0.997, 0.96, 1.04)
	b.Procs = 4
	b.Add(nil, 7000, 1.003, 0.95, 1.31)
	return b.Record
}

// Procs has each size of one benchmark with one CPU and with four.
func Procs() *results.Record {
	b := New().benchmark("Sized", "base", "head")
	for i, n := range []int{10, 100, 1000} {
		b.Procs = 1
		b.Add(shapes.Cell{shapes.P("n", n)}, float64(8*n), 0.5+0.1*float64(i))
		b.Procs = 4
		b.Add(shapes.Cell{shapes.P("n", n)}, float64(3*n), 1.2+0.1*float64(i))
	}
	return b.Record
}

// Metrics has a row for each thing that can happen to a metric.
func Metrics() *results.Record {
	b := New()
	add := func(name string, ratio float64, metrics map[string]results.Metric) (*results.Cell, *results.Comparison) {
		cell, c := b.benchmark(name, "base", "head").Add(nil, 1000, ratio)
		c.Metrics = metrics
		c.PeakBytes = Noisy(20<<20, 21<<20, 1<<20, results.Same)
		return cell, c
	}
	add("Tail", 1, map[string]results.Metric{"p99-ns": Noisy(17_600, 127_800, 40_000, results.Higher)})
	add("Noisy", 1, map[string]results.Metric{"p99-ns": Noisy(17_600, 21_000, 9000, results.Unsure)})
	add("Steady", 1, map[string]results.Metric{"p99-ns": Noisy(17_600, 17_700, 50, results.Same)})
	add("Copy", 0.5, map[string]results.Metric{"MB/s": Noisy(1200, 2400, 10, results.Higher)})
	add("NewMetric", 1, map[string]results.Metric{"drift": {Variant: -3, Verdict: results.Added}})
	_, c := add("Grows", 1, nil)
	c.Allocs = Exact(1000, 1001)
	c.PeakBytes = Noisy(20<<20, 90<<20, 5<<20, results.Higher)
	cell, c := add("Untimed", 1, map[string]results.Metric{"drift": Noisy(0, -2.5, 0.5, results.Lower)})
	cell.NoTime = true
	*c = results.Comparison{
		Name: c.Name, Package: c.Package, Procs: c.Procs, Cell: c.Cell, Baseline: c.Baseline, Variant: c.Variant,
		Verdict: results.Untimed, AllocBytes: c.AllocBytes, Allocs: c.Allocs, Metrics: c.Metrics,
	}
	return b.Record
}

// Singles times benchmarks with nothing to compare them with.
func Singles() *results.Record {
	b := New()
	b.Comparisons = []results.Comparison{}
	add := func(name string, cell results.Cell, m results.Measurement) {
		b.benchmark(name)
		index := len(b.Cells)
		cell.Experiment, m.Cell = index, index
		cell.Name, m.Name = name, name
		cell.Variants = []string{"head"}
		b.Cells = append(b.Cells, cell)
		b.Measurements = append(b.Measurements, m)
	}
	sample := results.Sample{Ops: 1000, NS: 4_820_000, AllocBytes: 48, Allocs: 2, Metrics: map[string]float64{"p99-ns": 17_600}}
	timed := results.Cell{Procs: 1, Method: results.Alone, Replicates: slices.Repeat([]results.Replicate{{Whole: true, Samples: []results.Sample{sample}}}, 3)}
	metrics := map[string]results.Level{
		results.UnitAllocBytes: {Value: 48, Interval: &results.Range{Low: 48, High: 48}},
		results.UnitAllocs:     {Value: 2, Interval: &results.Range{Low: 2, High: 2}},
		"p99-ns":               {Value: 17_600, Interval: &results.Range{Low: 15_000, High: 20_200}},
	}
	add("Decode", timed, results.Measurement{NS: 4820, Low: 4790, High: 4850, Metrics: metrics})
	timed.NoTime = true
	add("Untimed", timed, results.Measurement{Metrics: metrics})
	add("Panics", results.Cell{Failure: "panic: boom"}, results.Measurement{Failed: true})
	add("Late", results.Cell{}, results.Measurement{})
	return b.Record
}
