package report

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// writeCSV prints a table. Its numbers stay numbers, and its text is kept from
// being run as a formula by a spreadsheet.
func writeCSV(w io.Writer, t table) error {
	lines := [][]string{mapped(t.Columns, func(c column) string { return csvText(c.Header) })}
	for _, row := range t.Rows() {
		line := make([]string, len(row))
		for i, e := range row {
			line[i] = e.Text
			if _, err := strconv.ParseFloat(e.Text, 64); err != nil || !t.Columns[i].Numeric {
				line[i] = csvText(e.Text)
			}
		}
		lines = append(lines, line)
	}
	return csv.NewWriter(w).WriteAll(lines)
}

func csvText(text string) string {
	text = human.Text(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// exact returns a column of numbers in full.
func exact[R any](header string, rows []R, figure func(R) float64) column {
	return numbers(header, answer, rows, func(r R) string { return shapes.FormatNumber(figure(r)) })
}

// positive is [exact] for a figure that is 0 where it is unknown, and is left
// blank there.
func positive[R any](header string, rows []R, figure func(R) float64) column {
	c := exact(header, rows, figure)
	for i, r := range rows {
		if figure(r) <= 0 {
			c.Entries[i].Text = ""
		}
	}
	return c
}

// comparisonsCSV has a line for each comparison and each unpaired benchmark.
// The columns that every record has come first, at fixed places.
func comparisonsCSV(rec *results.Record) table {
	rows := rowsOf(rec)
	for _, u := range rec.Unpaired {
		rows = append(rows, row{results.Comparison{Name: u.Name, Package: u.Package, Verdict: "unpaired"},
			&results.Cell{Failure: u.Reason}, &results.Experiment{Package: u.Package}})
	}
	text := func(header string, of func(row) string) column { return words(header, key, rows, of) }
	flag := func(header string, of func(row) bool) column {
		return text(header, func(r row) string { return strconv.FormatBool(of(r)) })
	}
	columns := []column{
		text("package", func(r row) string { return r.experiment.Package }),
		text("experiment", func(r row) string { return r.experiment.Name }),
		text("name", func(r row) string { return r.Name }),
		text("baseline", func(r row) string { return r.Baseline }),
		text("variant", func(r row) string { return r.Variant }),
		positive("baseline_ns", rows, func(r row) float64 { return r.BaselineNS }),
		positive("variant_ns", rows, func(r row) float64 { return r.VariantNS }),
		positive("ratio", rows, func(r row) float64 { return r.Ratio }),
		positive("low", rows, func(r row) float64 { return r.Low }),
		positive("high", rows, func(r row) float64 { return r.High }),
		text("verdict", func(r row) string { return string(r.Verdict) }),
		flag("control", func(r row) bool { return r.Control }),
		flag("alignment_dependent", func(r row) bool { return r.AlignmentDependent }),
		flag("fresh", func(r row) bool { return r.cell.Fresh }),
		flag("partial", func(row) bool { return rec.Partial }),
		positive("gomaxprocs", rows, func(r row) float64 { return float64(r.cell.Procs) }),
		exact("replicates", rows, func(r row) float64 { return float64(len(r.cell.Replicates)) }),
		positive("bytes", rows, func(r row) float64 { return r.cell.Bytes }),
		positive("items", rows, func(r row) float64 { return r.cell.Items }),
		text("notes", func(r row) string {
			return human.Join(" ", r.cause(), strings.Join(results.Sentences(r.cell.Warnings), " "))
		}),
	}
	for _, q := range quantities(rows) {
		side := func(name string, of func(results.Metric) float64) column {
			return numbers(name+"_"+q.unit, answer, rows, func(r row) string {
				if pair, ok := q.of(r); ok {
					return shapes.FormatNumber(of(pair))
				}
				return ""
			})
		}
		columns = append(columns,
			side("baseline", func(p results.Metric) float64 { return p.Baseline }),
			side("variant", func(p results.Metric) float64 { return p.Variant }))
	}
	// The prefix keeps an axis called "ratio" apart from the column of that name.
	for _, axis := range axesOf(mapped(rows, func(r row) shapes.Cell { return r.cell.Params })) {
		columns = append(columns, numbers("axis_"+axis, key, rows, func(r row) string {
			p, _ := r.cell.Params.Lookup(axis)
			return p.Value
		}))
	}
	return table{Columns: columns}
}

func writeJSON[T *agreement | *results.SharedGate](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
