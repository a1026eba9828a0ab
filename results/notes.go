package results

import "slices"

// A storedRecord is a record as its file has it. Format 1 promises "notes", plain
// sentences on the record and on each cell. They are written from the conclusion and
// the warnings, and read only from an older file, which has nothing else.
type storedRecord struct {
	Record
	Notes []string     `json:"notes,omitempty"`
	Cells []storedCell `json:"cells"`
}

type storedCell struct {
	Cell
	Notes []string `json:"notes,omitempty"`
}

// OldNote is the code of a warning that an older record holds only as a sentence.
const OldNote WarningCode = "note"

func toStored(r Record) storedRecord {
	stored := storedRecord{Record: r, Notes: Sentences(r.Warnings), Cells: []storedCell{}}
	if r.Conclusion != "" {
		stored.Notes = slices.Insert(stored.Notes, 0, r.Conclusion)
	}
	for _, c := range r.Cells {
		stored.Cells = append(stored.Cells, storedCell{Cell: c, Notes: Sentences(c.Warnings)})
	}
	return stored
}

func fromStored(stored storedRecord) Record {
	r := stored.Record
	if r.Conclusion == "" && len(r.Warnings) == 0 {
		notes := stored.Notes
		if r.Kind == KindSelftest && len(notes) > 0 {
			r.Conclusion = notes[0]
			notes = notes[1:]
		}
		r.Warnings = asWarnings(notes)
	}
	for _, c := range stored.Cells {
		if len(c.Warnings) == 0 {
			c.Warnings = asWarnings(c.Notes)
		}
		r.Cells = append(r.Cells, c.Cell)
	}
	return r
}

// Sentences returns the text of each warning.
func Sentences(warnings []Warning) []string {
	var sentences []string
	for _, w := range warnings {
		sentences = append(sentences, w.Text)
	}
	return sentences
}

func asWarnings(notes []string) []Warning {
	var warnings []Warning
	for _, text := range notes {
		warnings = append(warnings, Warning{Code: OldNote, Text: text})
	}
	return warnings
}
