package report

import (
	"io"
	"slices"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/figure"
)

// A page is the back end of one format for people. Every string that it takes
// is plain text, which it must keep from being read as anything else.
type page interface {
	heading(text string)
	warning(text string)
	// conclusion is a paragraph that stands out.
	conclusion(text string)
	paragraph(text string)
	list(items []string)
	// code shows lines as they are, unwrapped.
	code(lines []string)
	table(t table)
	figure(f figure.Figure)
	// writeTo prints the page, or returns the first error in making it.
	writeTo(w io.Writer) error
}

// newPage returns the page for "text" or "markdown".
func newPage(format string, opts Options) page {
	if format == "markdown" {
		return &markdownPage{}
	}
	return &textPage{color: opts.Color}
}

// A table is held by columns, because whole columns are what gets dropped,
// moved to the caption or folded to fit a terminal.
type table struct {
	Caption string
	Columns []column
	Notes   []string
	// Folded, if set, names a table that is only evidence for a conclusion, and
	// keeps it out of the way.
	Folded string
}

// A role is what a column is for.
type role int

const (
	key    role = iota // tells the rows apart
	answer             // what the table is about
	extra              // may move to a second table where space is short
)

type column struct {
	Header  string
	Role    role
	Numeric bool // aligned to the right
	Pinned  bool // kept in view while a narrow screen scrolls the rest
	Prose   bool // wraps, rather than widen the table
	Entries []entry
}

type entry struct {
	Text string
	// Verdict, if set, colours the text.
	Verdict results.Verdict
}

// words returns a column with one entry for each row.
func words[R any](header string, r role, rows []R, text func(R) string) column {
	c := column{Header: header, Role: r, Entries: make([]entry, len(rows))}
	for i, row := range rows {
		c.Entries[i].Text = text(row)
	}
	return c
}

// numbers is [words] for a column that is aligned to the right.
func numbers[R any](header string, r role, rows []R, text func(R) string) column {
	c := words(header, r, rows, text)
	c.Numeric = true
	return c
}

// constant returns the text that all of a column's entries share, if they do.
func (c column) constant() (string, bool) {
	if len(c.Entries) == 0 {
		return "", true
	}
	first := c.Entries[0].Text
	return first, !slices.ContainsFunc(c.Entries, func(e entry) bool { return e.Text != first })
}

// add appends those of the columns that have something in them.
func (t *table) add(columns ...column) {
	for _, c := range columns {
		if text, constant := c.constant(); !constant || text != "" {
			t.Columns = append(t.Columns, c)
		}
	}
}

// addVarying appends the columns that vary, and returns what the others hold as
// "header=text".
func (t *table) addVarying(columns ...column) (constants []string) {
	for _, c := range columns {
		if text, constant := c.constant(); !constant {
			t.add(c)
		} else if text != "" {
			constants = append(constants, c.Header+"="+text)
		}
	}
	return constants
}

// Rows returns the table's entries by rows.
func (t table) Rows() [][]entry {
	if len(t.Columns) == 0 {
		return nil
	}
	rows := make([][]entry, len(t.Columns[0].Entries))
	for i := range rows {
		for _, c := range t.Columns {
			rows[i] = append(rows[i], c.Entries[i])
		}
	}
	return rows
}

// mapped applies f to each of items.
func mapped[From, To any](items []From, f func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// filtered returns the items that keep accepts, and leaves items as it was.
func filtered[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// distinct drops repeats, and keeps the order of first appearance.
func distinct(items []string) []string {
	return mapped(human.Grouped(items, func(s string) string { return s }), func(same []string) string { return same[0] })
}
