package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

func title(rec *results.Record) string {
	if r := rec.Revisions; r != nil {
		return "abbench " + string(rec.Kind) + ": " + revision(r.Base) + " → " + revision(r.Head)
	}
	if rec.Matrix != "" && rec.Matrix != string(rec.Kind) {
		return "abbench " + string(rec.Kind) + ": " + rec.Matrix + " matrix"
	}
	return "abbench " + string(rec.Kind)
}

func subtitle(rec *results.Record) string {
	return human.Join(" · ", human.Machine(rec.Machine), rec.Toolchain.Go, rec.Started.UTC().Format("2006-01-02 15:04 MST"))
}

func revision(r results.Revision) string {
	commit := r.Commit
	if len(commit) > 12 {
		commit = commit[:12]
	}
	switch {
	case r.WorkingTree:
		return human.Join(" on ", "the working tree", commit)
	case commit == "" || r.Name != "" && strings.HasPrefix(r.Commit, r.Name):
		return r.Name
	}
	return human.Join(" at ", r.Name, commit)
}

// addMethod says what a reviewer needs to judge the numbers and to repeat them.
func addMethod(p page, rec *results.Record) {
	ran := filtered(rec.Cells, func(c results.Cell) bool { return len(c.Replicates) > 0 })
	var revisions string
	if r := rec.Revisions; r != nil {
		revisions = "Base is " + revision(r.Base) + " and head is " + revision(r.Head) + "."
	}
	p.heading("Method")
	p.paragraph(human.Join(" ", revisions, platform(rec), sampling(rec, ran), layouts(ran), outputs(rec.Experiments),
		"Intervals are 95% for each cell. A verdict of faster or slower allows for the number of cells and needs a change of at least "+
			human.Percent(rec.Precision)+"."))
	if rec.Command != "" {
		p.paragraph("To reproduce:")
		p.code([]string{rec.Command})
	}
}

func platform(rec *results.Record) string {
	settings := mapped(slices.Sorted(maps.Keys(rec.Toolchain.Settings)), func(name string) string {
		return name + "=" + rec.Toolchain.Settings[name]
	})
	return fmt.Sprintf("Measured by %s in %s with seed %d, on %s, %s; %s.",
		human.Join(" ", "abbench", rec.Version), human.RoundTime(rec.Seconds*1e9), rec.Seed, human.Machine(rec.Machine),
		human.Plural(rec.Machine.CPUs, "CPU"), human.Join(", ", rec.Toolchain.Go, strings.Join(settings, " ")))
}

func sampling(rec *results.Record, ran []results.Cell) string {
	if len(ran) == 0 {
		return ""
	}
	span := func(of func(results.Cell) int) string {
		counts := mapped(ran, of)
		return human.Between(float64(slices.Min(counts)), float64(slices.Max(counts)))
	}
	pinning := "not pinned to a CPU"
	if rec.Machine.Pinned {
		pinning = "serial code pinned to one CPU"
	}
	return fmt.Sprintf("Variants took alternating turns in separate processes (GOMAXPROCS=%s, %s). "+
		"Replicates per cell, each with fresh processes: %s.",
		span(func(c results.Cell) int { return c.Procs }), pinning, span(func(c results.Cell) int { return len(c.Replicates) }))
}

func layouts(ran []results.Cell) string {
	type link struct{ layout, offset int }
	links := map[link]bool{}
	single := false
	for _, c := range ran {
		for _, r := range c.Replicates {
			single = single || r.Layout == 0
			for _, s := range r.Samples {
				if r.Layout > 0 {
					links[link{r.Layout, s.Offset}] = true
				}
			}
		}
	}
	const caveat = "only one link layout, so a small change may be due to code alignment."
	averaged := "Times are averaged over " + human.Plural(len(links), "link layout")
	switch {
	case single && len(links) > 0:
		return averaged + ", but some cells had " + caveat
	case single:
		return "The binary has " + caveat
	case len(links) > 0:
		return averaged + "."
	}
	return ""
}

func outputs(experiments []results.Experiment) string {
	unchecked := filtered(experiments, func(e results.Experiment) bool { return !e.OutputsCompared })
	switch {
	case len(experiments) == 0:
		return ""
	case len(unchecked) == 0:
		return "Outputs were compared before timing."
	case len(unchecked) == len(experiments):
		return "The benchmarks return nothing, so outputs were not compared."
	}
	names := distinct(mapped(unchecked, func(e results.Experiment) string { return sectionOf(&e).title() }))
	return "In " + strings.Join(names, ", ") + ", outputs were not compared; elsewhere they were, before timing."
}
