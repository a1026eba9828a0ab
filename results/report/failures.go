package report

import (
	"fmt"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// Bounds on what failures add to a report. The record keeps everything.
const (
	mostFailures    = 20  // distinct failures shown with their output
	mostNamedCells  = 3   // cells named for one failure
	mostOutputLines = 30  // lines of one failure's output
	mostLineLength  = 400 // characters in one of them
)

// output is what follows the cause of a failure.
func (p place) output() string {
	_, output, _ := strings.Cut(strings.TrimRight(p.cell.Failure, "\r\n"), "\n")
	return output
}

// A fault identifies the cells that failed in the same way.
type fault struct {
	section section
	text    string
	// experiment is set only for a failure with no output.
	experiment *results.Experiment
}

// fault takes all of a failure's text into account, because its first line, such as
// "exit status 1", is often that of unrelated failures too. With no more than that line
// to go by, only the cells of one benchmark or experiment are taken to share a fault.
func (p place) fault() fault {
	f := fault{section: p.section(), text: results.Fault(p.cell.Failure)}
	if p.output() == "" {
		f.experiment = p.experiment
	}
	return f
}

// addFailures shows each distinct failure once, with the output of its first cell.
func addFailures(p page, rec *results.Record) {
	groups := human.Grouped(filtered(placesOf(rec), place.failed), place.fault)
	if len(groups) == 0 {
		return
	}
	p.heading("Failures")
	for _, same := range groups[:min(len(groups), mostFailures)] {
		p.paragraph(human.Join(": ", cellNames(same)+" failed", human.Clip(same[0].cause(), mostLineLength)))
		if output := same[0].output(); output != "" {
			p.code(excerpt(output))
		}
	}
	if more := len(groups) - mostFailures; more > 0 {
		p.paragraph("--format json has " + human.Plural(more, "more failure") + ".")
	}
}

func cellNames(places []place) string {
	names := mapped(places, func(p place) string { return p.withProcs(p.cell.Name) })
	if len(names) > mostNamedCells {
		const named = mostNamedCells - 1
		names = append(names[:named], human.Plural(len(names)-named, "other cell"))
	}
	return human.List(names)
}

// excerpt keeps both ends of long output: a panic is explained at its start, and
// a flood at its end.
func excerpt(output string) []string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(output), "\n")
	if cut := len(lines) - mostOutputLines; cut > 1 {
		const half = mostOutputLines / 2
		lines[half] = fmt.Sprintf("… %d lines left out …", cut)
		lines = append(lines[:half+1], lines[half+cut:]...)
	}
	return mapped(lines, func(line string) string { return human.Clip(line, mostLineLength) })
}

func addUnpaired(p page, unpaired []results.Unpaired) {
	if len(unpaired) == 0 {
		return
	}
	p.heading("Not compared")
	for _, same := range human.Grouped(unpaired, func(u results.Unpaired) string { return u.Package }) {
		p.paragraph(section{pkg: same[0].Package}.title() + ":")
		p.list(mapped(same, func(u results.Unpaired) string { return u.Name + ": " + human.Clip(u.Reason, mostLineLength) }))
	}
}
