package report

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// addConclusions adds what each calibration and tuning recommends, and why.
func addConclusions(p page, rec *results.Record) {
	for _, c := range rec.Calibrations {
		p.heading("Gate for " + rec.Experiments[c.Experiment].Name)
		p.conclusion(recommendation(c))
		p.paragraph(human.Join(" ", plateau(c), c.Why))
		if t := gateTable(c); len(t.Columns) > 0 {
			p.table(t)
		}
		p.paragraph(confirmation(c))
	}
	for _, t := range rec.Tunings {
		p.heading("Tuning of " + t.Name + " in " + rec.Experiments[t.Experiment].Name)
		p.conclusion(bestValue(t))
		if len(t.Values) > 0 {
			p.table(tuningTable(t, filtered(rowsOf(rec), func(r row) bool { return r.cell.Experiment == t.Experiment })))
		}
	}
}

func gateSentence(special, common string, g shapes.Gate) string {
	return fmt.Sprintf("take %s when %s, and %s otherwise.", special, human.Rule(g), common)
}

func recommendation(c results.Calibration) string {
	if c.Recommended == nil {
		return fmt.Sprintf("No gate between %s and %s is recommended for %s from %s to %s.",
			c.Common, c.Special, c.Axis, human.Exact(c.Swept.Low), human.Exact(c.Swept.High))
	}
	return "On this CPU, " + gateSentence(c.Special, c.Common, c.Recommended.Gate)
}

func plateau(c results.Calibration) string {
	if c.Recommended == nil {
		return ""
	}
	text := "The gate was asked to keep " + c.Special + " ahead by a margin of " + human.Percent(c.Margin) + "."
	if c.Plateau.High > c.Plateau.Low {
		sentence := " Plateau: gates from %s are nearly as good."
		if c.Single != nil {
			sentence = " Plateau: single thresholds from %s are nearly as good as the best one."
		}
		text += fmt.Sprintf(sentence, human.Between(c.Plateau.Low, c.Plateau.High))
	}
	return text
}

// A candidate is one of a calibration's gates, with its loss on fresh shapes if
// that was measured.
type candidate struct {
	name string
	*results.Score
	fresh *results.Loss
}

func candidates(c results.Calibration) []candidate {
	var fresh results.Confirmation
	var recommendedFresh *results.Loss
	if c.Confirmation != nil && c.Confirmation.Shapes > 0 {
		fresh = *c.Confirmation
		recommendedFresh = &fresh.Recommended
	}
	all := []candidate{
		{"recommended", c.Recommended, recommendedFresh},
		{"stepped", c.Stepped, fresh.Stepped},
		{"single", c.Single, fresh.Single},
		{"current", c.Current, fresh.Current},
	}
	return filtered(all, func(g candidate) bool { return g.Score != nil })
}

// lossColumns returns the worst and the mean loss, blank where loss gives nil.
func lossColumns[R any](header string, rows []R, loss func(R) *results.Loss) []column {
	part := func(name string, of func(*results.Loss) float64) column {
		return numbers(fmt.Sprintf(header, name), answer, rows, func(r R) string {
			if l := loss(r); l != nil {
				return human.Percent(of(l))
			}
			return ""
		})
	}
	return []column{
		part("worst", func(l *results.Loss) float64 { return l.Worst }),
		part("mean", func(l *results.Loss) float64 { return l.Mean }),
	}
}

const lossNote = "Loss is the time lost against always taking the faster path."

func gateTable(c results.Calibration) table {
	gates := candidates(c)
	t := table{Notes: []string{lossNote, "Margin is the least lead of " + c.Special + " at the gate, and negative past a crossing."}}
	t.add(
		words("gate", key, gates, func(g candidate) string { return g.name }),
		numbers("margin", answer, gates, func(g candidate) string { return human.Percent(g.Margin) }))
	t.add(lossColumns("%s loss", gates, func(g candidate) *results.Loss { return &g.Loss })...)
	t.add(lossColumns("fresh %s", gates, func(g candidate) *results.Loss { return g.fresh })...)
	rule := words(c.Special+" when", extra, gates, func(g candidate) string { return human.Rule(g.Gate) })
	rule.Prose = true
	t.add(rule)
	return t
}

func confirmation(c results.Calibration) string {
	f := c.Confirmation
	switch {
	case c.Recommended == nil:
		return ""
	case f == nil || f.Shapes == 0:
		return "The gate was not confirmed on fresh shapes."
	}
	count := "none"
	if f.Regressions > 0 {
		count = strconv.Itoa(f.Regressions)
	}
	return fmt.Sprintf("Of %s that played no part in choosing the gate, %s showed the gated code more than %s slower than %s.",
		human.Plural(f.Shapes, "fresh shape"), count, human.Percent(f.Tolerance), c.Common)
}

func bestValue(t results.Tuning) string {
	text := fmt.Sprintf("On this CPU, the best %s is %d; the current value is %d.", t.Name, t.Best, t.Current)
	if t.Plateau.High > t.Plateau.Low {
		text += " Plateau: values from " + human.Between(t.Plateau.Low, t.Plateau.High) + " are nearly as good."
	}
	return text
}

func tuningTable(tuning results.Tuning, rows []row) table {
	t := table{Caption: "Time lost against the best value for each shape, over " + shapeCount(rows)}
	procs := distinct(mapped(procsColumn(mapped(rows, func(r row) place { return r.place })).Entries, func(e entry) string { return "GOMAXPROCS=" + e.Text }))
	t.Caption = human.Join("; ", t.Caption, human.Join(", ", procs...)) + "."
	t.add(numbers(cmp.Or(tuning.Name, "value"), key, tuning.Values, func(v results.TunedValue) string { return strconv.Itoa(v.Value) }))
	t.add(lossColumns("%s loss", tuning.Values, func(v results.TunedValue) *results.Loss { return &v.Loss })...)
	t.add(words("note", answer, tuning.Values, func(v results.TunedValue) string {
		var rank, current string
		x := float64(v.Value)
		if v.Value == tuning.Best {
			rank = "best"
		} else if tuning.Plateau.Low <= x && x <= tuning.Plateau.High {
			rank = "plateau"
		}
		if v.Value == tuning.Current {
			current = "current"
		}
		return human.Join(", ", rank, current)
	}))
	return t
}
