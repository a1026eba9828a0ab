package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// methodWords say how the variants shared the machine. An older record has no method.
var methodWords = map[results.Method]string{
	"":             "took alternating turns",
	results.Sliced: "ran together, taking slices of a few milliseconds",
	results.InTurn: "ran one after the other while the rest waited",
	results.Alone:  "ran one after the other with no other worker alive",
}

func title(rec *results.Record) string {
	text := "abbench " + string(rec.Kind)
	if len(rec.Sides) > 1 {
		name := func(s results.Side) string { return s.Name }
		if len(rec.Sides) == 2 && differ(rec.Sides, sourceOf) {
			name = revisionOf
		}
		return text + ": " + name(rec.Sides[0]) + " → " + strings.Join(mapped(rec.Sides[1:], name), ", ")
	}
	if rec.Matrix != "" && rec.Matrix != string(rec.Kind) {
		return text + ": " + rec.Matrix + " matrix"
	}
	return text
}

func subtitle(rec *results.Record) string {
	return human.Join(" · ", human.Machine(rec.Machine), human.GoReleases(rec), rec.Started.UTC().Format("2006-01-02 15:04 MST"))
}

// addMethod says what a reviewer needs to judge the numbers and to repeat them.
func addMethod(p page, rec *results.Record) {
	p.heading("Method")
	sentences := []string{platform(rec)}
	if ran := filtered(rec.Cells, func(c results.Cell) bool { return len(c.Replicates) > 0 }); len(ran) > 0 {
		sentences = append(sentences, sharing(ran), workers(ran, rec.Machine), runLengths(ran), pools(ran), layouts(ran, rec.Warnings))
	}
	sentences = append(sentences, outputs(rec), "Intervals are 95% for each cell.")
	if len(rec.Comparisons) > 0 {
		sentences = append(sentences, "A verdict of faster or slower allows for the number of cells and needs a change of at least "+human.Percent(rec.Precision)+".")
	}
	p.paragraph(human.Join(" ", sentences...))
	if rec.Command != "" {
		p.paragraph("To reproduce:")
		p.code([]string{rec.Command})
	}
}

// platform leaves the settings that differ to the list of sides.
func platform(rec *results.Record) string {
	var settings []string
	differing := differingSettings(rec.Sides)
	for _, name := range slices.Sorted(maps.Keys(rec.Toolchain.Settings)) {
		if !slices.Contains(differing, name) {
			settings = append(settings, quoteValue(name+"="+rec.Toolchain.Settings[name]))
		}
	}
	return fmt.Sprintf("Measured by %s in %s with seed %d, on %s, %s; %s.",
		human.Join(" ", "abbench", rec.Version), human.RoundTime(rec.Seconds*1e9), rec.Seed, human.Machine(rec.Machine),
		human.Plural(rec.Machine.CPUs, "CPU"), human.Join(", ", human.GoReleases(rec), strings.Join(settings, " ")))
}

// span spells the range of a count over one or more cells.
func span(cells []results.Cell, count func(results.Cell) int) string {
	counts := mapped(cells, count)
	return human.Between(float64(slices.Min(counts)), float64(slices.Max(counts)))
}

// sharing says how the variants of the cells shared the machine.
func sharing(ran []results.Cell) string {
	compared := filtered(ran, func(c results.Cell) bool { return len(c.Variants) > 1 })
	groups := human.Grouped(compared, func(c results.Cell) results.Method { return c.Method })
	if len(groups) == 0 {
		return ""
	}
	ways := mapped(groups, func(cells []results.Cell) string {
		way := cmp.Or(methodWords[cells[0].Method], "ran by the method "+string(cells[0].Method))
		if len(groups) > 1 {
			way += " (" + human.Plural(len(cells), "cell") + ")"
		}
		return way
	})
	return "Variants, each in its own process, " + strings.Join(ways, ", or ") + "."
}

func workers(ran []results.Cell, m results.Machine) string {
	pinning := "not pinned to a CPU"
	if m.Pinned {
		pinning = "serial code pinned to one CPU"
	}
	return fmt.Sprintf("Replicates per cell, each with fresh processes: %s (GOMAXPROCS=%s, %s).",
		span(ran, func(c results.Cell) int { return len(c.Replicates) }), span(ran, func(c results.Cell) int { return c.Procs }), pinning)
}

