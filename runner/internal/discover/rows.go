package discover

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// WarnMissingVariant marks a row that lacks one of the sides or siblings.
const WarnMissingVariant results.WarningCode = "missing_variant"

// An entrant is the benchmark that stands for one variant of a row.
type entrant struct {
	variant string
	Benchmark
	finding Finding
	// absence says why the variant cannot take part. It is "" if it can, or has failed.
	absence string
}

// entrantIn returns what a survey found of a benchmark. The program may be nil.
func entrantIn(program *Program, variant, name string) entrant {
	e := entrant{variant: variant, Benchmark: Benchmark{Program: program, Name: name}}
	found := false
	if program != nil {
		e.finding, found = program.LookUp(name)
	}
	if !found {
		e.absence = "it does not run on " + variant
	} else if e.finding.State == probe.Skipped {
		e.absence = withDetail(variant+" skips it", e.finding.Log)
	}
	return e
}

func (e entrant) failed() bool { return e.absence == "" && e.finding.State == probe.Failed }

func (e entrant) isAbsent() bool { return e.absence != "" }

func withDetail(text, detail string) string {
	if detail == "" {
		return text
	}
	return text + ": " + detail
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// A row is a benchmark that may become a cell.
type row struct {
	importPath string
	// name is in full, as a Benchmark's is.
	name     string
	procs    int
	entrants []entrant
	warnings []results.Warning
}

// present returns the entrants that can take part.
func (r row) present() []entrant {
	return slices.DeleteFunc(slices.Clone(r.entrants), entrant.isAbsent)
}

// absences returns why the others cannot.
func (r row) absences() []string {
	if len(r.entrants) == 1 && r.entrants[0].finding.State == probe.Skipped {
		return []string{withDetail("it is skipped", r.entrants[0].finding.Log)}
	}
	var reasons []string
	for _, e := range r.entrants {
		if e.isAbsent() {
			reasons = append(reasons, e.absence)
		}
	}
	return reasons
}

// failure says how the entrants failed. It is "" if none did. Each fault comes once,
// with all who ran into it, lest one side be blamed for what both do.
func (r row) failure() string {
	failed := slices.DeleteFunc(slices.Clone(r.entrants), func(e entrant) bool { return !e.failed() })
	var failures []string
	for _, alike := range human.Grouped(failed, func(e entrant) string { return results.Fault(e.finding.Log) }) {
		var names []string
		for _, e := range alike {
			names = append(names, e.variant)
		}
		text := withDetail("the benchmark failed", alike[0].finding.Log)
		if len(r.entrants) > 1 {
			text = human.List(names) + ": " + text
		}
		failures = append(failures, text)
	}
	return strings.Join(failures, "\n")
}

// cell returns the row as a cell, unless absences leave nothing to compare.
func (r row) cell() (Cell, bool) {
	c := Cell{Cell: results.Cell{Name: rowName(r.name), Procs: r.procs, Failure: r.failure()}, FixedProcs: r.procs > 0}
	if c.Failure != "" {
		for _, e := range r.entrants {
			c.Variants = append(c.Variants, e.variant)
		}
		return c, true
	}
	present := r.present()
	if len(present) < min(2, len(r.entrants)) {
		return Cell{}, false
	}
	for _, absence := range r.absences() {
		text := fmt.Sprintf("This row has fewer variants, because %s.", strings.TrimSuffix(firstLine(absence), "."))
		c.Warnings = append(c.Warnings, results.Warning{Code: WarnMissingVariant, Text: text})
	}
	if r.entrants[0].isAbsent() {
		c.Warnings[0].Text += fmt.Sprintf(" Its baseline is %s.", present[0].variant)
	}
	c.Warnings = append(c.Warnings, r.warnings...)
	for _, e := range present {
		c.Variants = append(c.Variants, e.variant)
		c.Benchmarks = append(c.Benchmarks, e.Benchmark)
	}
	return c, true
}

// A rowList collects the rows that pass a filter.
type rowList struct {
	filter   *regexp.Regexp
	rows     []row
	unpaired []results.Unpaired
	// offered holds the names that the filter was tried on.
	offered []string
}

func (l *rowList) passes(benchmark string) bool {
	l.offered = append(l.offered, rowName(benchmark))
	return l.filter == nil || l.filter.MatchString(rowName(benchmark))
}

func (l *rowList) add(r row) { l.rows = append(l.rows, r) }

// leaveOut lists a benchmark that gets no row, once however many CPU counts it has.
func (l *rowList) leaveOut(importPath, benchmark, reason string) {
	entry := results.Unpaired{Package: importPath, Name: rowName(benchmark), Reason: reason}
	if !slices.Contains(l.unpaired, entry) {
		l.unpaired = append(l.unpaired, entry)
	}
}

// plan makes cells of the rows, with those of one benchmark next to each other.
func (l *rowList) plan(along string) Plan {
	type key struct{ importPath, name string }
	firstAt := map[key]int{}
	for i, r := range slices.Backward(l.rows) {
		firstAt[key{r.importPath, r.name}] = i
	}
	slices.SortStableFunc(l.rows, func(a, b row) int {
		return firstAt[key{a.importPath, a.name}] - firstAt[key{b.importPath, b.name}]
	})
	var plan Plan
	for _, r := range l.rows {
		c, ok := r.cell()
		if !ok {
			l.leaveOut(r.importPath, r.name, strings.Join(r.absences(), "; "))
			continue
		}
		name := topLevel(c.Name)
		c.Experiment = slices.IndexFunc(plan.Experiments, func(e results.Experiment) bool { return e.Package == r.importPath && e.Name == name })
		if c.Experiment < 0 {
			c.Experiment = len(plan.Experiments)
			plan.Experiments = append(plan.Experiments, results.Experiment{Package: r.importPath, Name: name, GoBenchmark: true, Along: along})
		}
		plan.Cells = append(plan.Cells, c)
	}
	plan.Unpaired = l.unpaired
	plan.Warnings = spreadBinaryWarnings(plan.Cells)
	setParams(plan.Cells)
	return plan
}

// spreadBinaryWarnings gives the cells the warnings of their binaries, and returns
// instead those that every working cell would have.
func spreadBinaryWarnings(cells []Cell) (common []results.Warning) {
	own := make([][]results.Warning, len(cells))
	counts := map[results.Warning]int{}
	working := 0
	for i, c := range cells {
		if c.Failure == "" {
			working++
		}
		for _, b := range c.Benchmarks {
			for _, w := range b.Program.Binary.Warnings() {
				if !slices.Contains(own[i], w) {
					own[i] = append(own[i], w)
					counts[w]++
				}
			}
		}
	}
	for i := range cells {
		for _, w := range own[i] {
			if counts[w] < working {
				cells[i].Warnings = append(cells[i].Warnings, w)
			} else if !slices.Contains(common, w) {
				common = append(common, w)
			}
		}
	}
	return common
}

// setParams reads the axes from the names of each benchmark's cells.
func setParams(cells []Cell) {
	families := map[int][]*Cell{}
	for i, c := range cells {
		families[c.Experiment] = append(families[c.Experiment], &cells[i])
	}
	for _, family := range families {
		var names []string
		for _, c := range family {
			names = append(names, c.Name)
		}
		for i, params := range readParams(names) {
			family[i].Params = params
		}
	}
}
