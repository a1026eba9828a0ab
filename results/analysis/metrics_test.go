package analysis

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/abbench/abbench/results"
)

// A source gives a metric's value in each replicate, or NaN where it is not reported.
type source func(i int) float64

func always(x float64) source { return func(int) float64 { return x } }

func about(x, noise float64) source { return func(i int) float64 { return x + noise*wobble(i) } }

func metricCell(before, after source) results.Cell {
	report := func(s *results.Sample, x float64) {
		if !math.IsNaN(x) {
			s.Metrics = map[string]float64{"x": x}
		}
	}
	return cellOf(10, func(i int, baseline, variant *results.Sample) {
		report(baseline, before(i))
		report(variant, after(i+17))
	})
}

func TestMetricVerdicts(t *testing.T) {
	never := always(math.NaN())
	tail := func(x float64) source { return func(i int) float64 { return x * math.Exp(0.6*wobble(i)) } }
	for name, test := range map[string]struct {
		before, after     source
		baseline, variant float64
		want              results.Verdict
	}{
		"zero":             {always(0), always(0), 0, 0, results.Same},
		"constant":         {always(7), always(7), 7, 7, results.Same},
		"one more":         {always(1000), always(1001), 1000, 1001, results.Higher},
		"from zero":        {always(0), always(3), 0, 3, results.Higher},
		"noisy from zero":  {always(0), about(30, 5), 0, 30, results.Higher},
		"to zero":          {about(30, 5), always(0), 30, 0, results.Lower},
		"negative":         {about(-100, 2), about(-150, 2), -100, -150, results.Lower},
		"negative, steady": {about(-100, 0.1), about(-100, 0.1), -100, -100, results.Same},
		"across zero":      {about(-10, 1), about(10, 1), -10, 10, results.Higher},
		"steady":           {about(500, 0.5), about(501, 0.5), 500, 501, results.Same},
		"tiny":             {about(1e-9, 1e-11), about(2e-9, 1e-11), 1e-9, 2e-9, results.Higher},
		"noisy tail":       {tail(17_600), tail(127_800), 17_600, 127_800, results.Higher},
		"only noise":       {tail(17_600), tail(17_600), 17_600, 17_600, results.Unsure},
		"added":            {never, always(5), 0, 5, results.Added},
		"removed":          {always(5), never, 5, 0, results.Removed},
	} {
		m := analyzed(metricCell(test.before, test.after)).Comparisons[0].Metrics["x"]
		if m.Verdict != test.want || m.Unsure != (test.want == results.Unsure) || !within(m.Baseline, test.baseline, 0.2) || !within(m.Variant, test.variant, 0.2) {
			t.Errorf("%s: got %+v, want %v → %v, %s", name, m, test.baseline, test.variant, test.want)
		}
		oneSided := test.want == results.Added || test.want == results.Removed
		if d := m.Difference; (d == nil) != oneSided || d != nil && (m.Variant-m.Baseline < d.Low || m.Variant-m.Baseline > d.High) {
			t.Errorf("%s: the difference of %+v lies in %+v", name, m, d)
		}
	}
}

func TestEachVariantGetsItsOwnMetrics(t *testing.T) {
	cell := timedCell(1, 0)
	cell.Variants = append(cell.Variants, "third")
	for i := range cell.Replicates {
		cell.Replicates[i].Samples = append(cell.Replicates[i].Samples, results.Sample{Variant: 2, Ops: 1, NS: 100, Allocs: 1})
	}
	for i, c := range analyzed(cell, cell).Comparisons {
		if want := []results.Verdict{results.Same, results.Higher}[i%2]; c.Allocs.Verdict != want {
			t.Errorf("%s: got %+v, want %s", c.Variant, c.Allocs, want)
		}
	}
}

func TestShortRunsDoNotOutvoteAWholeOne(t *testing.T) {
	for name, test := range map[string]struct{ short, whole float64 }{"a late rise": {100, 700}, "a rise that passes": {200, 100}} {
		cell := metricCell(about(100, 0.1), about(test.short, 0.1))
		cell.Replicates[0].Whole = true
		cell.Replicates[0].Samples[0].Metrics["x"] = 100
		cell.Replicates[0].Samples[1].Metrics["x"] = test.whole
		if m := analyzed(cell).Comparisons[0].Metrics["x"]; m.Variant != test.whole || m.Verdict != results.Unsure {
			t.Errorf("%s: got %+v", name, m)
		}
	}
}

func TestPeakMemoryIgnoresTheCollectorsTiming(t *testing.T) {
	for mebibytes, want := range map[[2]float64]results.Verdict{
		{8, 11}: results.Same, {500, 540}: results.Same, {8, 20}: results.Higher, {500, 400}: results.Lower, {0, 0}: "",
	} {
		cell := cellOf(10, func(i int, baseline, variant *results.Sample) {
			baseline.PeakBytes = mebibytes[0] * (1 << 20)
			variant.PeakBytes = mebibytes[1] * (1 << 20) * (1 + 0.01*wobble(i))
		})
		if m := analyzed(cell).Comparisons[0].PeakBytes; m.Verdict != want {
			t.Errorf("%v MiB: got %+v, want %q", mebibytes, m, want)
		}
	}
}

func TestUnchangedMetricsRarelyRaiseAnAlarm(t *testing.T) {
	const trials = 300
	random := rand.New(rand.NewPCG(5, 6))
	var alarms int
	for range trials {
		var cells []results.Cell
		for _, spread := range []float64{0.002, 0.005, 0.01, 0.02, 0.1, 0.5} {
			positive := func(int) float64 { return 100 * math.Exp(spread*random.NormFloat64()) }
			signed := func(int) float64 { return spread * random.NormFloat64() }
			cells = append(cells, metricCell(positive, positive), metricCell(signed, signed))
		}
		if slices.ContainsFunc(analyzed(cells...).Comparisons, func(c results.Comparison) bool {
			return c.Metrics["x"].Verdict == results.Higher || c.Metrics["x"].Verdict == results.Lower
		}) {
			alarms++
		}
	}
	// 5% of the trials, and two standard errors of that count.
	if alarms > 22 {
		t.Errorf("%d of %d tables raise a false alarm", alarms, trials)
	}
}

func TestARiseThatGrowsWithTheRunIsCalled(t *testing.T) {
	cell := metricCell(about(100, 1), about(200, 1))
	cell.Replicates[0].Whole = true
	cell.Replicates[0].Samples[0].Metrics["x"] = 100
	cell.Replicates[0].Samples[1].Metrics["x"] = 1500
	m := analyzed(cell).Comparisons[0].Metrics["x"]
	if m.Variant != 1500 || m.Verdict != results.Higher || m.Difference.Low <= 0 || m.Difference.High < 1400 {
		t.Errorf("got %+v in %+v", m, m.Difference)
	}
}
