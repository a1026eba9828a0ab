package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

// mostRows bounds a table for people. CSV and JSON have no bound.
const mostRows = 500

// addTables adds a section for each experiment, then what could not be measured.
func addTables(p page, rec *results.Record) {
	rows := rowsOf(rec)
	if len(rows) == 0 {
		p.paragraph("Nothing was compared.")
	}
	series := analysis.SeriesOf(*rec)
	for _, rows := range human.Grouped(rows, row.section) {
		experiment := rows[0].cell.Experiment
		if human.Tuned(rec, experiment) {
			continue
		}
		p.heading(rows[0].section().title())
		if c := human.CalibrationOf(rec, experiment); c != nil && !rows[0].experiment.GoBenchmark {
			t := comparisonTable(slices.Concat(human.BySweep(rows, c.Axis, func(r row) results.Cell { return rec.Cells[r.Cell] })...))
			t.Folded = "The times of all " + shapeCount(rows)
			addCrossings(p, rec, series, rows[0].section())
			p.table(t)
		} else {
			p.table(comparisonTable(rows))
			addCrossings(p, rec, series, rows[0].section())
		}
	}
	addFailures(p, rows)
	addUnpaired(p, rec.Unpaired)
}

// shapeCount counts a shape once, however many variants it has rows for.
func shapeCount(rows []row) string {
	return human.Plural(len(human.Grouped(rows, func(r row) int { return r.Cell })), "shape")
}

func comparisonTable(all []row) table {
	var t table
	rows := human.Top(all, mostRows, func(r row) float64 { return human.Newsworthiness(r.Comparison) })
	var constants []string
	if rows[0].experiment.GoBenchmark {
		t.add(words("benchmark", key, rows, func(r row) string { return r.Name }))
	} else {
		constants = t.addVarying(axisColumns(mapped(rows, func(r row) shapes.Cell { return r.cell.Params }), rows[0].experiment.Gate)...)
	}
	baseline := t.addSide("baseline", rows, func(r row) string { return r.Baseline })
	variant := t.addSide("variant", rows, func(r row) string { return r.Variant })
	constants = append(constants, t.addVarying(procsColumn(rows))...)
	t.Caption = human.Join("; ", baseline+" → "+variant, strings.Join(constants, ", ")) + "."

	var notes footnotes
	change := numbers("change", answer, rows, ifMeasured(row.change))
	change.Pinned = true
	verdict := words("verdict", answer, rows, notes.verdict)
	for i, r := range rows {
		change.Entries[i].Verdict, verdict.Entries[i].Verdict = r.Verdict, r.Verdict
	}
	t.add(
		numbers(baseline, answer, rows, ifMeasured(func(r row) string { return human.Time(r.BaselineNS) })),
		numbers(variant, answer, rows, ifMeasured(func(r row) string { return human.Time(r.VariantNS) })),
		change, numbers("95% interval", answer, rows, ifMeasured(row.interval)), verdict,
		throughput(variant+" rate", rows, human.ByteRate, func(r row) float64 { return r.cell.Bytes }),
		throughput(variant+" items/s", rows, human.Rate, func(r row) float64 { return r.cell.Items }))
	t.addQuantities(rows)

	t.Notes = notes.lines()
	if len(rows) < len(all) {
		t.Notes = append(t.Notes, fmt.Sprintf("Showing %d of %s: failed and slower ones first, then the largest changes. "+
			"--format csv has them all.", len(rows), human.Plural(len(all), "row")))
	}
	return t
}

// addSide returns the name that one side has in every row. Where it has several,
// it adds a column for them and returns a header for that side's time.
func (t *table) addSide(side string, rows []row, name func(row) string) string {
	names := words(side, key, rows, name)
	if name, constant := names.constant(); constant {
		return cmp.Or(name, side)
	}
	t.add(names)
	return "each " + side
}

func procsColumn(rows []row) column {
	// A cell that never ran has no GOMAXPROCS, and must not make the column vary.
	procs := func(r row) string {
		if r.cell.Procs <= 0 {
			return ""
		}
		return strconv.Itoa(r.cell.Procs)
	}
	if ran := filtered(rows, func(r row) bool { return r.cell.Procs > 0 }); len(distinct(mapped(ran, procs))) < 2 {
		rows = ran
	}
	return numbers("GOMAXPROCS", key, rows, procs)
}

// throughput is given for the variant alone: the change says the rest.
func throughput(header string, rows []row, spell func(float64) string, amount func(row) float64) column {
	return numbers(header, extra, rows, func(r row) string {
		if amount(r) <= 0 || r.VariantNS <= 0 {
			return ""
		}
		return spell(amount(r) / r.VariantNS * 1e9)
	})
}

// addQuantities adds memory and custom metrics. What is the same on both sides
// of every row goes in the caption.
func (t *table) addQuantities(rows []row) {
	measured := filtered(rows, row.Measured)
	var shared []string
	for _, q := range quantities(rows) {
		text, constant := words(q.unit, extra, measured, q.text).constant()
		if constant && text != "" && q.direction(measured[0]) == 0 {
			shared = append(shared, strings.Replace(text+" "+q.unit, "B B/op", "B/op", 1))
		} else {
			t.add(numbers(q.unit, extra, rows, q.text))
		}
	}
	if len(shared) > 0 {
		t.Caption += " On both sides: " + strings.Join(shared, ", ") + "."
	}
}

// footnotes numbers the notes of one table, each text once.
type footnotes struct {
	texts   []string
	control bool
}

// verdict returns a row's outcome with the marks of its notes.
func (f *footnotes) verdict(r row) string {
	text := r.outcome()
	if r.Control {
		text += " (control)"
		f.control = true
	}
	notes := slices.Clone(results.Sentences(r.cell.Warnings))
	if r.AlignmentDependent {
		notes = append(notes, "Depends on alignment: the sign of this change varies with where the linker puts the code.")
	}
	if r.cell.Fresh {
		notes = append(notes, "A fresh shape, which played no part in choosing the gate.")
	}
	if r.Measured() && !r.HasInterval() {
		notes = append(notes, "Too few replicates for an interval: give the run a larger --budget.")
	}
	var marks []string
	for _, note := range distinct(notes) {
		if !slices.Contains(f.texts, note) {
			f.texts = append(f.texts, note)
		}
		marks = append(marks, strconv.Itoa(slices.Index(f.texts, note)+1))
	}
	if len(marks) > 0 {
		text += " [" + strings.Join(marks, ",") + "]"
	}
	return text
}

func (f *footnotes) lines() []string {
	var lines []string
	if f.control {
		lines = append(lines, "(control) Both variants run the same code, so any change is the error of the measurement.")
	}
	for i, text := range f.texts {
		lines = append(lines, fmt.Sprintf("[%d] %s", i+1, text))
	}
	return lines
}
