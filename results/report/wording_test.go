package report

import (
	"strings"
	"testing"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

// prose returns a report with its paragraphs unwrapped.
func prose(t *testing.T, rec *results.Record) string {
	t.Helper()
	return strings.Join(strings.Fields(render(t, rec, "text")), " ")
}

func wantAbsent(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Errorf("%q should not be in:\n%s", part, got)
		}
	}
}

func TestOnlyTheSameIsCalledUnchanged(t *testing.T) {
	for _, verdict := range []results.Verdict{results.Unsure, results.Higher, results.Lower, results.Added, results.Removed} {
		b := recordtest.New().Begin(results.Experiment{Name: "Tail"}, "a", "b")
		_, c := b.Add(nil, 100, 1)
		c.Metrics = map[string]results.Metric{"p99-ns": {Baseline: 5, Variant: 5, Verdict: verdict}}
		wantInOrder(t, prose(t, b.Record), "On both sides: 0 B/op, 0 allocs/op.", "p99-ns: "+string(verdict)+" in Tail", "Unchanged in every row: B/op, allocs/op.")
	}
}

func TestSteadyPeakMemoryHasNoColumn(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Name: "Small"}, "a", "b")
	_, c := b.Add(nil, 100, 1)
	c.PeakBytes = recordtest.Noisy(8<<20, 9<<20, 1<<20, results.Same)
	wantAbsent(t, prose(t, b.Record), "MiB")
	wantInOrder(t, prose(t, b.Record), "Unchanged in every row: B/op, allocs/op, peak memory.")
}

func TestUntimedRowShowsNoTime(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Name: "Size", GoBenchmark: true}, "base", "head")
	cell, _ := b.Add(nil, 777, 1)
	cell.NoTime = true
	rec := analysis.Analyze(*b.Record)
	for _, format := range []string{"text", "csv", "benchfmt", "benchstat"} {
		got := strings.ReplaceAll(render(t, &rec, format), untimedNote, "")
		wantInOrder(t, got, "Size")
		wantAbsent(t, got, " ns", "time/op", "777", "Geometric")
	}
}

func TestSuppressedThroughputStaysOut(t *testing.T) {
	for method, shown := range map[results.Method]bool{"": true, results.Sliced: false} {
		b := recordtest.New().Begin(results.Experiment{Name: "Copy", GoBenchmark: true}, "base", "head")
		cell, _ := b.Add(nil, 100, 1)
		cell.Bytes = 1000
		cell.Method = method
		if got := strings.Contains(render(t, b.Record, "benchfmt"), "MB/s"); got != shown {
			t.Errorf("method %q: benchfmt has MB/s: %v", method, got)
		}
		if got := strings.Contains(prose(t, b.Record), "10.0 GB/s"); got != shown {
			t.Errorf("method %q: the table has a rate: %v", method, got)
		}
	}
}

func TestFailuresAreOneOnlyIfAllTheirTextIs(t *testing.T) {
	b := recordtest.New()
	for _, failure := range [][2]string{
		{"A", "the benchmark failed\na_test.go:9: no such file"},
		{"B", "the benchmark failed\nb_test.go:4: wrong checksum"},
		{"C", "panic: boom\ngoroutine 7 [running]:\nf(0xc000012345)"},
		{"D", "panic: boom\ngoroutine 19 [running]:\nf(0xc0000abcde)"},
		{"E", "exit status 1"},
		{"F", "exit status 1"},
	} {
		b.Begin(results.Experiment{Name: failure[0], GoBenchmark: true}, "base", "head").Fail(nil, failure[1])
	}
	wantInOrder(t, prose(t, b.Record), "A failed", "no such file", "B failed", "wrong checksum", "C and D failed: panic: boom", "1 F failed: exit status 1")
}

func TestRowsThatDifferInProcsStayApart(t *testing.T) {
	rec := recordtest.Procs()
	if names := distinct(benchNames(t, render(t, rec, "benchfmt"))); len(names) != 12 {
		t.Errorf("benchfmt has the names %q, want 12", names)
	}
	if found := agree(rec, rec); len(found.Rows) != 6 || found.LargestShift != 0 {
		t.Errorf("a record agrees with itself in %d rows, with a shift of %v", len(found.Rows), found.LargestShift)
	}
}

func TestOneVariantKeepsItsNameInBenchfmt(t *testing.T) {
	wantInOrder(t, render(t, recordtest.Singles(), "benchfmt"),
		"BenchmarkDecode 1000 4820 ns/op 48 B/op 2 allocs/op 17600 p99-ns", "BenchmarkUntimed 1000 48 B/op")
}

