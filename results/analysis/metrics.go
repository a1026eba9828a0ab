package analysis

import (
	"math"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

const (
	// exactAfter is how many replicates with the very same value make a metric exact.
	exactAfter = 3
	// leastPeakBytes is the least change of peak memory that counts. A small heap's
	// peak moves by this much with the timing of the garbage collector.
	leastPeakBytes = 8 << 20
	// leastPeakShare is the same for a large heap, as a share of the baseline's peak.
	leastPeakShare = 0.10
	// leastAllocBytes is the least change of B/op that counts. The runtime's own
	// allocations add fractions of a byte to an experiment's operations.
	leastAllocBytes = 1
	// leastAllocs is the same for allocs/op.
	leastAllocs = 0.1
	// commonMargin is what each metric's margin is scaled to, so that metrics in any
	// units can be judged as one table. It is small enough that log(1+x) is x.
	commonMargin = 1e-6
)

// A metricRule says how to read a metric, and which changes of it are too small to count.
type metricRule struct {
	read  reader
	least float64 // in the metric's unit
	share float64 // of the baseline's value
	// counted marks what the runtime counts. Its values are shown as they were measured,
	// and one replicate in which they are equal shows that they are the same.
	counted bool
	// coarse calls any smaller change "same", however noisy the metric is.
	coarse bool
}

// margin returns the least change that counts.
func (r metricRule) margin(baseline float64) float64 {
	return max(r.least, r.share*math.Abs(baseline))
}

// A metricTest is a metric with its values and interval. If it has no verdict yet, the
// rest is the evidence for one.
type metricTest struct {
	results.Metric
	// margin is the least change that counts, in the metric's unit.
	margin float64
	// change is scaled so that the margin is commonMargin.
	change Estimate
}

// compareMetrics fills in the metrics of the comparisons that [compareTimes] made.
// They are judged as a table of their own, so that a benchmark with many metrics does
// not weaken the verdicts on time.
func compareMetrics(comparisons []results.Comparison, cells []results.Cell, precision float64) {
	var tests []metricTest
	var stores []func(results.Metric)
	variant := 0
	for i := range comparisons {
		c := &comparisons[i]
		if i == 0 || c.Cell != comparisons[i-1].Cell {
			variant = 0
		}
		variant++
		cell := cells[c.Cell]
		if cell.Failure != "" {
			continue
		}
		add := func(rule metricRule, store func(results.Metric)) {
			if test, ok := testMetric(cell.Replicates, variant, rule); ok {
				tests = append(tests, test)
				stores = append(stores, store)
			}
		}
		add(metricRule{read: readAllocBytes, least: leastAllocBytes, share: precision, counted: true}, func(m results.Metric) { c.AllocBytes = m })
		add(metricRule{read: readAllocs, least: leastAllocs, share: precision, counted: true}, func(m results.Metric) { c.Allocs = m })
		add(metricRule{read: readPeakBytes, least: leastPeakBytes, share: leastPeakShare, counted: true, coarse: true}, func(m results.Metric) { c.PeakBytes = m })
		for _, unit := range reportedUnits(cell.Replicates) {
			add(metricRule{read: readReported(unit), share: precision}, func(m results.Metric) {
				if c.Metrics == nil {
					c.Metrics = map[string]results.Metric{}
				}
				c.Metrics[unit] = m
			})
		}
	}
	for i, verdict := range judgeMetrics(tests) {
		m := tests[i].Metric
		m.Verdict = verdict
		m.Unsure = verdict == results.Unsure
		stores[i](m)
	}
}

// testMetric sets a variant's metric against the baseline's. It returns false if
// neither reports the metric.
func testMetric(replicates []results.Replicate, variant int, rule metricRule) (metricTest, bool) {
	before, after := column{rule.read, 0}, column{rule.read, variant}
	withBefore, withAfter := keep(replicates, before.has), keep(replicates, after.has)
	paired := keep(withBefore, after.has)
	var m results.Metric
	switch {
	case len(paired) > 0:
		return testPaired(paired, before, after, rule), true
	case len(withBefore) == 0 && len(withAfter) == 0:
		return metricTest{}, false
	case len(withBefore) == 0:
		m = results.Metric{Variant: after.level(withAfter), Verdict: results.Added}
	case len(withAfter) == 0:
		m = results.Metric{Baseline: before.level(withBefore), Verdict: results.Removed}
	default:
		m = results.Metric{Baseline: before.level(withBefore), Variant: after.level(withAfter), Verdict: results.Unsure}
	}
	return metricTest{Metric: m}, true
}

// testPaired tests a metric that both sides report in every replicate.
func testPaired(replicates []results.Replicate, before, after column, rule metricRule) metricTest {
	var t metricTest
	t.Baseline, t.Variant = before.level(replicates), after.level(replicates)
	t.margin = rule.margin(t.Baseline)
	constant := before.constant(replicates) && after.constant(replicates)
	difference := t.Variant - t.Baseline
	switch {
	case constant && len(replicates) < exactAfter && rule.counted && difference == 0:
		t.Verdict = results.Same
	case constant && len(replicates) >= exactAfter:
		t.Difference = &results.Range{Low: difference, High: difference}
		t.Verdict = direction(difference, rule.least)
	case before.positive(replicates) && after.positive(replicates):
		t.estimateRatio(replicates, before, after, rule)
	default:
		t.estimateDifference(replicates, before, after)
	}
	shown := t.Variant - t.Baseline
	if t.Difference != nil {
		// The values may come from fewer runs than the interval, and must lie within it.
		t.Difference = &results.Range{Low: min(t.Difference.Low, shown), High: max(t.Difference.High, shown)}
	}
	if rule.coarse && math.Abs(shown) < t.margin {
		t.Verdict = results.Same
	}
	return t
}

// estimateRatio works on log ratios. The noise of a positive figure, such as a
// percentile, grows with its size, and in plain differences would hide a large rise.
func (t *metricTest) estimateRatio(replicates []results.Replicate, before, after column, rule metricRule) {
	logRatio := func(r results.Replicate) float64 { return math.Log(after.value(r) / before.value(r)) }
	e := overAllRuns(replicates, logRatio)
	if !rule.counted && wholeRunsAgree(replicates, logRatio) {
		// As for time, so that the values agree with the better known ratio.
		t.Variant = shapes.Round(t.Baseline*math.Exp(e.Mean), exactDigits)
	}
	if e.Known() {
		low, high := expInterval(e)
		t.Difference = &results.Range{Low: t.Baseline * (low - 1), High: t.Baseline * (high - 1)}
	}
	t.change = scaled(e, math.Log1p(t.margin/t.Baseline))
}

// estimateDifference serves metrics that are zero or negative somewhere.
func (t *metricTest) estimateDifference(replicates []results.Replicate, before, after column) {
	e := overAllRuns(replicates, func(r results.Replicate) float64 { return after.value(r) - before.value(r) })
	if e.Known() {
		t.Difference = &results.Range{Low: e.Mean - e.HalfWidth(), High: e.Mean + e.HalfWidth()}
	}
	t.change = scaled(e, t.margin)
}

// wholeRunsAgree reports whether a figure of the whole runs lies within the scatter of
// the short ones. It does not for a metric that depends on the length of the run.
func wholeRunsAgree(replicates []results.Replicate, figure func(results.Replicate) float64) bool {
	short := keep(replicates, func(r results.Replicate) bool { return !r.Whole })
	if len(short) == 0 || len(short) == len(replicates) {
		return true
	}
	e := Estimated(short, figure)
	scatter := e.HalfWidth() * math.Sqrt(float64(len(short)))
	return e.Known() && math.Abs(Estimated(longest(replicates), figure).Mean-e.Mean) <= scatter
}

// scaled returns e in units in which margin is commonMargin.
func scaled(e Estimate, margin float64) Estimate {
	// tiniestMargin stands in for a margin of zero, as a share of the change.
	const tiniestMargin = 1e-6
	margin = max(margin, tiniestMargin*(math.Abs(e.Mean)+e.SE))
	if margin > 0 {
		e.Mean *= commonMargin / margin
		e.SE *= commonMargin / margin
		e.Doubt *= commonMargin / margin
	}
	return e
}

// direction returns the verdict on a difference that is taken at face value.
func direction(difference, margin float64) results.Verdict {
	switch {
	case difference == 0 || math.Abs(difference) < margin:
		return results.Same
	case difference > 0:
		return results.Higher
	}
	return results.Lower
}

// judgeMetrics gives each test its verdict, with false alarms controlled over all of
// them. Most metrics of most rows are exact or plainly the same. Those can raise no
// alarm, so they take no share of the risk from the others.
func judgeMetrics(tests []metricTest) []results.Verdict {
	verdicts := make([]results.Verdict, len(tests))
	var table []Estimate
	var open []int // the test of each estimate
	for i, t := range tests {
		switch {
		case t.Verdict != "":
			verdicts[i] = t.Verdict
		case slices.Contains(Judge([]Estimate{t.change}, commonMargin), results.Same):
			verdicts[i] = t.confirmed(results.Same)
		default:
			table = append(table, t.change)
			open = append(open, i)
		}
	}
	for i, verdict := range Judge(table, commonMargin) {
		verdicts[open[i]] = tests[open[i]].confirmed(verdict)
	}
	return verdicts
}

// confirmed turns a verdict of [Judge] into a metric's. All runs earned it, but the
// values shown are those of the whole runs, so it stands only if they bear it out.
func (t metricTest) confirmed(judged results.Verdict) results.Verdict {
	asMetric := map[results.Verdict]results.Verdict{results.Slower: results.Higher, results.Faster: results.Lower, results.Same: results.Same}
	shown := direction(t.Variant-t.Baseline, t.margin)
	if asMetric[judged] != shown {
		return results.Unsure
	}
	return shown
}
