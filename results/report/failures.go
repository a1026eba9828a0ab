package report

import (
	"fmt"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// Bounds on what failures add to a report. The record keeps everything.
const (
	mostCauses      = 20
	mostOutputLines = 30
	mostLineLength  = 400
)

// addFailures lists each cause once, with the output of its first cell.
func addFailures(p page, rows []row) {
	byCause := human.Grouped(filtered(rows, row.failed), row.cause)
	if len(byCause) == 0 {
		return
	}
	p.heading("Failures")
	for _, same := range byCause[:min(len(byCause), mostCauses)] {
		first := same[0]
		who := first.Name
		if others := len(human.Grouped(same, func(r row) int { return r.Cell })) - 1; others > 0 {
			who += " and " + human.Plural(others, "other cell")
		}
		p.paragraph(human.Join(": ", who+" failed", human.Clip(first.cause(), mostLineLength)))
		if _, output, _ := strings.Cut(strings.TrimRight(first.cell.Failure, "\r\n"), "\n"); output != "" {
			p.code(excerpt(output))
		}
	}
	if more := len(byCause) - mostCauses; more > 0 {
		p.paragraph("--format json has " + human.Plural(more, "more cause") + ".")
	}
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
