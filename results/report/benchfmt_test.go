package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/perf/benchfmt"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// benchNames reads text as benchstat does, and returns each result's name.
func benchNames(t *testing.T, text string) []string {
	t.Helper()
	var names []string
	for reader := benchfmt.NewReader(strings.NewReader(text), "report"); reader.Scan(); {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			t.Fatalf("not a result: %v", reader.Result())
		}
		names = append(names, result.Name.String())
	}
	return names
}

func TestBenchfmt(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Package: "example.com/p", Name: "Sum"}, "old", "new-2")
	cell, _ := b.Add(shapes.Cell{shapes.P("kind", "two words")}, 200, 0.5)
	cell.Bytes, cell.Replicates = 1000, []results.Replicate{{Samples: []results.Sample{
		{Variant: 0, Ops: 10, NS: 2000, AllocBytes: 48.9, Allocs: 2.7},
		{Variant: 1, Ops: 20, NS: 2000, Metrics: map[string]float64{"hits/op": 1.5}},
	}}}
	const want = `# To compare the variants, run benchstat -col /variant on this file.
goos: linux
goarch: amd64
cpu: Test CPU @ 2.80GHz
pkg: example.com/p
experiment: Sum

BenchmarkSum/kind=two_words/variant=old 10 200 ns/op 5000 MB/s 48 B/op 2 allocs/op
BenchmarkSum/kind=two_words/variant=new-2-1 20 100 ns/op 10000 MB/s 0 B/op 0 allocs/op 1.5 hits/op
`
	if diff := cmp.Diff(want, render(t, b.Record, "benchfmt")); diff != "" {
		t.Error(diff)
	}
}

func TestBenchfmtPutsEachBaselineFirst(t *testing.T) {
	b := recordtest.New()
	b.Begin(results.Experiment{Name: "A"}, "unpack", "gated").Add(nil, 10, 2)
	b.Begin(results.Experiment{Name: "B"}, "ungated", "gated").Add(nil, 10, 2)
	want := []string{"A/variant=unpack", "B/variant=ungated", "A/variant=gated", "B/variant=gated"}
	if diff := cmp.Diff(want, distinct(benchNames(t, render(t, b.Record, "benchfmt")))); diff != "" {
		t.Error(diff)
	}
}
