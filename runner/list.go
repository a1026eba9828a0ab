package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

// A Listing is what some packages have to measure.
type Listing struct {
	Experiments []Experiment
	Benchmarks  []Benchmark
}

// An Experiment describes an ab.Experiment.
type Experiment struct {
	spec.Experiment
	// Package is "" for a built-in experiment.
	Package string `json:"package,omitempty"`
}

// A Benchmark is a top-level Go benchmark.
type Benchmark struct {
	Name    string `json:"name"`
	Package string `json:"package"`
	// Cells name its rows: its sub-benchmarks, or else itself.
	Cells []string `json:"cells"`
	// Problems are the rows that skip or fail, each with the reason.
	Problems []string `json:"problems,omitempty"`
}

// List returns the experiments and the Go benchmarks of the packages. To learn the
// names of sub-benchmarks, it runs each benchmark for one operation.
func List(ctx context.Context, c Config) (Listing, error) {
	return do(ctx, listJob, c, func(j *job) (Listing, error) {
		var l Listing
		var err error
		if !j.wantsBenchmarks() {
			l.Experiments, err = j.listExperiments(ctx)
		}
		if err != nil || j.builder == nil {
			return l, err
		}
		l.Benchmarks, err = j.listBenchmarks(ctx)
		if err == nil && len(l.Experiments)+len(l.Benchmarks) == 0 {
			err = errors.New("there are no benchmarks in these packages, and no test calls ab.Run")
		}
		return l, err
	})
}

func (j *job) listExperiments(ctx context.Context) ([]Experiment, error) {
	found, err := j.findExperiments(ctx, everyPackage)
	if errors.As(err, new(*noExperimentsError)) {
		return nil, nil
	}
	var all []Experiment
	for _, e := range found {
		all = append(all, Experiment{e.Experiment, e.Package})
	}
	return all, err
}

func (j *job) listBenchmarks(ctx context.Context) ([]Benchmark, error) {
	query := j.benchmarkQuery()
	query.NamesOnly = true
	p, err := discover.Benchmarks(ctx, j.supervisor, j.builder, query)
	if errors.Is(err, discover.ErrNoBenchmarks) {
		return nil, nil
	}
	var all []Benchmark
	add := func(pkg, row, problem string) {
		row = j.secrets.Name(row)
		top, _, _ := strings.Cut(row, "/")
		i := slices.IndexFunc(all, func(b Benchmark) bool { return b.Package == pkg && b.Name == top })
		if i < 0 {
			i = len(all)
			all = append(all, Benchmark{Name: top, Package: pkg, Cells: []string{}})
		}
		if problem == "" {
			all[i].Cells = append(all[i].Cells, row)
			return
		}
		cause, _, _ := strings.Cut(j.privatePaths().Hide(j.secrets.Output(problem)), "\n")
		all[i].Problems = append(all[i].Problems, row+": "+cause)
	}
	for _, c := range p.Cells {
		add(p.Experiments[c.Experiment].Package, c.Name, c.Failure)
	}
	for _, u := range p.Unpaired {
		add(u.Package, u.Name, u.Reason)
	}
	return all, err
}

// MarshalJSON writes one array: the experiments, and then the benchmarks, which are
// marked "go_benchmark".
func (l Listing) MarshalJSON() ([]byte, error) {
	type marked struct {
		Benchmark
		GoBenchmark bool `json:"go_benchmark"`
	}
	var entries []any
	for _, e := range l.Experiments {
		entries = append(entries, e)
	}
	for _, b := range l.Benchmarks {
		entries = append(entries, marked{b, true})
	}
	return json.Marshal(entries)
}

// String returns a paragraph for each experiment, and one for each package's benchmarks.
func (l Listing) String() string {
	var text strings.Builder
	line := func(label string, items ...string) {
		fmt.Fprintf(&text, "  %-9s %s\n", label, human.Text(strings.Join(items, ", ")))
	}
	for _, e := range l.Experiments {
		fmt.Fprintln(&text, human.Text(e.Name+" ("+cmp.Or(e.Package, "built in")+")"))
		line("variants", e.Variants...)
		for _, a := range e.Axes {
			line("axis", a.Name+" = "+strings.Join(a.Values, ", "))
		}
		if e.Gate != nil {
			line("gate", human.Rule(*e.Gate))
		}
		line("matrices", matrixSizes(e.Matrices)...)
		text.WriteString("\n")
	}
	for _, inPackage := range human.Grouped(l.Benchmarks, func(b Benchmark) string { return b.Package }) {
		fmt.Fprintln(&text, human.Text("Go benchmarks in "+inPackage[0].Package))
		for _, b := range inPackage {
			for _, row := range slices.Concat(b.Cells, b.Problems) {
				fmt.Fprintln(&text, "  "+human.Text(row))
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}

// matrixSizes names each matrix that has cells, with their number.
func matrixSizes(matrices []shapes.Matrix) []string {
	var sizes []string
	for _, m := range matrices {
		cells, err := m.Expand()
		switch {
		case err != nil:
			sizes = append(sizes, fmt.Sprintf("%s (over %d cells)", m.Name, shapes.MaxCells))
		case len(cells) > 0:
			sizes = append(sizes, fmt.Sprintf("%s (%s)", m.Name, human.Plural(len(cells), "cell")))
		}
	}
	return sizes
}
