package report

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
	"gonum.org/v1/gonum/stat"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

const (
	// longestField keeps a line well within the 64 KiB that readers allow.
	longestField = 2000
	// valueDigits is how many digits a worked-out value has.
	valueDigits = 6
)

// writeBenchfmt prints one result for each replicate and variant, named so that
// `benchstat -col /variant` sets the variants side by side. A cell with one variant
// keeps the name that go test gives it.
func writeBenchfmt(w io.Writer, rec *results.Record) error {
	variantKey := "/variant"
	for slices.ContainsFunc(rec.Cells, func(c results.Cell) bool { return strings.Contains(c.Name, variantKey+"=") }) {
		variantKey += "_"
	}
	if len(rec.Comparisons) > 0 {
		if _, err := fmt.Fprintf(w, "# To compare the variants, run benchstat -col %s on this file.\n", variantKey); err != nil {
			return err
		}
	}
	out := benchfmt.NewWriter(w)
	for _, variant := range baselinesFirst(rec.Cells) {
		for _, cell := range rec.Cells {
			p := place{cell: &cell, experiment: &rec.Experiments[cell.Experiment]}
			name := cell.Name
			if len(cell.Variants) > 1 {
				name += variantKey + "=" + strings.ReplaceAll(variant, "/", "_")
			}
			if err := writeResults(out, benchConfig(rec, p.experiment), name, p, variant); err != nil {
				return err
			}
		}
	}
	return nil
}

// baselinesFirst orders the variants' names so that each follows its baselines,
// because benchstat compares against whichever it meets first in the file.
func baselinesFirst(cells []results.Cell) []string {
	var order []string
	seen := map[string]bool{}
	var visit func(string)
	visit = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		for _, c := range cells {
			if slices.Contains(c.Variants, name) {
				visit(c.Variants[0])
			}
		}
		order = append(order, name)
	}
	for _, c := range cells {
		for _, name := range c.Variants {
			visit(name)
		}
	}
	return order
}

// benchConfig gives each of the report's tables a table of its own in benchstat.
func benchConfig(rec *results.Record, e *results.Experiment) []benchfmt.Config {
	var config []benchfmt.Config
	set := func(key, value string) {
		if value != "" {
			config = append(config, benchfmt.Config{Key: key, Value: []byte(oneLine(value)), File: true})
		}
	}
	set("goos", rec.Machine.OS)
	set("goarch", rec.Machine.Arch)
	set("cpu", rec.Machine.CPU)
	set("pkg", e.Package)
	set("experiment", sectionOf(e).experiment)
	if rec.Partial {
		set("partial", "true")
	}
	return config
}

func oneLine(text string) string { return human.Clip(human.Text(text), longestField) }

// field makes text a single field of a line, as package testing does.
func field(text string) string { return strings.Join(strings.Fields(oneLine(text)), "_") }

// writeResults prints one variant's replicates of a cell.
func writeResults(out *benchfmt.Writer, config []benchfmt.Config, name string, p place, variant string) error {
	name = field(name)
	// Readers take a trailing number for GOMAXPROCS, so a name that ends in one needs the real one after it.
	if p.cell.Procs > 1 || strings.HasSuffix(strings.TrimRight(name, "0123456789"), "-") {
		name += "-" + strconv.Itoa(max(1, p.cell.Procs))
	}
	index := slices.Index(p.cell.Variants, variant)
	for _, r := range p.cell.Replicates {
		samples := filtered(r.Samples, func(s results.Sample) bool { return s.Variant == index })
		result := benchfmt.Result{Config: config, Name: benchfmt.Name(name)}
		for _, s := range samples {
			result.Iters += int(s.Ops)
		}
		ns := r.NSPerOp(index)
		if result.Iters <= 0 || !(ns > 0) || math.IsInf(ns, 0) {
			continue
		}
		result.Values = benchValues(p, samples, ns)
		if err := out.Write(&result); err != nil {
			return err
		}
	}
	return nil
}

// benchValues returns the figures of one variant's samples in a replicate.
func benchValues(p place, samples []results.Sample, ns float64) []benchfmt.Value {
	var values []benchfmt.Value
	add := func(value float64, unit string) { values = append(values, benchfmt.Value{Value: value, Unit: unit}) }
	mean := func(figure func(results.Sample) float64) float64 { return stat.Mean(mapped(samples, figure), nil) }
	reported := map[string][]float64{}
	for _, s := range samples {
		for unit, x := range s.Metrics {
			reported[unit] = append(reported[unit], x)
		}
	}
	if !p.cell.NoTime {
		add(shapes.Round(ns, valueDigits), "ns/op")
	}
	if p.bytesForRate() > 0 && reported[results.UnitThroughput] == nil {
		add(shapes.Round(p.bytesForRate()/ns*1e3, valueDigits), results.UnitThroughput)
	}
	// Truncated, as by go test: fractions are the runtime's own, and would read as huge changes.
	add(math.Trunc(mean(func(s results.Sample) float64 { return s.AllocBytes })), results.UnitAllocBytes)
	add(math.Trunc(mean(func(s results.Sample) float64 { return s.Allocs })), results.UnitAllocs)
	for _, unit := range slices.Sorted(maps.Keys(reported)) {
		value := stat.Mean(reported[unit], nil)
		if unit == results.UnitThroughput {
			value = shapes.Round(value, valueDigits)
		}
		if field(unit) != "" {
			add(value, field(unit))
		}
	}
	return values
}
