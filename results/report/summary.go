package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

const partialWarning = "Partial results: the run was interrupted, so some cells have few replicates or none."

func addWarnings(p page, rec *results.Record) {
	if rec.Partial {
		p.warning(partialWarning)
	}
}

// addSummary sums up the rows that no calibration or tuning has spoken for.
func addSummary(p page, rec *results.Record) {
	if rec.Conclusion != "" {
		p.heading("Summary")
		p.conclusion(rec.Conclusion)
		p.list(results.Sentences(rec.Warnings))
		return
	}
	all := filtered(rowsOf(rec), func(r row) bool { return !human.Concluded(rec, r.cell.Experiment) })
	rows := filtered(all, func(r row) bool { return !r.sweepsGate() })
	var sweeps []string
	if slices.ContainsFunc(rows, row.Measured) {
		sweeps = distinct(mapped(filtered(all, row.sweepsGate), func(r row) string { return r.experiment.Name }))
	} else {
		rows = all
	}
	var lines []string
	if len(rows) > 0 {
		lines = append(lines, tally(rows, len(rec.Unpaired)))
	}
	if measured := filtered(rows, row.Measured); len(measured) > 0 {
		lines = slices.Concat(lines, timeSummary(measured), quantitySummary(measured))
	}
	if len(sweeps) > 0 {
		lines = append(lines, "These figures leave out "+strings.Join(sweeps, ", ")+", where each path is also timed on the wrong side of its gate.")
	}
	if lines = slices.Concat(lines, gateFindings(rec), results.Sentences(rec.Warnings)); len(lines) > 0 {
		p.heading("Summary")
		p.list(lines)
	}
}

// gateFindings sets the crossings of each uncalibrated gate beside the gate.
func gateFindings(rec *results.Record) []string {
	gated := filtered(analysis.SeriesOf(*rec), func(s analysis.Series) bool {
		g := rec.Experiments[s.Experiment].Gate
		return g != nil && g.Axis == s.Axis && !human.Concluded(rec, s.Experiment)
	})
	return mapped(human.Grouped(gated, func(s analysis.Series) int { return s.Experiment }), func(series []analysis.Series) string {
		e := rec.Experiments[series[0].Experiment]
		return fmt.Sprintf("In %s, %s. The current gate is %s.", e.Name, human.Finding(rec, series, human.Axis(e.Gate.Axis, e.Gate)), human.Rule(*e.Gate))
	})
}

func tally(rows []row, unpaired int) string {
	byOutcome := human.Grouped(rows, row.outcome)
	order := []string{"faster", "slower", "same", "unsure", "failed", "not reached"}
	slices.SortStableFunc(byOutcome, func(a, b []row) int {
		return slices.Index(order, a[0].outcome()) - slices.Index(order, b[0].outcome())
	})
	counts := mapped(byOutcome, func(same []row) string { return fmt.Sprint(len(same), " ", same[0].outcome()) })
	text := human.Plural(len(rows), "comparison") + ": " + strings.Join(counts, ", ") + "."
	if unpaired > 0 {
		text += " " + human.Plural(unpaired, "benchmark") + " could not be paired."
	}
	return text
}

// sweepsGate reports that a row times one path of a gate against the other.
// Each is slower on the wrong side by design, which is no regression.
func (r row) sweepsGate() bool {
	if r.experiment.Gate == nil || r.Control || r.failed() {
		return false
	}
	_, ok := r.cell.Params.Lookup(r.experiment.Gate.Axis)
	return ok
}

func byRatio(a, b row) int { return cmp.Compare(a.Ratio, b.Ratio) }

func timeSummary(rows []row) []string {
	mean := stat.GeometricMean(mapped(rows, func(r row) float64 { return r.Ratio }), nil)
	lines := []string{fmt.Sprintf("Geometric mean: %s over %s.", human.Change(mean), human.Plural(len(rows), "paired row"))}
	if changed := filtered(rows, func(r row) bool { return !r.Control }); len(changed) > 0 {
		worst := slices.MaxFunc(changed, byRatio)
		lines = append(lines, fmt.Sprintf("Worst cell: %s %s, %s, in %s.", worst.change(), worst.interval(), worst.outcome(), worst.label()))
	}
	if controls := filtered(rows, func(r row) bool { return r.Control }); len(controls) > 0 {
		lines = append(lines, controlRange(controls))
	}
	return lines
}

func controlRange(controls []row) string {
	span := distinct([]string{slices.MinFunc(controls, byRatio).change(), slices.MaxFunc(controls, byRatio).change()})
	text := fmt.Sprintf("Control cells: %s over %s that should read 0%%.", strings.Join(span, " to "), human.Plural(len(controls), "row"))
	if wrong := filtered(controls, func(r row) bool { return r.Verdict == results.Faster || r.Verdict == results.Slower }); len(wrong) > 0 {
		text += fmt.Sprintf(" %d of them read as changed, so distrust other changes of that size.", len(wrong))
	}
	return text
}

func quantitySummary(rows []row) []string {
	var lines, unchanged []string
	for _, q := range quantities(rows) {
		if moves := human.Join("; ", q.moved(rows, -1, "lower"), q.moved(rows, +1, "higher")); moves != "" {
			lines = append(lines, q.unit+": "+moves+".")
		} else {
			unchanged = append(unchanged, q.unit)
		}
	}
	if len(unchanged) > 0 {
		lines = append(lines, "Unchanged in every row: "+strings.Join(unchanged, ", ")+".")
	}
	return lines
}

// moved counts the rows in which q went one way, and gives the largest move.
func (q quantity) moved(rows []row, direction int, word string) string {
	rows = filtered(rows, func(r row) bool { return q.direction(r) == direction })
	if len(rows) == 0 {
		return ""
	}
	most := human.Top(rows, 1, func(r row) float64 {
		pair, _ := q.of(r)
		return math.Abs(pair.Variant - pair.Baseline)
	})[0]
	if len(rows) == 1 {
		return fmt.Sprintf("%s in %s (%s)", word, most.label(), q.text(most))
	}
	return fmt.Sprintf("%s in %d rows, most in %s (%s)", word, len(rows), most.label(), q.text(most))
}
