package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// A single is the measurement of a cell with one variant, in its place.
type single struct {
	results.Measurement
	place
}

func singlesOf(rec *results.Record) []single {
	places := placesOf(rec)
	return mapped(rec.Measurements, func(m results.Measurement) single { return single{m, places[m.Cell]} })
}

func (s single) outcome() string {
	switch {
	case s.failed():
		return string(results.Failed)
	case len(s.cell.Replicates) == 0:
		return notReached
	}
	return measured
}

func (s single) notes() []string {
	notes := cellNotes(s.cell)
	if s.NS > 0 && s.High == 0 {
		notes = append(notes, noIntervalNote)
	}
	return notes
}

func (s single) interval() string {
	switch {
	case s.NS == 0:
		return ""
	case s.High == 0:
		return noInterval
	}
	return human.Time(s.Low) + " to " + human.Time(s.High)
}

func (s single) metricNames() []string { return slices.Collect(maps.Keys(s.Metrics)) }

// level spells a metric, with its interval unless that spells the same.
func (s single) level(u unit) string {
	level, ok := s.Metrics[u.name]
	if !ok {
		return ""
	}
	if bounds := level.Interval; bounds != nil && u.spell(bounds.Low) != u.spell(bounds.High) {
		return fmt.Sprintf("%s (%s to %s)", u.spell(level.Value), u.spell(bounds.Low), u.spell(bounds.High))
	}
	return u.spell(level.Value)
}

func singleTable(all []single) table {
	rows := all[:min(len(all), mostRows)]
	var t table
	constants := t.addKeys(mapped(rows, func(s single) place { return s.place }))
	t.Caption = human.Join("; ", "Timed with nothing to compare", strings.Join(constants, ", ")) + "."
	notes := footnotesOf(rows, single.notes)
	t.add(
		numbers("time", answer, rows, func(s single) string { return timeText(s.NS) }),
		numbers("95% interval", answer, rows, single.interval),
		words("note", answer, rows, func(s single) string {
			if s.outcome() == measured {
				return notes.marks(s.notes())
			}
			return human.Join(" ", s.outcome(), notes.marks(s.notes()))
		}))
	t.add(rateColumns("", rows, func(s single) (place, float64) { return s.place, s.NS })...)
	for _, u := range unitsNamed(slices.Concat(mapped(rows, single.metricNames)...)) {
		t.add(numbers(u.title, extra, rows, func(s single) string { return s.level(u) }))
	}
	t.Notes = notes.lines()
	if len(rows) < len(all) {
		t.Notes = append(t.Notes, fmt.Sprintf("Showing the first %d of %d. --format csv has them all.", len(rows), len(all)))
	}
	return t
}
