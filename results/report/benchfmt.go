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

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// writeBenchfmt prints one result for each replicate and variant, named so that
// `benchstat -col /variant` sets the variants side by side.
func writeBenchfmt(w io.Writer, rec *results.Record) error {
	variantKey := "/variant"
	for slices.ContainsFunc(rec.Cells, func(c results.Cell) bool { return strings.Contains(c.Name, variantKey+"=") }) {
		variantKey += "_"
	}
	if _, err := fmt.Fprintf(w, "# To compare the variants, run benchstat -col %s on this file.\n", variantKey); err != nil {
		return err
	}
	out := benchfmt.NewWriter(w)
	for _, variant := range baselinesFirst(rec.Cells) {
		for _, cell := range rec.Cells {
			name := cell.Name + variantKey + "=" + strings.ReplaceAll(variant, "/", "_")
			if err := writeResults(out, benchConfig(rec, &rec.Experiments[cell.Experiment]), name, &cell, variant); err != nil {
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

// oneLine keeps text well within the 64 KiB that readers allow a line.
func oneLine(text string) string { return human.Clip(human.Text(text), 2000) }

// field makes text a single field of a line, as package testing does.
func field(text string) string { return strings.Join(strings.Fields(oneLine(text)), "_") }

// writeResults prints one variant's replicates of a cell.
func writeResults(out *benchfmt.Writer, config []benchfmt.Config, name string, cell *results.Cell, variant string) error {
	name = field(name)
	// Readers take a trailing number for GOMAXPROCS, so a name that ends in one needs the real one after it.
	if cell.Procs > 1 || strings.HasSuffix(strings.TrimRight(name, "0123456789"), "-") {
		name += "-" + strconv.Itoa(max(1, cell.Procs))
	}
	index := slices.Index(cell.Variants, variant)
	for _, r := range cell.Replicates {
		result := benchfmt.Result{Config: config, Name: benchfmt.Name(name)}
		metrics := map[string]float64{}
		for _, s := range r.Samples {
			if s.Variant == index {
				result.Iters += int(s.Ops)
				maps.Copy(metrics, s.Metrics)
			}
		}
		ns := r.NSPerOp(index)
		if result.Iters <= 0 || !(ns > 0) || math.IsInf(ns, 0) {
			continue
		}
		add := func(value float64, unit string) {
			result.Values = append(result.Values, benchfmt.Value{Value: value, Unit: unit})
		}
		add(shapes.Round(ns, 6), "ns/op")
		if cell.Bytes > 0 {
			add(shapes.Round(cell.Bytes/ns*1e3, 6), "MB/s")
		}
		// Whole numbers, as from go test: fractions are the runtime's strays, and would read as huge changes.
		add(math.Round(r.Mean(index, func(s results.Sample) float64 { return s.AllocBytes })), "B/op")
		add(math.Round(r.Mean(index, func(s results.Sample) float64 { return s.Allocs })), "allocs/op")
		for _, unit := range slices.Sorted(maps.Keys(metrics)) {
			if field(unit) != "" {
				add(r.Mean(index, func(s results.Sample) float64 { return s.Metrics[unit] }), field(unit))
			}
		}
		if err := out.Write(&result); err != nil {
			return err
		}
	}
	return nil
}
