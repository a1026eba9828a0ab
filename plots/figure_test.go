package plots

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

func TestFigureNames(t *testing.T) {
	twins := recordtest.New()
	for _, name := range []string{"../a b", "A|B", "速度"} {
		twins.Begin(results.Experiment{Name: name}, "old", "new").Sweep("n", nil, 2, 1, 4)
	}
	const gated = "crossover-dictview-paths times-dictview-paths heatmap-dictview-paths changes"
	for rec, want := range map[*results.Record]string{
		recordtest.Run():               gated,
		recordtest.Calibration():       gated,
		twins.Record:                   "crossover-a-b times-a-b crossover-A-B-2 times-A-B-2 crossover times changes",
		recordtest.Tuning():            "tuning-Sort",
		recordtest.Odd()["all failed"]: "",
	} {
		var names []string
		for _, f := range allCharts(rec) {
			names = append(names, f.name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got figures %q, want %q", got, want)
		}
	}
}

func TestLargeRunHasFewFigures(t *testing.T) {
	if set := Of(recordtest.Large(600)); len(set.Figures) != 9 || set.Omitted != 2 {
		t.Errorf("got %d figures and %d experiments left out, want 9 and 2", len(set.Figures), set.Omitted)
	}
}

// svgText checks that a figure is only shapes and text at real places, and returns the text.
func svgText(t *testing.T, f chart) string {
	t.Helper()
	var svg bytes.Buffer
	if err := f.writeSVG(&svg); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatalf("%s: %v", f.name, err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			unreal := func(a xml.Attr) bool { return strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf") }
			if !slices.Contains([]string{"svg", "g", "path", "text"}, token.Name.Local) || slices.ContainsFunc(token.Attr, unreal) {
				t.Fatalf("%s holds %v", f.name, token)
			}
		}
	}
}

func TestHostileNamesStayText(t *testing.T) {
	safe := regexp.MustCompile(`^[a-z][\w-]*$`)
	for _, name := range recordtest.HostileNames {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := strings.NewReplacer("\n", `\n`, "\r", `\r`, "\x1b", `\x1b`, "\a", `\a`, "\x00", `\x00`,
				"\u202e", `\u202e`, "\ufeff", `\ufeff`, "\xff", "\ufffd").Replace(name)
			for _, f := range allCharts(recordtest.Named(name)) {
				if !safe.MatchString(f.name) {
					t.Errorf("%q is no safe file name", f.name)
				}
				if text := svgText(t, f); !strings.Contains(text, want) {
					t.Errorf("%s lacks %q in %q", f.name, want, text)
				}
			}
		})
	}
}

func TestOddRecordsAreDrawn(t *testing.T) {
	for name, rec := range recordtest.Odd() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, f := range allCharts(rec) {
				svgText(t, f)
				var image bytes.Buffer
				if err := f.writePNG(&image); err != nil {
					t.Fatal(err)
				}
				if config, err := png.DecodeConfig(&image); err != nil || config.Width != 1511 {
					t.Errorf("%s is %d pixels wide (%v), want 1511", f.name, config.Width, err)
				}
			}
		})
	}
}

func TestEqualTimesDoNotHideTheBaseline(t *testing.T) {
	b := recordtest.New().Begin(results.Experiment{Name: "Same"}, "old", "new")
	for _, n := range []int{1, 10, 100} {
		b.Add(shapes.Cell{shapes.P("n", n)}, float64(n), 1)
	}
	curves := slices.DeleteFunc(painted(allCharts(b.Record)[1]).strokes, func(s stroke) bool { return len(s.points) != 3 })
	if beneath, onTop := curves[0], curves[len(curves)-1]; beneath.width <= onTop.width {
		t.Errorf("a curve %v wide hides one %v wide", onTop.width, beneath.width)
	}
}

func allCharts(rec *results.Record) []chart {
	charts, _ := chartsOf(rec)
	return charts
}

func TestSidesShareOneChart(t *testing.T) {
	charts := allCharts(recordtest.Sides())
	if len(charts) != 1 {
		t.Fatalf("got %d charts, want 1", len(charts))
	}
	counts := map[string]int{}
	for _, l := range labelsOf(charts[0]) {
		counts[l.text]++
	}
	for text, want := range map[string]int{
		"example.com/codec: v1 → v3, pgo, old": 1, "Decode": 1, "pgo": 4,
		"Encode with GOMAXPROCS=1": 1, "Encode with GOMAXPROCS=4": 1,
	} {
		if counts[text] != want {
			t.Errorf("%q is drawn %d times, want %d", text, counts[text], want)
		}
	}
}

func TestCurvesThatDifferInProcsAreNamedApart(t *testing.T) {
	for _, c := range allCharts(recordtest.Procs()) {
		text := svgText(t, c)
		if !strings.Contains(text, "GOMAXPROCS=1") || !strings.Contains(text, "GOMAXPROCS=4") {
			t.Errorf("%s does not tell the rows apart: %s", c.name, text)
		}
	}
}
