package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

const (
	// tightShare is how narrow an interval is, as a share of its change, when it has
	// nothing to add to the two values.
	tightShare = 0.02
	// mirrorSlack is how near MB/s must follow the time to tell nothing new.
	mirrorSlack = 0.02
)

// addMetrics adds a column for each metric. One that has a single value, and is the same
// on every side of every row, goes in the caption.
func (t *table) addMetrics(lines []line, stacked bool) {
	rows := filtered(mapped(lines, func(l line) row { return l.row }), row.reached)
	var shared []string
	for _, u := range unitsOf(rows) {
		differs := func(r row) bool { return u.of(r.Comparison).Verdict != results.Same }
		moves := func(r row) bool { return differs(r) && u.of(r.Comparison).Verdict != "" }
		switch {
		case !slices.ContainsFunc(rows, moves) && u.name == peakUnit.name:
			// Nobody asked for it, and it is seldom quite constant.
		case !slices.ContainsFunc(rows, differs) && hasOneValue(u, rows):
			shared = append(shared, u.amount(u.of(rows[0].Comparison).Variant))
		default:
			t.add(metricColumn(u, lines, stacked))
		}
	}
	switch {
	case len(shared) == 0:
	case stacked:
		t.Caption += " On every side: " + strings.Join(shared, ", ") + "."
	default:
		t.Caption += " On both sides: " + strings.Join(shared, ", ") + "."
	}
}

// hasOneValue reports whether a metric is spelled alike on both sides of all the rows.
func hasOneValue(u unit, rows []row) bool {
	var values []string
	for _, r := range rows {
		baseline, variant := u.values(u.of(r.Comparison))
		values = append(values, baseline, variant)
	}
	return len(distinct(values)) == 1
}

func metricColumn(u unit, lines []line, stacked bool) column {
	return numbers(u.title, extra, lines, func(l line) string {
		m := u.of(l.Comparison)
		baseline, variant := u.values(m)
		switch {
		case !stacked:
			return u.both(m)
		case l.baseline:
			return baseline
		case m.Verdict == results.Unsure || changed(m):
			return variant + " (" + string(m.Verdict) + ")"
		}
		return variant
	})
}

// A metricRow is one metric of one row.
type metricRow struct {
	row
	unit   unit
	metric results.Metric
}

func (r metricRow) moves() bool { return r.metric.Verdict != "" && r.metric.Verdict != results.Same }

// needsDetail reports whether a metric's interval and verdict add to its column.
func (r metricRow) needsDetail() bool {
	m := r.metric
	if !r.moves() {
		return false
	}
	switch r.unit.name {
	case results.UnitAllocBytes, results.UnitAllocs:
		return m.Difference != nil && m.Difference.High-m.Difference.Low > tightShare*math.Abs(m.Variant-m.Baseline)
	case results.UnitThroughput:
		return !r.mirrorsTime()
	}
	return true
}

// mirrorsTime reports an MB/s that says only what the row's time has said.
func (r metricRow) mirrorsTime() bool {
	m := r.metric
	return r.unit.name == results.UnitThroughput && r.Measured() && relative(m) && math.Abs(m.Variant/m.Baseline*r.Ratio-1) <= mirrorSlack
}

// metricTable gives the interval and the verdict of each metric that is not the same.
// It returns false if there is none.
func metricTable(rec *results.Record, rows []row) (table, bool) {
	var all []metricRow
	units := unitsOf(rows)
	for _, r := range rows {
		for _, u := range units {
			all = append(all, metricRow{r, u, u.of(r.Comparison)})
		}
	}
	plain := filtered(all, func(r metricRow) bool { return r.moves() && !r.needsDetail() })
	all = filtered(all, metricRow.needsDetail)
	if len(all) == 0 {
		return table{}, false
	}
	lines := human.Top(all, mostRows, func(r metricRow) float64 {
		if r.metric.Verdict == results.Unsure {
			return 0
		}
		return 1
	})
	t := table{Caption: "Other metrics that changed, or may have."}
	// The keys are those of the whole section, lest a lone row lose what sets it apart.
	var keys table
	keys.addKeys(mapped(rows, func(r row) place { return r.place }))
	for _, c := range keys.Columns {
		all := c.Entries
		c.Entries = mapped(lines, func(l metricRow) entry {
			return all[slices.IndexFunc(rows, func(r row) bool { return r.Cell == l.Cell })]
		})
		t.add(c)
	}
	t.add(words("metric", key, lines, func(r metricRow) string { return r.unit.title }))
	variant := rows[0].Variant
	if slices.ContainsFunc(rows, func(r row) bool { return r.Variant != variant }) {
		t.add(words(variantNoun(rec), key, lines, func(r metricRow) string { return r.Variant }))
		variant = "this " + variantNoun(rec)
	}
	t.add(
		numbers(rows[0].Baseline, answer, lines, func(r metricRow) string {
			value, _ := r.unit.values(r.metric)
			return value
		}),
		numbers(variant, answer, lines, func(r metricRow) string {
			_, value := r.unit.values(r.metric)
			return value
		}),
		numbers("change", answer, lines, func(r metricRow) string { return r.unit.change(r.metric) }),
		numbers("95% interval", answer, lines, func(r metricRow) string { return r.unit.interval(r.metric) }),
		words("verdict", answer, lines, func(r metricRow) string { return string(r.metric.Verdict) }))
	if len(plain) > 0 {
		titles := distinct(mapped(plain, func(r metricRow) string { return r.unit.title }))
		t.Notes = append(t.Notes, "Not repeated here: changes in "+human.List(titles)+" to which an interval would add nothing.")
	}
	if len(lines) < len(all) {
		t.Notes = append(t.Notes, fmt.Sprintf("Showing %d of %d. --format csv has them all.", len(lines), len(all)))
	}
	return t, true
}
