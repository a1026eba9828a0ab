package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/abbench/abbench/results"
)

// The notes that a report adds to a cell's own warnings.
const (
	controlNote    = "(control) Both variants run the same code, so any change is the error of the measurement."
	alignmentNote  = "Depends on alignment: the sign of this change varies with where the linker puts the code."
	freshNote      = "A fresh shape, which played no part in choosing the gate."
	noIntervalNote = "Too few replicates for an interval: give the run a larger --budget."
	untimedNote    = "The benchmark suppresses ns/op, so it has only its other metrics."
)

// cellNotes returns what a reader of any of a cell's rows needs to know.
func cellNotes(cell *results.Cell) []string {
	notes := results.Sentences(cell.Warnings)
	if cell.NoTime {
		notes = append(notes, untimedNote)
	}
	if cell.Fresh {
		notes = append(notes, freshNote)
	}
	return notes
}

func (r row) notes() []string {
	notes := cellNotes(r.cell)
	if r.AlignmentDependent {
		notes = append(notes, alignmentNote)
	}
	if r.Measured() && !r.HasInterval() {
		notes = append(notes, noIntervalNote)
	}
	return notes
}

// footnotes are the notes of one table, each text once, numbered from 1.
type footnotes []string

func footnotesOf[R any](rows []R, notes func(R) []string) footnotes {
	return distinct(slices.Concat(mapped(rows, notes)...))
}

// marks returns the numbers of some of the notes: "[1,3]".
func (f footnotes) marks(notes []string) string {
	if len(notes) == 0 {
		return ""
	}
	numbers := mapped(distinct(notes), func(note string) string { return strconv.Itoa(slices.Index(f, note) + 1) })
	return "[" + strings.Join(numbers, ",") + "]"
}

func (f footnotes) lines() []string {
	var lines []string
	for i, text := range f {
		lines = append(lines, fmt.Sprintf("[%d] %s", i+1, text))
	}
	return lines
}
