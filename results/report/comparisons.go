package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

// mostRows bounds a table for people. CSV and JSON have no bound.
const mostRows = 500

// addTables adds a section for each experiment, then what could not be measured.
func addTables(p page, rec *results.Record) {
	rows := rowsOf(rec)
	if len(rows)+len(rec.Measurements) == 0 {
		p.paragraph("Nothing was compared.")
	}
	series := analysis.SeriesOf(*rec)
	for _, rows := range human.Grouped(rows, row.section) {
		if !human.Tuned(rec, rows[0].cell.Experiment) {
			addSection(p, rec, rows, series)
		}
	}
	for _, rows := range human.Grouped(singlesOf(rec), single.section) {
		p.heading(rows[0].section().title())
		p.table(singleTable(rows))
	}
	addFailures(p, rec)
	addUnpaired(p, rec.Unpaired)
}

func addSection(p page, rec *results.Record, rows []row, series []analysis.Series) {
	first := rows[0]
	p.heading(first.section().title())
	if c := human.CalibrationOf(rec, first.cell.Experiment); c != nil && !first.experiment.GoBenchmark {
		sweeps := human.BySweep(rows, c.Axis, func(r row) results.Cell { return *r.cell })
		t := comparisonTable(rec, slices.Concat(sweeps...))
		t.Folded = "The times of all " + shapeCount(rows)
		addCrossings(p, rec, series, first.section())
		p.table(t)
		return
	}
	p.table(comparisonTable(rec, rows))
	if t, ok := metricTable(rec, rows); ok {
		p.table(t)
	}
	addCrossings(p, rec, series, first.section())
}

// shapeCount counts a shape once, however many variants it has rows for.
func shapeCount(rows []row) string { return human.Plural(len(byCell(rows)), "shape") }

func byCell(rows []row) [][]row { return human.Grouped(rows, func(r row) int { return r.Cell }) }

// variantNoun is what a record's variants are to its reader.
func variantNoun(rec *results.Record) string {
	if len(rec.Sides) > 1 {
		return "side"
	}
	return "variant"
}

// A line of a table of comparisons is a row, or the baseline of the rows that follow.
type line struct {
	row
	baseline bool
}

// name is the variant that the line is about.
func (l line) name() string {
	if l.baseline {
		return l.Baseline
	}
	return l.Variant
}

func (l line) ns() float64 {
	if l.baseline {
		return l.BaselineNS
	}
	return l.VariantNS
}

// ofVariant leaves a column blank on the baselines' lines.
func ofVariant(text func(row) string) func(line) string {
	return func(l line) string {
		if l.baseline {
			return ""
		}
		return text(l.row)
	}
}

// comparisonTable has a line for each cell where all rows compare the same two variants.
// More would not fit side by side, so then it stacks them, with a line for each.
func comparisonTable(rec *results.Record, all []row) table {
	rows := human.TopCells(all, mostRows, func(r row) results.Comparison { return r.Comparison })
	stacked := slices.ContainsFunc(rows, func(r row) bool { return r.Baseline != rows[0].Baseline || r.Variant != rows[0].Variant })
	var lines []line
	for _, cell := range byCell(rows) {
		if stacked {
			lines = append(lines, line{row: cell[0], baseline: true})
		}
		lines = append(lines, mapped(cell, func(r row) line { return line{row: r} })...)
	}

	var t table
	constants := t.addKeys(mapped(lines, func(l line) place { return l.place }))
	var ratePrefix string
	if stacked {
		t.addStackedTimes(lines, variantNoun(rec))
	} else {
		t.addPairedTimes(lines)
		ratePrefix = rows[0].Variant
	}
	t.Caption = human.Join("; ", t.Caption, strings.Join(constants, ", ")) + "."
	t.addVerdicts(lines)
	t.add(rateColumns(ratePrefix, lines, func(l line) (place, float64) { return l.place, l.ns() })...)
	t.addMetrics(lines, stacked)
	if len(rows) < len(all) {
		t.Notes = append(t.Notes, fmt.Sprintf("Showing %d of %s: failed and slower ones first, then the largest changes. "+
			"--format csv has them all.", len(rows), human.Plural(len(all), "row")))
	}
	return t
}

func (t *table) addPairedTimes(lines []line) {
	baseline, variant := cmp.Or(lines[0].Baseline, "baseline"), cmp.Or(lines[0].Variant, "variant")
	t.Caption = baseline + " → " + variant
	t.add(
		numbers(baseline, answer, lines, func(l line) string { return timeText(l.BaselineNS) }),
		numbers(variant, answer, lines, func(l line) string { return timeText(l.VariantNS) }))
}

// addStackedTimes follows the key columns, and leaves those only on a cell's first line.
func (t *table) addStackedTimes(lines []line, noun string) {
	for _, c := range t.Columns {
		for i, l := range lines {
			if !l.baseline {
				c.Entries[i].Text = ""
			}
		}
	}
	for _, l := range lines {
		t.GroupStarts = append(t.GroupStarts, l.baseline)
	}
	baselines := distinct(mapped(lines, func(l line) string { return l.Baseline }))
	t.Caption = strings.Join(baselines, " or ") + " → each " + noun
	t.add(
		words(noun, key, lines, line.name),
		numbers("time", answer, lines, func(l line) string { return timeText(l.ns()) }))
}

// addVerdicts adds the change in time, its interval and its verdict, with their notes.
func (t *table) addVerdicts(lines []line) {
	notes := footnotesOf(lines, line.notes)
	change := numbers("change", answer, lines, ofVariant(row.change))
	change.Pinned = true
	verdict := words("verdict", answer, lines, ofVariant(func(r row) string {
		var control string
		if r.Control {
			control = "(control)"
		}
		return human.Join(" ", r.outcome(), control, notes.marks(r.notes()))
	}))
	for i, l := range lines {
		change.Entries[i].Verdict = l.Verdict
		verdict.Entries[i].Verdict = l.Verdict
	}
	t.add(change, numbers("95% interval", answer, lines, ofVariant(row.interval)), verdict)
	if slices.ContainsFunc(lines, func(l line) bool { return l.Control }) {
		t.Notes = append(t.Notes, controlNote)
	}
	t.Notes = append(t.Notes, notes.lines()...)
}

// rateColumns returns the bytes and items a second that follow from each line's time.
func rateColumns[L any](prefix string, lines []L, timeOf func(L) (place, float64)) []column {
	rate := func(header string, spell func(float64) string, amount func(place) float64) column {
		return numbers(human.Join(" ", prefix, header), extra, lines, func(l L) string {
			p, ns := timeOf(l)
			if amount(p) <= 0 || ns <= 0 {
				return ""
			}
			return spell(amount(p) / ns * 1e9)
		})
	}
	return []column{
		rate("rate", human.ByteRate, place.bytesForRate),
		rate("items/s", human.Rate, func(p place) float64 { return p.cell.Items }),
	}
}

// bytesForRate returns the bytes of an operation from which a rate may be worked out,
// or 0. A Go benchmark reports its own MB/s and may suppress it, except in an older
// record, whose cells have no method.
func (p place) bytesForRate() float64 {
	if p.experiment.GoBenchmark && p.cell.Method != "" {
		return 0
	}
	return p.cell.Bytes
}
