package report

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/plots"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/figure"
	"github.com/abbench/abbench/shapes"
)

var update = flag.Bool("update", false, "rewrite the expected reports in testdata")

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func render(t *testing.T, rec *results.Record, format string) string {
	t.Helper()
	return written(t, func(w io.Writer) error { return Write(w, rec, format, Options{Figures: plots.Of(rec)}) })
}

func wantFile(t *testing.T, got, name string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
		t.Errorf("%s differs; -update accepts the change (-want +got):\n%s", path, diff)
	}
}

// wantInOrder checks that got holds each of parts, one after another.
func wantInOrder(t *testing.T, got string, parts ...string) {
	t.Helper()
	rest := got
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%.6000s", part, got)
		}
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func TestWholeReports(t *testing.T) {
	for _, test := range []struct {
		file, format string
		rec          *results.Record
	}{
		{"run.txt", "text", recordtest.Run()},
		{"run.md", "markdown", recordtest.Run()},
		{"compare.txt", "text", recordtest.Compare()},
		{"compare.md", "markdown", recordtest.Compare()},
		{"compare.csv", "csv", recordtest.Compare()},
		{"compare.benchstat.txt", "benchstat", recordtest.Compare()},
		{"sides.txt", "text", recordtest.Sides()},
		{"metrics.txt", "text", recordtest.Metrics()},
		{"metrics.csv", "csv", recordtest.Metrics()},
		{"procs.txt", "text", recordtest.Procs()},
		{"singles.txt", "text", recordtest.Singles()},
		{"singles.csv", "csv", recordtest.Singles()},
		{"singles.benchstat.txt", "benchstat", recordtest.Singles()},
		{"calibration.txt", "text", recordtest.Calibration()},
		{"calibration.go.txt", "go", recordtest.Calibration()},
		{"crossings.txt", "text", recordtest.Crossings()},
		{"tuning.md", "markdown", recordtest.Tuning()},
		{"tuning.go.txt", "go", recordtest.Tuning()},
	} {
		t.Run(test.file, func(t *testing.T) { wantFile(t, render(t, test.rec, test.format), test.file) })
	}
}

func TestJSONIsTheRecord(t *testing.T) {
	want := recordtest.Compare()
	got, err := load(t, []byte(render(t, want, "json")))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func load(t *testing.T, data []byte) (*results.Record, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), results.FileName)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return results.Load(path)
}

func TestMistypedFormatGetsASuggestion(t *testing.T) {
	wantError(t, Write(io.Discard, recordtest.Run(), "markdwon", Options{}), `"markdown"`)
}

func TestEveryFormatReportsAFailedWrite(t *testing.T) {
	reader, writer := io.Pipe()
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	for _, format := range Formats {
		if err := Write(writer, recordtest.Tuning(), format, Options{}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v, want a closed pipe", format, err)
		}
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	coloured := written(t, func(w io.Writer) error { return Write(w, recordtest.Compare(), "text", Options{Color: true}) })
	wantInOrder(t, coloured, "\x1b[1;31m+3,400%\x1b[0m", "\x1b[36m-50.0%\x1b[0m")
	stripped := strings.NewReplacer("\x1b[0m", "", "\x1b[1m", "", "\x1b[36m", "", "\x1b[1;31m", "", "\x1b[1;33m", "").Replace(coloured)
	if diff := cmp.Diff(render(t, recordtest.Compare(), "text"), regexp.MustCompile(" +\n").ReplaceAllString(stripped, "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestThirdVariantGetsAColumn(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Name: "Sum"}, "loop", "unrolled", "vector")
	b.Add(shapes.Cell{shapes.P("n", 100)}, 100, 1.5, 0.25)
	wantInOrder(t, render(t, b.Record, "text"), "loop → each variant; n=100, GOMAXPROCS=1.",
		"loop       100 ns", "unrolled   150 ns", "vector    25.0 ns", "Worst cell: +50.0% [+49.2, +50.7], slower, in Sum at n=100 (unrolled).")
}

func TestChangedControlIsCalledOut(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Name: "Twins"}, "a", "b")
	_, c := b.Add(nil, 100, 1.03)
	c.Control = true
	wantInOrder(t, render(t, b.Record, "markdown"), "Control cells: +3.0% over 1 row that should read 0%. 1 of them read as changed")
}

func TestMethodNamesWhatWasNotChecked(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Name: "Checked"}, "a", "b").Begin(results.Experiment{Package: "p", Name: "Old", GoBenchmark: true}, "a", "b")
	wantInOrder(t, render(t, b.Record, "markdown"), "In p, outputs were not compared; elsewhere they were")
}

