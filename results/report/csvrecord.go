package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// A csvLine is a comparison. A measurement or an unpaired benchmark fills in the part of
// one that it has.
type csvLine struct {
	row
	alone results.Measurement
}

func csvLines(rec *results.Record) []csvLine {
	lines := mapped(rowsOf(rec), func(r row) csvLine { return csvLine{row: r} })
	for _, s := range singlesOf(rec) {
		c := results.Comparison{Name: s.Name, Variant: s.cell.Variants[0], VariantNS: s.NS, Verdict: results.Verdict(s.outcome())}
		lines = append(lines, csvLine{row{c, s.place}, s.Measurement})
	}
	for _, u := range rec.Unpaired {
		nowhere := place{cell: &results.Cell{Failure: human.Text(u.Reason)}, experiment: &results.Experiment{Package: u.Package}}
		lines = append(lines, csvLine{row: row{results.Comparison{Name: u.Name, Verdict: unpaired}, nowhere}})
	}
	return lines
}

// recordCSV has a line for each comparison, measurement and unpaired benchmark.
// The columns that every record has come first, at fixed places.
func recordCSV(rec *results.Record) table {
	lines := csvLines(rec)
	text := func(header string, of func(csvLine) string) column { return words(header, key, lines, of) }
	flag := func(header string, of func(csvLine) bool) column {
		return text(header, func(l csvLine) string { return strconv.FormatBool(of(l)) })
	}
	columns := []column{
		text("package", func(l csvLine) string { return l.experiment.Package }),
		text("experiment", func(l csvLine) string { return l.experiment.Name }),
		text("name", func(l csvLine) string { return l.Name }),
		text("baseline", func(l csvLine) string { return l.Baseline }),
		text("variant", func(l csvLine) string { return l.Variant }),
		positive("baseline_ns", lines, func(l csvLine) float64 { return l.BaselineNS }),
		positive("variant_ns", lines, func(l csvLine) float64 { return l.VariantNS }),
		positive("ratio", lines, func(l csvLine) float64 { return l.Ratio }),
		positive("low", lines, func(l csvLine) float64 { return l.Low }),
		positive("high", lines, func(l csvLine) float64 { return l.High }),
		text("verdict", func(l csvLine) string { return string(l.Verdict) }),
		flag("control", func(l csvLine) bool { return l.Control }),
		flag("alignment_dependent", func(l csvLine) bool { return l.AlignmentDependent }),
		flag("fresh", func(l csvLine) bool { return l.cell.Fresh }),
		flag("partial", func(csvLine) bool { return rec.Partial }),
		positive("gomaxprocs", lines, func(l csvLine) float64 { return float64(l.cell.Procs) }),
		exact("replicates", lines, func(l csvLine) float64 { return float64(len(l.cell.Replicates)) }),
		positive("bytes", lines, func(l csvLine) float64 { return l.cell.Bytes }),
		positive("items", lines, func(l csvLine) float64 { return l.cell.Items }),
		text("notes", func(l csvLine) string {
			return human.Join(" ", l.cause(), strings.Join(results.Sentences(l.cell.Warnings), " "))
		}),
	}
	units := unitsNamed(slices.Concat(mapped(lines, func(l csvLine) []string {
		return slices.AppendSeq(reportedNames(l.row), maps.Keys(l.alone.Metrics))
	})...))
	// Peak memory, the last unit, follows the axes so that no older column moves.
	for _, u := range units[:len(units)-1] {
		columns = append(columns, valueColumns(u, lines)...)
	}
	// The prefix keeps an axis called "ratio" apart from the column of that name.
	for _, axis := range axesOf(mapped(lines, func(l csvLine) shapes.Cell { return l.cell.Params })) {
		columns = append(columns, numbers("axis_"+axis, key, lines, func(l csvLine) string {
			p, _ := l.cell.Params.Lookup(axis)
			return p.Value
		}))
	}
	columns = append(columns, valueColumns(peakUnit, lines)...)
	if len(rec.Comparisons) > 0 {
		columns = append(columns, slices.Concat(mapped(units, func(u unit) []column { return verdictColumns(u, lines) })...)...)
	}
	if len(rec.Measurements) > 0 {
		columns = append(columns,
			positive("low_ns", lines, func(l csvLine) float64 { return l.alone.Low }),
			positive("high_ns", lines, func(l csvLine) float64 { return l.alone.High }))
		for _, u := range units {
			columns = append(columns, rangeColumns("", u, lines, func(l csvLine) *results.Range { return l.alone.Metrics[u.name].Interval })...)
		}
	}
	return table{Columns: columns}
}

func valueColumns(u unit, lines []csvLine) []column {
	return []column{
		optional("baseline_"+u.name, lines, func(l csvLine) (float64, bool) {
			m := u.of(l.Comparison)
			return m.Baseline, m.Verdict != "" && m.Verdict != results.Added
		}),
		optional("variant_"+u.name, lines, func(l csvLine) (float64, bool) {
			if level, ok := l.alone.Metrics[u.name]; ok {
				return level.Value, true
			}
			m := u.of(l.Comparison)
			return m.Variant, m.Verdict != "" && m.Verdict != results.Removed
		}),
	}
}

func verdictColumns(u unit, lines []csvLine) []column {
	return append(
		rangeColumns("difference_", u, lines, func(l csvLine) *results.Range { return u.of(l.Comparison).Difference }),
		words("verdict_"+u.name, answer, lines, func(l csvLine) string { return string(u.of(l.Comparison).Verdict) }))
}

// rangeColumns returns both ends of an interval, blank where it is nil.
func rangeColumns(prefix string, u unit, lines []csvLine, interval func(csvLine) *results.Range) []column {
	end := func(name string, of func(*results.Range) float64) column {
		return optional(prefix+name+"_"+u.name, lines, func(l csvLine) (float64, bool) {
			if r := interval(l); r != nil {
				return of(r), true
			}
			return 0, false
		})
	}
	return []column{
		end("low", func(r *results.Range) float64 { return r.Low }),
		end("high", func(r *results.Range) float64 { return r.High }),
	}
}
