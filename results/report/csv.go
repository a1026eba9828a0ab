package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/abbench/abbench/internal/human"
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

// optional returns a column of numbers in full, blank where figure reports none.
func optional[R any](header string, rows []R, figure func(R) (float64, bool)) column {
	return numbers(header, answer, rows, func(r R) string {
		if x, ok := figure(r); ok {
			return shapes.FormatNumber(x)
		}
		return ""
	})
}

// exact is [optional] for a figure that every row has.
func exact[R any](header string, rows []R, figure func(R) float64) column {
	return optional(header, rows, func(r R) (float64, bool) { return figure(r), true })
}

// positive is [optional] for a figure that is 0 where it is unknown.
func positive[R any](header string, rows []R, figure func(R) float64) column {
	return optional(header, rows, func(r R) (float64, bool) { return figure(r), figure(r) > 0 })
}
