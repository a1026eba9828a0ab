package analysis

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// cellOf returns a cell of two variants with n replicates, which fill completes. The
// replicates alternate between two offsets.
func cellOf(n int, fill func(i int, baseline, variant *results.Sample)) results.Cell {
	c := results.Cell{Variants: []string{"base", "head"}, Procs: 1}
	for i := range n {
		offset := 32 * (i % 2)
		samples := []results.Sample{{Offset: offset, Ops: 1, NS: 100}, {Variant: 1, Offset: offset, Ops: 1, NS: 100}}
		fill(i, &samples[0], &samples[1])
		c.Replicates = append(c.Replicates, results.Replicate{Layout: i + 1, Samples: samples})
	}
	return c
}

func analyzed(cells ...results.Cell) results.Record {
	return Analyze(results.Record{Precision: 0.01, Experiments: []results.Experiment{{Package: "p"}}, Cells: cells})
}

// wobble is a fixed noise between -1 and 1.
func wobble(i int) float64 { return math.Sin(2.4 * float64(i+1)) }

// timedCell has a variant that takes ratio times as long, give or take a share.
func timedCell(ratio, noise float64) results.Cell {
	return cellOf(12, func(i int, _, variant *results.Sample) { variant.NS *= ratio * (1 + noise*wobble(i)) })
}

func within(got, want, share float64) bool { return math.Abs(got-want) <= share*math.Abs(want) }

func TestLevelsComeFromWholeRunsAndRatiosFromAll(t *testing.T) {
	cell := cellOf(12, func(i int, baseline, variant *results.Sample) {
		variant.NS = 120 + 0.1*wobble(i)
		baseline.AllocBytes, variant.AllocBytes = 400, 800
	})
	cell.Replicates[0].Whole = true
	cell.Replicates[0].Samples = []results.Sample{{Ops: 1, NS: 500, AllocBytes: 56}, {Variant: 1, Ops: 1, NS: 601, AllocBytes: 112}}
	c := analyzed(cell).Comparisons[0]
	if !within(c.BaselineNS, 500, 1e-9) || !within(c.Ratio, 1.2, 0.002) || !within(c.VariantNS, 600, 0.002) || c.Verdict != results.Slower {
		t.Errorf("got %+v", c)
	}
	if m := c.AllocBytes; m.Baseline != 56 || m.Variant != 112 || m.Verdict != results.Higher {
		t.Errorf("got %+v B/op", m)
	}
}

func TestCellsWithLittleOrNothing(t *testing.T) {
	none, one, failed, untimed := timedCell(2, 0), timedCell(2, 0), timedCell(2, 0), timedCell(2, 0)
	none.Replicates = nil
	one.Replicates = one.Replicates[:1]
	failed.Failure = "boom"
	untimed.NoTime = true
	got := analyzed(none, one, failed, untimed).Comparisons
	for i, want := range []struct {
		ratio        float64
		time, allocs results.Verdict
	}{{0, results.Unsure, ""}, {2, results.Unsure, results.Same}, {0, results.Failed, ""}, {0, results.Untimed, results.Same}} {
		if c := got[i]; !within(c.Ratio, want.ratio, 1e-9) || c.HasInterval() || c.Verdict != want.time || c.Allocs.Verdict != want.allocs {
			t.Errorf("cell %d: got %+v, want %+v", i, c, want)
		}
	}
}

func TestAlignmentDependence(t *testing.T) {
	for ratios, want := range map[[2]float64]bool{{0.9, 1.1}: true, {1.1, 1.3}: false} {
		cell := cellOf(16, func(i int, _, variant *results.Sample) { variant.NS *= ratios[i%2] * (1 + 0.001*wobble(i)) })
		if got := analyzed(cell).Comparisons[0].AlignmentDependent; got != want {
			t.Errorf("ratios %v by offset: got %v", ratios, got)
		}
	}
}