func TestSidesSayWhatDiffers(t *testing.T) {
	built := results.Toolchain{Go: "go1.26.8"}
	profiled := results.Toolchain{Settings: map[string]string{"-pgo": "x"}}
	commit := func(name, hash string) results.Side {
		return results.Side{Revision: &results.Revision{Name: name, Commit: hash}}
	}
	for _, test := range []struct {
		first, second results.Side
		want          string
	}{
		{commit("main", "aa"), commit("next", "bb"), "The sides differ in revision."},
		{commit("main", "aa"), commit("v1.0", "aa"), "Nothing differs between the sides, so"},
		{commit("main", "aa"), results.Side{Revision: &results.Revision{Commit: "aa", WorkingTree: true}}, "differ in uncommitted changes (if any)."},
		{commit("main", "aa"), results.Side{Revision: &results.Revision{Commit: "bb", WorkingTree: true}}, "The sides differ in revision."},
		{results.Side{Name: "main", Revision: commit("main", "aa").Revision}, commit("next", "bb"), "- main: aa."},
		{results.Side{}, results.Side{Flags: []string{"-gcflags=-N -l"}}, "; -gcflags='-N -l'."},
		{results.Side{}, results.Side{Flags: []string{"-pgo=../x"}, Toolchain: profiled}, "; -pgo=../x."},
		{results.Side{Env: []string{"KEY=…"}}, results.Side{Env: []string{"KEY=…"}}, "unless it is a value that the record leaves out"},
		{results.Side{}, results.Side{Flags: []string{"-pgo=x"}, PGO: results.PGONoEffect}, "PGO had no effect. The sides differ in flags."},
		{results.Side{Toolchain: built}, results.Side{Toolchain: built, RequestedGo: "go1.27.0"}, "built by go1.26.8, although it asks for go1.27.0"},
		{results.Side{Toolchain: built}, results.Side{Toolchain: built, RequestedGo: "go1.24"}, "built by go1.26.8, which is newer than the go1.24 that it asks for"},
		{results.Side{Toolchain: built}, results.Side{Toolchain: built, RequestedGo: "go1.26"}, "built by go1.26.8, as requested"},
	} {
		rec := recordtest.Procs()
		rec.Sides = []results.Side{test.first, test.second}
		wantInOrder(t, prose(t, rec), test.want)
	}
}

func TestMethodClaimsOnlyTheLayoutsThatMovedTheCode(t *testing.T) {
	rec := recordtest.Procs()
	for _, cell := range rec.Cells {
		for i := range cell.Replicates {
			cell.Replicates[i].Layout = i + 1
		}
	}
	wantInOrder(t, prose(t, rec), "Times are averaged over 8 link layouts.")
	fixed := []results.Warning{{Code: results.FixedAlignment, Text: "Pinned."}}
	rec.Cells[0].Warnings = fixed
	wantInOrder(t, prose(t, rec), "The times of 5 cells are averaged over 8 link layouts.")
	rec.Warnings = fixed
	wantAbsent(t, prose(t, rec), "are averaged")
}

func TestMethodSaysHowEachCellRan(t *testing.T) {
	rec := recordtest.Procs()
	rec.Cells[0].Method = results.Alone
	rec.Cells[0].Replicates = rec.Cells[0].Replicates[:1]
	rec.Cells[0].SetAside = rec.Cells[1].Replicates[:2]
	rec.Cells[1].Replicates[0].Whole = false
	rec.Cells[1].Pool = 4096
	wantInOrder(t, prose(t, rec), "no other worker alive (1 cell)", "slices of a few milliseconds (5 cells)", "In 4 cells, whole runs (1 a cell)",
		"In 1 cell, all replicates were whole runs", "In 1 cell, all replicates were short runs", "not counted: 2 replicates", "went through: 4,096.")
}

func TestExperimentsAcrossSidesAreNotCalledBenchmarks(t *testing.T) {
	rec := recordtest.Sides()
	rec.Experiments[0].GoBenchmark = false
	wantInOrder(t, prose(t, rec), "Outputs were not compared between the sides.")
}

func TestSummarySaysNothingTwice(t *testing.T) {
	for throughput, isNews := range map[float64]bool{200: false, 400: true} {
		b := recordtest.New().Begin(results.Experiment{Name: "Copy", GoBenchmark: true}, "base", "head")
		_, c := b.Add(nil, 100, 0.5)
		c.Metrics = map[string]results.Metric{"MB/s": recordtest.Exact(100, throughput)}
		got := prose(t, b.Record)
		wantAbsent(t, got, "Geometric", "allocs/op, MB/s")
		if strings.Contains(got, "MB/s: higher") != isNews {
			t.Errorf("at %v MB/s:\n%s", throughput, got)
		}
	}
}

func TestBenchfmtRoundsThroughputAndNoCount(t *testing.T) {
	rec := recordtest.Singles()
	rec.Cells[0].Replicates[0].Samples[0].Metrics = map[string]float64{"MB/s": 1000.0 / 3, "rows": 1234567}
	wantInOrder(t, render(t, rec, "benchfmt"), " 333.333 MB/s 1.234567e+06 rows")
}
