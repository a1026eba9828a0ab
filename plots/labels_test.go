package plots

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// A placement is a canvas's origin and the angle of its x axis.
type placement struct {
	origin vg.Point
	angle  float64
}

func (p placement) of(at vg.Point) vg.Point {
	sin, cos := math.Sincos(p.angle)
	return p.origin.Add(vg.Point{X: at.X*vg.Length(cos) - at.Y*vg.Length(sin), Y: at.X*vg.Length(sin) + at.Y*vg.Length(cos)})
}

type drawnLabel struct {
	text    string
	corners [4]vg.Point
}

type stroke struct {
	width  vg.Length
	points []vg.Point
}

// A labelCanvas notes where each piece of text and each line lands on the figure.
type labelCanvas struct {
	recorder.Canvas
	placement
	saved   []placement
	labels  []drawnLabel
	width   vg.Length
	strokes []stroke
}

func (c *labelCanvas) Push()                 { c.saved = append(c.saved, c.placement) }
func (c *labelCanvas) Pop()                  { c.placement, c.saved = c.saved[len(c.saved)-1], c.saved[:len(c.saved)-1] }
func (c *labelCanvas) Translate(by vg.Point) { c.origin = c.of(by) }
func (c *labelCanvas) Rotate(angle float64)  { c.angle += angle }

func (c *labelCanvas) SetLineWidth(width vg.Length) { c.width = width }

func (c *labelCanvas) Stroke(path vg.Path) {
	s := stroke{width: c.width}
	for _, part := range path {
		if part.Type == vg.MoveComp || part.Type == vg.LineComp {
			s.points = append(s.points, c.of(part.Pos))
		}
	}
	c.strokes = append(c.strokes, s)
}

func (c *labelCanvas) FillString(face font.Face, at vg.Point, text string) {
	const capitalHeight = 0.73
	right, top := at.X+face.Width(text), at.Y+capitalHeight*face.Font.Size
	c.labels = append(c.labels, drawnLabel{text, [4]vg.Point{
		c.of(at), c.of(vg.Point{X: right, Y: at.Y}), c.of(vg.Point{X: right, Y: top}), c.of(vg.Point{X: at.X, Y: top}),
	}})
}

func painted(f chart) *labelCanvas {
	var c labelCanvas
	f.paint(draw.NewCanvas(&c, figureWidth, f.height()))
	return &c
}

func labelsOf(f chart) []drawnLabel {
	return slices.DeleteFunc(painted(f).labels, func(l drawnLabel) bool { return l.text == "" })
}

// keepsOut reports that other lies wholly beyond one of l's sides.
func (l drawnLabel) keepsOut(other drawnLabel) bool {
	for i, corner := range l.corners {
		inward := l.corners[(i+1)%4].Sub(corner)
		if !slices.ContainsFunc(other.corners[:], func(p vg.Point) bool { return p.Sub(corner).Dot(inward) > 0 }) {
			return true
		}
	}
	return false
}

func TestLabelsNeitherOverlapNorLeaveTheFigure(t *testing.T) {
	records := recordtest.Odd()
	for name, rec := range map[string]*results.Record{
		"run": recordtest.Run(), "calibration": recordtest.Calibration(), "tuning": recordtest.Tuning(), "compare": recordtest.Compare(),
		"crossings": recordtest.Crossings(), "large": recordtest.Large(100), "stepped": recordtest.SteppedCalibration(),
		"sides": recordtest.Sides(), "procs": recordtest.Procs(), "metrics": recordtest.Metrics(),
		"long words": recordtest.Named(strings.Repeat("W", 150)), "many words": recordtest.Named(strings.Repeat("word ", 30)),
	} {
		records[name] = rec
	}
	for name, rec := range records {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, f := range allCharts(rec) {
				labels, whole := labelsOf(f), draw.Canvas{Rectangle: box(0, 0, figureWidth, f.height())}
				for i, l := range labels {
					if slices.ContainsFunc(l.corners[:], func(p vg.Point) bool { return !whole.Contains(p) }) {
						t.Errorf("%s: %q is clipped", f.name, l.text)
					}
					for _, other := range labels[:i] {
						if !l.keepsOut(other) && !other.keepsOut(l) {
							t.Errorf("%s: %q overlaps %q", f.name, l.text, other.text)
						}
					}
				}
			}
		})
	}
}