func TestOneVariantIsMeasured(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cell := results.Cell{Name: "Decode", Procs: 4, Variants: []string{"head"}}
	for i := range 10 {
		s := results.Sample{Ops: 1, NS: 100 + random.NormFloat64(), Allocs: 2, Metrics: map[string]float64{"drift": -5 + wobble(i)}}
		cell.Replicates = append(cell.Replicates, results.Replicate{Samples: []results.Sample{s}})
	}
	cell.Replicates[0].Whole = true
	cell.Replicates[0].Samples[0].NS = 104
	r := analyzed(cell)
	m := r.Measurements[0]
	if len(r.Comparisons) != 0 || m.Package != "p" || m.Procs != 4 || !within(m.NS, 104, 1e-9) || m.Low > 100 || m.Low < 95 || m.High < 104 || m.High > 108 {
		t.Errorf("got %+v", m)
	}
	if allocs := m.Metrics[results.UnitAllocs]; allocs.Value != 2 || *allocs.Interval != (results.Range{Low: 2, High: 2}) {
		t.Errorf("got %+v allocs/op", allocs)
	}
	if drift := m.Metrics["drift"].Interval; drift.Low > -5 || drift.High < -5 || drift.High > 0 {
		t.Errorf("the drift lies in %+v", drift)
	}
	if _, ok := m.Metrics[results.UnitPeakBytes]; ok {
		t.Error("an unknown peak has a value")
	}
}

func TestSlowerBeyondNeedsTheWholeInterval(t *testing.T) {
	r := analyzed(timedCell(1.1, 0.001), timedCell(1.052, 0.02), timedCell(1.005, 0.0001))
	for limit, want := range map[float64]int{0.2: 0, 0.05: 1, 0.02: 2, 0.002: 3} {
		if got := SlowerBeyond(r, limit); len(got) != want {
			t.Errorf("beyond %v: %+v, want %d", limit, got, want)
		}
	}
}

func TestSeriesKeepFurtherRowsApart(t *testing.T) {
	var cells []results.Cell
	add := func(n, procs int, ratio float64) {
		c := timedCell(ratio, 0.001)
		c.Params = shapes.Cell{shapes.P("n", n)}
		c.Name = c.Params.Name()
		c.Procs = procs
		cells = append(cells, c)
	}
	add(10, 1, 0.5)
	add(10, 4, 2)
	add(100, 1, 0.6)
	add(100, 4, 0.5)
	add(1000, 4, 0.7) // parallel code, whose first row has all CPUs
	r := analyzed(cells...)
	series := SeriesOf(r)
	if len(series) != 2 || len(series[0].Points) != 3 || len(series[1].Points) != 2 || series[1].Label.Name() != "GOMAXPROCS=4" {
		t.Fatalf("got %+v", series)
	}
	if len(series[0].Crossovers(r)) != 0 || len(series[1].Crossovers(r)) != 1 {
		t.Errorf("got the crossovers %+v", r.Crossovers)
	}
	if a, b := r.Cells[0].Key(), r.Cells[1].Key(); a == b || a != (results.Key{Package: "p", Name: "n=10", Procs: 1}) {
		t.Errorf("got the keys %v and %v", a, b)
	}
}

func TestStoredRecordsAreAnalysedAlike(t *testing.T) {
	for _, name := range []string{"format1-calibrate.json", "format1-compare.json"} {
		stored, err := results.Load(filepath.Join("..", "testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		for i, c := range Analyze(*stored).Comparisons {
			if was := stored.Comparisons[i]; c.Ratio < was.Low || c.Ratio > was.High {
				t.Errorf("%s: %v, and it was %v to %v", c.Name, c.Ratio, was.Low, was.High)
			}
		}
		found := findCrossovers(*stored)
		if len(found) != len(stored.Crossovers) {
			t.Fatalf("%s has the crossovers %+v", name, found)
		}
		for i, x := range found {
			if was := stored.Crossovers[i]; !within(x.At, was.At, 1e-6) {
				t.Errorf("%s crosses at %v, and it was %v", x.Name, x.At, was.At)
			}
		}
	}
}
