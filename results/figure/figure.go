// Package figure describes the pictures that go with a report. Package plots makes
// them and package report shows them, and so neither needs the other.
package figure

import "io"

// A Figure is one picture. It is drawn only when it is written.
type Figure struct {
	// Name is unique in its set, and safe as a file's name and in a URL.
	Name string
	// Title is what the figure shows, as plain text.
	Title string

	WriteSVG, WritePNG func(io.Writer) error
}

// A Set is the figures of one record.
type Set struct {
	Figures []Figure
	// Omitted counts the experiments whose figures did not fit in the set.
	Omitted int
}
