package report

import (
	"io"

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