func wholeRuns(c results.Cell) int {
	return len(filtered(c.Replicates, func(r results.Replicate) bool { return r.Whole }))
}

// runLengths says which replicates were whole runs, and what became of the others.
func runLengths(ran []results.Cell) string {
	ran = filtered(ran, func(c results.Cell) bool { return c.Method != "" })
	var wholeOnly, mixed, shortOnly []results.Cell
	var setAside int
	for _, c := range ran {
		setAside += len(c.SetAside)
		switch wholeRuns(c) {
		case len(c.Replicates):
			wholeOnly = append(wholeOnly, c)
		case 0:
			shortOnly = append(shortOnly, c)
		default:
			mixed = append(mixed, c)
		}
	}
	var sentences []string
	say := func(cells []results.Cell, text string) {
		where := human.Plural(len(cells), "cell")
		if len(cells) == len(ran) {
			where = "every cell"
		}
		sentences = append(sentences, "In "+where+", "+text+".")
	}
	if len(mixed) > 0 {
		say(mixed, "whole runs ("+span(mixed, wholeRuns)+" a cell) set the levels shown, and short runs that agreed with them add to the ratios and intervals")
	}
	if len(wholeOnly) > 0 {
		say(wholeOnly, "all replicates were whole runs")
	}
	if len(shortOnly) > 0 {
		say(shortOnly, "all replicates were short runs, which holds only if no cost is rare")
	}
	if len(shortOnly) < len(ran) {
		sentences = append(sentences, "A whole run is as long as one of go test -bench.")
	}
	if setAside > 0 {
		sentences = append(sentences, "Measured but not counted: "+human.Plural(setAside, "replicate")+".")
	}
	return strings.Join(sentences, " ")
}

func pools(ran []results.Cell) string {
	pooled := filtered(ran, func(c results.Cell) bool { return c.Pool > 0 })
	if len(pooled) == 0 {
		return ""
	}
	return "Inputs that an experiment's worker went through: " + span(pooled, func(c results.Cell) int { return c.Pool }) + "."
}

// layoutCount returns how many differently linked binaries timed each variant of a cell.
func layoutCount(c results.Cell) int {
	type link struct{ layout, offset int }
	links := map[link]bool{}
	for _, r := range c.Replicates {
		for _, s := range r.Samples {
			links[link{r.Layout, s.Offset}] = true
		}
	}
	return len(links)
}

func fixesAlignment(warnings []results.Warning) bool {
	return slices.ContainsFunc(warnings, func(w results.Warning) bool { return w.Code == results.FixedAlignment })
}

// layouts claims an average over layouts only for the cells whose code they really moved.
func layouts(ran []results.Cell, warnings []results.Warning) string {
	moved := filtered(ran, func(c results.Cell) bool {
		return layoutCount(c) > 1 && !fixesAlignment(c.Warnings) && !fixesAlignment(warnings)
	})
	const caveat = "not an average over link layouts, so a small change may be due to code alignment."
	if len(moved) == 0 {
		return "Times are " + caveat
	}
	averaged := "averaged over " + span(moved, layoutCount) + " link layouts"
	if len(moved) == len(ran) {
		return "Times are " + averaged + "."
	}
	return fmt.Sprintf("The times of %s are %s. The others are %s", human.Plural(len(moved), "cell"), averaged, caveat)
}

func outputs(rec *results.Record) string {
	unchecked := filtered(rec.Experiments, func(e results.Experiment) bool { return !e.OutputsCompared })
	switch {
	case len(rec.Experiments) == 0 || len(rec.Comparisons) == 0 && len(rec.Measurements) > 0:
		return ""
	case len(unchecked) == 0:
		return "Outputs were compared before timing."
	case len(rec.Sides) > 1 && slices.ContainsFunc(unchecked, func(e results.Experiment) bool { return !e.GoBenchmark }):
		return "Outputs were not compared between the sides."
	case len(unchecked) == len(rec.Experiments):
		return "The benchmarks return nothing, so outputs were not compared."
	}
	names := distinct(mapped(unchecked, func(e results.Experiment) string { return sectionOf(&e).title() }))
	return "In " + strings.Join(names, ", ") + ", outputs were not compared; elsewhere they were, before timing."
}
