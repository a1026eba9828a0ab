package report

import (
	"slices"

	"github.com/abbench/abbench/results"
)

// A table is held by columns, because whole columns are what gets dropped,
// moved to the caption or folded to fit a terminal.
type table struct {
	Caption string
	Columns []column
	Notes   []string
	// GroupStarts, if the rows come in groups, marks the first row of each.
	GroupStarts []bool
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
		text, constant := c.constant()
		if !constant {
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

// Continues reports whether the row at i belongs to the same group as the next.
func (t table) Continues(i int) bool { return i+1 < len(t.GroupStarts) && !t.GroupStarts[i+1] }
