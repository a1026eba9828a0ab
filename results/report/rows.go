package report

import (
	"cmp"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// The outcomes of a row that are not verdicts.
const (
	notReached = "not reached" // the run ended before the cell had a replicate
	measured   = "measured"    // the cell has one variant, and so nothing to judge
	unpaired   = "unpaired"    // only some sides could run the benchmark
)

// A place is a cell, with the experiment that it belongs to.
type place struct {
	cell       *results.Cell
	experiment *results.Experiment
	// sharesName reports that another cell differs from this one only in GOMAXPROCS.
	sharesName bool
}

// placesOf returns the place of each of the record's cells.
func placesOf(rec *results.Record) []place {
	shared := human.SharedNames(rec.Cells)
	places := make([]place, len(rec.Cells))
	for i := range rec.Cells {
		cell := &rec.Cells[i]
		places[i] = place{cell, &rec.Experiments[cell.Experiment], shared[i]}
	}
	return places
}

func (p place) section() section { return sectionOf(p.experiment) }

// withProcs adds GOMAXPROCS to a name of the cell, if the name alone is ambiguous.
func (p place) withProcs(name string) string {
	if p.sharesName {
		return human.WithProcs(name, p.cell.Procs)
	}
	return name
}

// shape names the cell outside its table.
func (p place) shape() string {
	if p.experiment.GoBenchmark {
		return p.withProcs(p.cell.Name)
	}
	return p.withProcs(human.Join(" at ", p.experiment.Name, human.Setting(p.cell.Params)))
}

func (p place) failed() bool { return p.cell.Failure != "" }

// cause is the first line of a failure.
func (p place) cause() string {
	cause, _, _ := strings.Cut(p.cell.Failure, "\n")
	return cause
}

// A section identifies a table: an experiment, or a package's Go benchmarks.
type section struct{ pkg, experiment string }

func sectionOf(e *results.Experiment) section {
	if e.GoBenchmark {
		return section{pkg: e.Package}
	}
	return section{e.Package, e.Name}
}

func (s section) title() string {
	if s.pkg != "" && s.experiment != "" {
		return s.experiment + " (" + s.pkg + ")"
	}
	return cmp.Or(s.pkg, s.experiment, "Benchmarks")
}

// A row is a comparison in its place.
type row struct {
	results.Comparison
	place
}

func rowsOf(rec *results.Record) []row {
	places := placesOf(rec)
	return mapped(rec.Comparisons, func(c results.Comparison) row { return row{c, places[c.Cell]} })
}

// label names a row outside its table.
func (r row) label() string {
	if len(r.cell.Variants) > 2 {
		return r.shape() + " (" + r.Variant + ")"
	}
	return r.shape()
}

// reached reports whether the row has figures: a time, or at least its metrics.
func (r row) reached() bool { return r.Measured() || r.AllocBytes.Verdict != "" }

// outcome is the verdict, or the reason why there is none.
func (r row) outcome() string {
	switch {
	case r.failed() || r.Verdict == results.Failed:
		return string(results.Failed)
	case !r.reached():
		return notReached
	}
	return string(r.Verdict)
}

// change is empty for a row without a time, and so is interval.
func (r row) change() string {
	if !r.Measured() {
		return ""
	}
	return human.Change(r.Ratio)
}

func (r row) interval() string {
	switch {
	case !r.Measured():
		return ""
	case !r.HasInterval():
		return noInterval
	}
	return human.Interval(r.Ratio, r.Low, r.High)
}

// noInterval stands where there were too few replicates for an interval.
const noInterval = "no interval"

// timeText spells a time, which is 0 where there is none.
func timeText(ns float64) string {
	if ns <= 0 {
		return ""
	}
	return human.Time(ns)
}