func TestLongTableKeepsItsRegression(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Name: "Many"}, "a", "b")
	for i := range 600 {
		b.Add(shapes.Cell{shapes.P("kind", "k"+shapes.FormatNumber(float64(i)))}, 100, 0.5)
	}
	b.Add(shapes.Cell{shapes.P("kind", "last")}, 100, 1.02)
	wantInOrder(t, render(t, b.Record, "markdown"), "| last ", "**+2.0%**", "Showing 500 of 601 rows", "601 comparisons")
	if lines := strings.Count(render(t, b.Record, "csv"), "\n"); lines != 602 {
		t.Errorf("the CSV has %d lines, want 602", lines)
	}
}

func TestFloodOfOutputKeepsBothEnds(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Name: "Flood"}, "a", "b")
	for n := range 3 {
		b.Fail(shapes.Cell{shapes.P("n", n)}, "exit status 3\nfirst\n"+strings.Repeat("noise\n", 1000)+"last")
	}
	wantInOrder(t, render(t, b.Record, "text"), "Flood/n=0, Flood/n=1 and Flood/n=2 failed: exit status 3", "first", "… 972 lines left out …", "last")
}

func TestPageLeadsWithItsConclusion(t *testing.T) {
	page := render(t, recordtest.Calibration(), "html")
	wantInOrder(t, page, `<p class="conclusion">On this CPU, take direct when rows/values &lt; 0.4`,
		"<table>", "<details><summary>The times of all 71 shapes", `src="data:image/svg`, "<h2>Method</h2>")
	if all, embedded := strings.Count(page, "src="), strings.Count(page, `src="data:`); all != 4 || embedded != 4 || strings.Contains(page, "href=") {
		t.Errorf("the page has %d sources, %d of them embedded; want 4, 4 and no link", all, embedded)
	}
	wantInOrder(t, render(t, recordtest.Compare(), "html"), "Partial results", "<h2>Summary</h2>", "<table>", "<h2>Plots</h2>")
}

func TestSave(t *testing.T) {
	dir := t.TempDir()
	paths, err := Save(dir, recordtest.Tuning(), plots.Of(recordtest.Tuning()))
	if err != nil {
		t.Fatal(err)
	}
	want := [][2]string{
		{"report.md", "![The best cutoff is 24](tuning-Sort.svg)"}, {"report.html", "<!DOCTYPE html>"},
		{"tuning-Sort.svg", "<svg"}, {"tuning-Sort.png", "\x89PNG"},
	}
	if diff := cmp.Diff(mapped(want, func(file [2]string) string { return filepath.Join(dir, file[0]) }), paths); diff != "" {
		t.Fatal(diff)
	}
	for i, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		wantInOrder(t, string(content), want[i][1])
	}
	if _, err := Save(filepath.Join(dir, "missing"), recordtest.Tuning(), figure.Set{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("saving into a missing folder gave %v", err)
	}
}

func TestGateRuleWrapsOnThePage(t *testing.T) {
	wantInOrder(t, render(t, recordtest.SteppedCalibration(), "html"), ".prose {", "white-space: normal", `<td class="prose ">rows/values &lt; 0.5 (values under`)
}

func TestCalibrationTableRunsAlongItsAxis(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Name: "Search"}, "linear", "binary", "gated")
	for _, n := range []int{16, 64, 32} {
		b.Add(shapes.Cell{shapes.P("n", n)}, 100, 0.5, 0.5)
	}
	b.Calibrations = []results.Calibration{{Axis: "n"}}
	wantInOrder(t, render(t, b.Record, "markdown"), "The times of all 3 shapes", " 16 |", " 32 |", " 64 |")
}

func TestTitleDoesNotRepeatItself(t *testing.T) {
	rec := recordtest.Calibration()
	rec.Matrix = "calibrate"
	wantInOrder(t, render(t, rec, "html"), "<h1>abbench calibrate</h1>")
}
