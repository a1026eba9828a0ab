package report

import (
	"fmt"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

// mostCrossings bounds the table of crossings.
const mostCrossings = 100

// A crossing is one line of the table of crossings. A series that never crosses
// has one line, with a nil Crossover.
type crossing struct {
	*results.Crossover
	series     analysis.Series
	experiment *results.Experiment
	// nth counts from 1 along a series that crosses more than once.
	nth, of int
}

// addCrossings tabulates where a section's series cross. Those that do not are
// listed too if finding a crossing is the experiment's purpose, and otherwise
// share one sentence.
func addCrossings(p page, rec *results.Record, all []analysis.Series, in section) {
	var found []crossing
	var uncrossed []analysis.Series
	for _, s := range all {
		e := &rec.Experiments[s.Experiment]
		if sectionOf(e) != in {
			continue
		}
		crossovers := s.Crossovers(*rec)
		for i := range crossovers {
			found = append(found, crossing{&crossovers[i], s, e, i + 1, len(crossovers)})
		}
		switch {
		case len(crossovers) > 0:
		case e.Along != "" || e.Gate != nil && e.Gate.Axis == s.Axis || human.CalibrationOf(rec, s.Experiment) != nil:
			found = append(found, crossing{series: s, experiment: e})
		case len(s.Points) > 2:
			uncrossed = append(uncrossed, s)
		}
	}
	if len(found) > 0 {
		p.table(crossingTable(found, variantNoun(rec)))
	}
	if n := len(uncrossed); n > 0 {
		which := "series"
		if len(found) > 0 {
			which = "other series"
		}
		axes := distinct(mapped(uncrossed, func(s analysis.Series) string { return s.Axis }))
		p.paragraph(fmt.Sprintf("Along %s: %s (%d %s).", strings.Join(axes, ", "), human.NoCrossing(uncrossed...), n, which))
	}
}

func crossingTable(all []crossing, noun string) table {
	var t table
	lines := all[:min(len(all), mostCrossings)]
	var constants []string
	if lines[0].experiment.GoBenchmark {
		t.add(words("benchmark", key, lines, func(c crossing) string {
			return human.Join(" at ", c.experiment.Name, human.Setting(c.series.Label))
		}))
	} else {
		constants = t.addVarying(axisColumns(mapped(lines, func(c crossing) shapes.Cell { return c.series.Label }), lines[0].experiment.Gate)...)
	}
	t.addVarying(words(noun, key, lines, func(c crossing) string { return c.series.Variant }))
	along := words("along", key, lines, func(c crossing) string { return human.Axis(c.series.Axis, c.experiment.Gate) })
	t.Caption = "Crossings"
	if axis, constant := along.constant(); constant {
		t.Caption += " along " + axis
	} else {
		t.add(along)
	}
	t.Caption = human.Join("; ", t.Caption, strings.Join(constants, ", ")) + "."
	at := numbers("crossing", answer, lines, func(c crossing) string {
		if c.Crossover == nil {
			return "none"
		}
		return human.Approx(c.At)
	})
	at.Pinned = true
	t.add(at,
		numbers("95% interval", answer, lines, func(c crossing) string {
			if c.Crossover == nil {
				return ""
			}
			return human.Between(c.Low, c.High)
		}),
		words("finding", answer, lines, crossing.finding))
	if len(lines) < len(all) {
		t.Notes = []string{fmt.Sprintf("Showing the first %d of %d. --format json has every crossing.", len(lines), len(all))}
	}
	return t
}

func (c crossing) finding() string {
	s := c.series
	if c.Crossover == nil {
		swept := human.Exact(s.Points[0].X) + " to " + human.Exact(s.Points[len(s.Points)-1].X)
		return human.Join("; ", human.NoCrossing(s)+" ("+swept+")", leader(s))
	}
	text := s.Variant + " is faster " + human.FasterSide(*c.Crossover)
	if c.Step {
		text += "; a step"
	}
	if c.of > 1 {
		text += fmt.Sprintf(" (%d of %d)", c.nth, c.of)
	}
	return text
}

// leader says which side is ahead along a series, if only one ever is.
func leader(s analysis.Series) string {
	faster, slower := s.Leads(), s.Trails()
	switch {
	case faster == slower || s.MayCross():
		return ""
	case faster:
		return s.Variant + " leads"
	}
	return s.Baseline + " leads"
}
