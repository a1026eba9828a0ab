package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// WriteSharedGate prints one gate for several machines, and what each loses by
// sharing it, as text, markdown, json, csv or go.
func WriteSharedGate(w io.Writer, g *results.SharedGate, format string, opts Options) error {
	switch format {
	case "text", "markdown":
		p := newPage(format, opts)
		p.heading("Gate for " + human.Plural(len(g.Machines), "machine"))
		p.conclusion("On all of them, " + gateSentence(g.Special, g.Common, g.Gate))
		p.paragraph(sharedLoss(g))
		if len(g.Machines) > 0 {
			p.table(sharingTable(g))
		}
		return p.writeTo(w)
	case "json":
		return writeJSON(w, g)
	case "csv":
		return writeCSV(w, sharingCSV(g))
	case "go":
		var src goSource
		name := src.gateName(g.Gate, "shared")
		src.comment(append([]string{name + " says to " + gateSentence(g.Special, g.Common, g.Gate), sharedLoss(g) + " " + lossNote},
			mapped(g.Machines, func(m machineCost) string {
				return fmt.Sprintf("On %s, %s, it has a margin of %s and loses %s. That machine's own gate, %s, loses %s.",
					human.Machine(m.Machine), m.Go, human.Percent(m.Shared.Margin), losses(m.Shared.Loss), human.Exact(m.Own.Gate.At), losses(m.Own.Loss))
			})...)...)
		src.gate(name, g.Gate, gateStyle{g.GoType, g.Integer})
		return src.writeTo(w)
	}
	return unsupported("a shared gate", format, "text", "markdown", "json", "csv", "go")
}

func unsupported(what, format string, formats ...string) error {
	return fmt.Errorf("%s cannot be written as %q: use one of %s", what, format, strings.Join(formats, ", "))
}

type machineCost = results.MachineCost

func sharedLoss(g *results.SharedGate) string {
	return fmt.Sprintf("This gate has the smallest worst loss over %s: it loses %s.", human.Plural(len(g.Machines), "machine"), losses(g.Loss))
}

func sharingTable(g *results.SharedGate) table {
	t := table{Notes: []string{lossNote, "A machine's own gate has the smallest worst loss on that machine alone. " +
		"The cost of sharing is the rise in worst loss, in points."}}
	t.add(
		words("machine", key, g.Machines, func(m machineCost) string { return human.Machine(m.Machine) }),
		words("Go", key, g.Machines, func(m machineCost) string { return m.Go }))
	t.add(lossColumns("%s loss", g.Machines, func(m machineCost) *results.Loss { return &m.Shared.Loss })...)
	t.add(
		numbers("margin", answer, g.Machines, func(m machineCost) string { return human.Percent(m.Shared.Margin) }),
		numbers("own gate", extra, g.Machines, func(m machineCost) string { return human.Exact(m.Own.Gate.At) }),
		numbers("own worst", extra, g.Machines, func(m machineCost) string { return human.Percent(m.Own.Loss.Worst) }),
		numbers("cost of sharing", extra, g.Machines, func(m machineCost) string { return human.Points(m.Shared.Loss.Worst - m.Own.Loss.Worst) }))
	return t
}

func sharingCSV(g *results.SharedGate) table {
	columns := []column{
		words("cpu", key, g.Machines, func(m machineCost) string { return m.Machine.CPU }),
		words("os", key, g.Machines, func(m machineCost) string { return m.Machine.OS }),
		words("arch", key, g.Machines, func(m machineCost) string { return m.Machine.Arch }),
		words("go", key, g.Machines, func(m machineCost) string { return m.Go }),
	}
	add := func(prefix string, scores []results.Score) {
		columns = append(columns,
			exact(prefix+"_gate", scores, func(s results.Score) float64 { return s.Gate.At }),
			exact(prefix+"_worst_loss", scores, func(s results.Score) float64 { return s.Loss.Worst }),
			exact(prefix+"_mean_loss", scores, func(s results.Score) float64 { return s.Loss.Mean }),
			exact(prefix+"_margin", scores, func(s results.Score) float64 { return s.Margin }))
	}
	add("shared", mapped(g.Machines, func(m machineCost) results.Score { return m.Shared }))
	add("own", mapped(g.Machines, func(m machineCost) results.Score { return m.Own }))
	return table{Columns: columns}
}