// touches reports that a stroke, with its width, runs over any part of l.
func (s stroke) touches(l drawnLabel) bool {
	for i := 1; i < len(s.points); i++ {
		from, to := s.points[i-1], s.points[i]
		along := to.Sub(from)
		if along == (vg.Point{}) {
			continue
		}
		side := vg.Point{X: -along.Y, Y: along.X}.Scale(s.width / 2 / vg.Length(math.Sqrt(float64(along.Dot(along)))))
		segment := drawnLabel{corners: [4]vg.Point{from.Sub(side), to.Sub(side), to.Add(side), from.Add(side)}}
		if !l.keepsOut(segment) && !segment.keepsOut(l) {
			return true
		}
	}
	return false
}

func TestNoGateCurveOrBarRunsThroughALabel(t *testing.T) {
	stepAtATile, lateCrossing := recordtest.SteppedCalibration(), recordtest.Run()
	stepAtATile.Calibrations[0].Recommended.Gate = recordtest.Gate(0.5, shapes.Step{From: 128_000, At: 0.05})
	lateCrossing.Crossovers[2].High = 4
	for _, rec := range []*results.Record{recordtest.Calibration(), recordtest.SteppedCalibration(), stepAtATile, lateCrossing} {
		// The chart of changes paints its headings over its lines.
		for _, f := range allCharts(rec)[:3] {
			strokes := slices.DeleteFunc(painted(f).strokes, func(s stroke) bool { return s.width < 1 })
			for _, l := range labelsOf(f) {
				if slices.ContainsFunc(strokes, func(s stroke) bool { return s.touches(l) }) {
					t.Errorf("%s: a line runs through %q", f.name, l.text)
				}
			}
		}
	}
}

func TestFiguresExplainThemselves(t *testing.T) {
	for _, test := range []struct {
		rec    *results.Record
		figure int
		want   []string
	}{
		{recordtest.Calibration(), 0, []string{
			"direct is faster than unpack when rows/values is below 0.5 to 0.92, by setting", "dictview-paths · Test CPU @ 2.80GHz, linux/amd64 · go1.26.0",
			"recommended gate 0.4", "current gate 0.5", "← direct is faster · unpack is faster →", "1/16", "2× faster", "values=128k", "crosses at 0.92 (0.874–0.966)",
		}},
		{recordtest.Calibration(), 1, []string{"unpack", "direct", "500 ns", "10 µs", "values=4M"}},
		{recordtest.Calibration(), 2, []string{"rows", "values", "100k", "-89%", "+111%", "stepped gate: rows/values < 0.4 (values under 128k) or < 0.6 (values 128k and up)"}},
		{recordtest.SteppedCalibration(), 2, []string{
			"recommended gate: rows/values < 0.5 (values under 40,300), < 0.304 (values 40,300 to 508k) or < 0.177 (values 508k and up)",
		}},
		{recordtest.Calibration(), 3, []string{
			"Change in time for each cell", "rows/values=0.0625", "dictview-paths: unpack → direct · fresh shapes",
			"dictview-paths: unpack → direct · arm=String>StringView, values=4M, nulls=none, allocator=recycle",
		}},
		{recordtest.Crossings(), 0, []string{"no crossing in this range", "crosses at 32 and 128", "steps at 128 (122–134)"}},
		{recordtest.Run(), 3, []string{"decimal-parse: old → new", "text=rounded scale", "+5.0%", "-99%", "0%", "+10%"}},
		{recordtest.Tuning(), 0, []string{"The best cutoff is 24", "current 12", "best 24", "40%"}},
		{recordtest.Compare(), 0, []string{"PARTIAL: the run ended early · Test CPU @ 2.80GHz, linux/amd64 · go1.26.0", "Sized/n=10"}},
		{recordtest.Large(600), 8, []string{"Change in time for 80 of 600 cells: slower ones first, then the largest", "+2.0%"}},
	} {
		f := allCharts(test.rec)[test.figure]
		labels := labelsOf(f)
		for _, want := range test.want {
			if !slices.ContainsFunc(labels, func(l drawnLabel) bool { return l.text == want }) {
				t.Errorf("%s lacks the label %q", f.name, want)
			}
		}
	}
}

func TestFootersExplainOnlyTheMarksShown(t *testing.T) {
	for _, f := range allCharts(recordtest.Large(20)) {
		for _, absent := range []string{"crossing", "diamond", "Ring"} {
			if strings.Contains(f.footer, absent) {
				t.Errorf("%s has no %s, but says %q", f.name, absent, f.footer)
			}
		}
	}
}
