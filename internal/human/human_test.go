package human

import (
	"slices"
	"testing"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

func TestSpelling(t *testing.T) {
	for _, test := range [][2]string{
		{Time(0.25), "0.250 ns"},
		{Time(999.7), "1.00 µs"},
		{Time(4310.2), "4.31 µs"},
		{Time(7.2e12), "7,200 s"},
		{RoundTime(5e6), "5 ms"},
		{Bytes(47.6), "48 B"},
		{Bytes(1536), "1.5 KiB"},
		{ByteRate(3.92e8), "392 MB/s"},
		{Rate(1.2e9), "1.20G"},
		{Count(1500), "1.5k"},
		{Exact(8192), "8Ki"},
		{Exact(256_000), "256k"},
		{Exact(-12345), "-12,345"},
		{Exact(0.0625), "0.0625"},
		{Approx(500.4), "500"},
		{Percent(-0.0001), "0%"},
		{Change(1.125), "+12.5%"},
		{Change(0.9999), "0.0%"},
		{Change(0.0004), "-99.96%"},
		{Change(35), "+3,400%"},
		{Interval(1, 0.992, 1.008), "[-0.8, +0.8]"},
		{Between(0.6, 0.6001), "0.6"},
		{Plural(2000, "cell"), "2,000 cells"},
		{Value(shapes.P("n", int64(1<<53+1))), "9007199254740993"},
		{Value(shapes.P("text", "1000")), "1000"},
		{Setting(shapes.Cell{shapes.P("rows", 1000), shapes.P("arm", "")}), `rows=1k, arm=""`},
		{Rule(shapes.Gate{Axis: "n", At: 500, Above: true}), "n ≥ 500"},
		{
			Rule(recordtest.Gate(0.5, shapes.Step{From: 40_000, At: 0.3}, shapes.Step{From: 1e6, At: 0.2})),
			"rows/values < 0.5 (values under 40k), < 0.3 (values 40k to 1M) or < 0.2 (values 1M and up)",
		},
		{Text("a\n\x1b[0m\u202e速度"), `a\n\x1b[0m\u202e速度`},
		{Clip("абвгдежз", 5), "аб…жз"},
	} {
		if got, want := test[0], test[1]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTopKeepsBadNewsInOrder(t *testing.T) {
	kept := Top([]results.Comparison{
		{Name: "small win", Ratio: 0.9, Verdict: results.Faster},
		{Name: "large win", Ratio: 0.01, Verdict: results.Faster},
		{Name: "not reached", Verdict: results.Unsure},
		{Name: "small loss", Ratio: 1.02, Verdict: results.Slower},
		{Name: "failure", Verdict: results.Failed},
	}, 3, importance)
	if !slices.EqualFunc(kept, []string{"large win", "small loss", "failure"}, func(c results.Comparison, name string) bool { return c.Name == name }) {
		t.Errorf("kept %v", kept)
	}
}

func TestFinding(t *testing.T) {
	rec := recordtest.Crossings()
	series := analysis.SeriesOf(*rec)
	for want, of := range map[string][]analysis.Series{
		"binary against linear along n: no crossing in this range": series[:1],
		"binary against linear along n: 3 crossings, at 32 to 128": series,
		"binary is faster than linear when n is below 128":         series[2:],
	} {
		if got := Finding(rec, of, "n"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
