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

const partialWarning = "Partial results: the run was interrupted, ran out of budget or failed part way, so some cells have few replicates or none."

// outcomeOrder is the order in which a summary counts the rows.
var outcomeOrder = []string{
	string(results.Faster), string(results.Slower), string(results.Same), string(results.Unsure),
	string(results.Untimed), measured, string(results.Failed), notReached,
}

func addWarnings(p page, rec *results.Record) {
	if rec.Partial {
		p.warning(partialWarning)
	}
}

func addSummary(p page, rec *results.Record) {
	warnings := results.Sentences(rec.Warnings)
	if rec.Conclusion != "" {
		p.heading("Summary")
		p.conclusion(rec.Conclusion)
		p.list(warnings)
		return
	}
	lines := slices.Concat(comparisonSummary(rec), singleSummary(singlesOf(rec)), gateFindings(rec), warnings)
	if len(lines) > 0 {
		p.heading("Summary")
		p.list(lines)
	}
}

// comparisonSummary sums up the rows that no calibration or tuning has spoken for.
func comparisonSummary(rec *results.Record) []string {
	all := filtered(rowsOf(rec), func(r row) bool { return !human.Concluded(rec, r.cell.Experiment) })
	if len(all) == 0 {
		return nil
	}
	rows := filtered(all, func(r row) bool { return !r.sweepsGate() })
	if !slices.ContainsFunc(rows, row.Measured) {
		rows = all
	}
	counts := human.Plural(len(rows), "comparison") + ": " + tally(mapped(rows, row.outcome)) + "."
	if n := len(rec.Unpaired); n > 0 {
		counts += " " + human.Plural(n, "benchmark") + " could not be paired."
	}
	lines := []string{counts}
	timed := filtered(rows, row.Measured)
	switch {
	case len(timed) < 2: // the worst cell says it all
	case len(rec.Sides) > 2:
		lines = append(lines, mapped(human.Grouped(timed, func(r row) string { return r.Variant }), sideSummary)...)
	default:
		lines = append(lines, "Geometric mean: "+geometricMean(timed)+".")
	}
	lines = slices.Concat(lines, extremes(timed), metricSummary(rows))
	if len(rows) < len(all) {
		sweeps := distinct(mapped(filtered(all, row.sweepsGate), func(r row) string { return r.experiment.Name }))
		lines = append(lines, "These figures leave out "+strings.Join(sweeps, ", ")+", where each path is also timed on the wrong side of its gate.")
	}
	return lines
}

func singleSummary(rows []single) []string {
	if len(rows) == 0 {
		return nil
	}
	return []string{human.Plural(len(rows), "row") + " with nothing to compare: " + tally(mapped(rows, single.outcome)) + "."}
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

// tally counts outcomes: "2 faster, 1 same".
func tally(outcomes []string) string {
	groups := human.Grouped(outcomes, func(outcome string) string { return outcome })
	slices.SortStableFunc(groups, func(a, b []string) int { return slices.Index(outcomeOrder, a[0]) - slices.Index(outcomeOrder, b[0]) })
	return strings.Join(mapped(groups, func(same []string) string { return fmt.Sprint(len(same), " ", same[0]) }), ", ")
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

func geometricMean(rows []row) string {
	mean := stat.GeometricMean(mapped(rows, func(r row) float64 { return r.Ratio }), nil)
	return human.Change(mean) + " over " + human.Plural(len(rows), "paired row")
}

// sideSummary sums up the timed rows of one side. A mean over several would say nothing.
func sideSummary(rows []row) string {
	sides := rows[0].Variant + " against " + rows[0].Baseline
	if len(rows) == 1 {
		return fmt.Sprintf("%s: %s, %s.", sides, rows[0].change(), rows[0].outcome())
	}
	return fmt.Sprintf("%s: %s. Geometric mean: %s.", sides, tally(mapped(rows, row.outcome)), geometricMean(rows))
}

func byRatio(a, b row) int { return cmp.Compare(a.Ratio, b.Ratio) }

// extremes names the worst of the timed rows, and the range of the controls.
func extremes(rows []row) []string {
	var lines []string
	if others := filtered(rows, func(r row) bool { return !r.Control }); len(others) > 0 {
		worst := slices.MaxFunc(others, byRatio)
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

// metricSummary has a line for each metric that is not the same in every row that has it.
func metricSummary(rows []row) []string {
	var lines, unchanged []string
	for _, u := range unitsOf(rows) {
		with := func(verdict results.Verdict) []row {
			return filtered(rows, func(r row) bool { return u.of(r.Comparison).Verdict == verdict })
		}
		moved := filtered(mapped(rows, func(r row) metricRow { return metricRow{r, u, u.of(r.Comparison)} }), metricRow.moves)
		if len(moved) > 0 && len(filtered(moved, metricRow.mirrorsTime)) == len(moved) {
			continue // the lines on time have said it
		}
		var findings []string
		for _, verdict := range []results.Verdict{results.Lower, results.Higher, results.Added, results.Removed, results.Unsure} {
			if found := with(verdict); len(found) > 0 {
				findings = append(findings, string(verdict)+" in "+u.largestMove(found))
			}
		}
		if len(findings) > 0 {
			lines = append(lines, u.title+": "+strings.Join(findings, "; ")+".")
		} else if len(with(results.Same)) > 0 {
			unchanged = append(unchanged, u.title)
		}
	}
	if len(unchanged) > 0 {
		lines = append(lines, "Unchanged in every row: "+strings.Join(unchanged, ", ")+".")
	}
	return lines
}

// largestMove counts rows, and names the one in which the metric moved most.
func (u unit) largestMove(rows []row) string {
	most := human.Top(rows, 1, func(r row) float64 {
		m := u.of(r.Comparison)
		return math.Abs(m.Variant - m.Baseline)
	})[0]
	baseline, variant := u.values(u.of(most.Comparison))
	example := fmt.Sprintf("%s (%s → %s)", most.label(), baseline, variant)
	if len(rows) == 1 {
		return example
	}
	return fmt.Sprintf("%d rows, most in %s", len(rows), example)
}
