package discover

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/worker"
	"github.com/abbench/abbench/shapes"
)

const prefix = "Benchmark"

// A Finder turns benchmarks into cells of a session, and notes there the ones
// that have nothing to be compared with.
type Finder struct {
	runner.Session
	Supervisor *process.Supervisor
	// Bench is a pattern for `go test -bench`, and Filter, if set, must match a
	// row's whole name too.
	Bench  string
	Filter *regexp.Regexp
	// Procs is each worker's GOMAXPROCS, or 0 to give parallel code all CPUs.
	Procs int
	Along string

	cells []*runner.Cell
	// declared and filtered are the names that Bench and Filter were tried on.
	declared, filtered []string
}

// wanted returns the top-level benchmarks of a package that Bench may match. A
// pattern with several levels or alternatives is left to package testing.
func (f *Finder) wanted(p build.Package) []string {
	names := p.Functions(prefix)
	f.declared = append(f.declared, names...)
	top, _, nested := strings.Cut(f.Bench, "/")
	pattern, err := regexp.Compile(top)
	if err != nil || nested && strings.Contains(f.Bench, "|") {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool { return !pattern.MatchString(name) })
}

func rowName(benchmark string) string {
	if name := strings.TrimPrefix(benchmark, prefix); name != "" && name[0] != '/' {
		return name
	}
	return benchmark
}

func (f *Finder) passes(benchmark string) bool {
	f.filtered = append(f.filtered, rowName(benchmark))
	return f.Filter == nil || f.Filter.MatchString(rowName(benchmark))
}

func (f *Finder) unpaired(p build.Package, benchmark, reason string) {
	f.Record.Unpaired = append(f.Record.Unpaired, results.Unpaired{Package: p.ImportPath, Name: rowName(benchmark), Reason: reason})
}

// add makes a cell of the benchmarks that stand for the variants. If one did not
// get through its listing, the cell has failed or is not made.
func (f *Finder) add(p build.Package, name string, variants []string, s subject, notes ...string) {
	cell := &runner.Cell{Cell: results.Cell{Name: rowName(name), Variants: variants, Procs: f.Procs, Notes: notes}, Subject: s}
	for v, b := range s {
		switch seen, _ := b.lookUp(b.name); {
		case seen.State == worker.Skipped:
			f.unpaired(p, name, strings.TrimSuffix(fmt.Sprintf("%s skips it: %s", variants[v], seen.Log), ": "))
			return
		case seen.State == worker.Failed && cell.Failure == "":
			cell.Failure = strings.TrimSuffix(fmt.Sprintf("%s: the benchmark failed: %s", variants[v], seen.Log), ": ")
		}
	}
	top, _, _ := strings.Cut(cell.Name, "/")
	experiment := results.Experiment{Package: p.ImportPath, Name: top, GoBenchmark: true, Along: f.Along}
	if cell.Experiment = slices.Index(f.Record.Experiments, experiment); cell.Experiment < 0 {
		cell.Experiment = f.Declare(experiment)
	}
	f.cells = append(f.cells, cell)
}

// finish gives the cells their axes, and refuses a search that found nothing.
func (f *Finder) finish() ([]*runner.Cell, error) {
	switch {
	case len(f.cells) > shapes.MaxCells:
		return nil, fmt.Errorf("there are more than %d benchmarks, the most that one run measures: narrow --bench", shapes.MaxCells)
	case len(f.cells)+len(f.Record.Unpaired) > 0:
	case len(f.filtered) > 0:
		return nil, shapes.NoMatch("--filter", f.Filter.String(), f.filtered)
	case len(f.declared) > 0:
		for i, name := range f.declared {
			f.declared[i] = rowName(name)
		}
		return nil, shapes.NoMatch("--bench", f.Bench, f.declared)
	default:
		return nil, errors.New("there are no benchmarks in these packages")
	}
	families := map[int][]*runner.Cell{}
	for _, c := range f.cells {
		families[c.Experiment] = append(families[c.Experiment], c)
	}
	for _, family := range families {
		names := make([]string, len(family))
		for i, c := range family {
			names[i] = c.Name
		}
		for i, params := range readParams(names) {
			family[i].Params = params
		}
	}
	return f.cells, nil
}
