package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

const (
	panelsAcross     = 3  // at most
	keysAcross       = 4  // variants named on one line of the key
	keyHeight        = 18 // of such a line
	keyGap           = 4  // between the key of the gates and that of the variants
	panelTitleHeight = 28 // two lines of text
)

// timesChart draws each variant's time along the axis, in a small panel for
// each setting.
func timesChart(s sweep) chart {
	settings := human.Grouped(s.series, func(one analysis.Series) string { return one.Label.Name() })
	names := []string{s.series[0].Baseline}
	for _, same := range human.Grouped(s.series, func(one analysis.Series) string { return one.Variant }) {
		names = append(names, same[0].Variant)
	}
	names = names[:min(len(names), len(pens))]
	var entries []legendEntry
	for i, name := range names {
		entries = append(entries, pens[i].entry(name, ""))
	}
	key := s.gateKey()

	keyRows := slices.Collect(slices.Chunk(entries, keysAcross))
	tiles := draw.Tiles{Cols: min(len(settings), panelsAcross), PadX: 14, PadY: 10}
	tiles.Rows = (len(settings) + tiles.Cols - 1) / tiles.Cols
	panelHeight := []vg.Length{320, 240, 190}[tiles.Cols-1]
	x := s.gateAxis([]int{10, 6, 4}[tiles.Cols-1])
	return chart{
		title:      "Time per operation along " + s.axisName(),
		footer:     human.Join(" ", "Bands are 95% intervals. They include the machine's drift, which cancels in a ratio.", s.conditions()),
		bodyHeight: key.height() + keyGap + vg.Length(tiles.Rows)*panelHeight + vg.Length(len(keyRows))*keyHeight,
		body: func(c draw.Canvas) {
			key.draw(&c, lineSample)
			takeTop(&c, keyGap)
			for _, row := range keyRows {
				strip := takeTop(&c, keyHeight)
				strip.Min.X -= legendIndent
				for i := range row {
					legend(draw.Tiles{Rows: 1, Cols: keysAcross}.At(strip, i, 0), row[i:i+1])
				}
			}
			for i, setting := range settings {
				s.drawTimes(tiles.At(c, i%tiles.Cols, i/tiles.Cols), x, names, setting)
			}
		},
	}
}

// drawTimes draws the series of one setting. The variant names[i] takes pens[i].
func (s sweep) drawTimes(c draw.Canvas, x axis, names []string, setting []analysis.Series) {
	curves := make([][]reading, len(names))
	for _, one := range setting {
		curves[0] = s.timeReadings(one, one.Baseline, func(p analysis.Point) float64 { return p.BaselineNS })
		if i := slices.Index(names, one.Variant); i > 0 {
			curves[i] = s.timeReadings(one, one.Variant, func(p analysis.Point) float64 { return p.VariantNS })
		}
	}
	_, times := extents(curves...)
	y := spanning("", times)

	title := wrap(boldText(), human.Setting(s.unusual(setting[0])), c.Size().X, 2)
	strip := takeTop(&c, panelTitleHeight)
	strip.Max.Y = strip.Min.Y + title.height() + 2
	title.draw(c, strip.Rectangle)

	p := newPanel(c, x, y.marked(y.roundValues(6), human.RoundTime))
	for _, g := range s.gates() {
		p.vertical(g.style, g.Threshold(setting[0].Setting))
	}
	// The baseline is wider, so that a variant with the same times does not hide it.
	p.StrokeLines(solid(pens[0].color, 3), p.path(curves[0]))
	for i, readings := range curves {
		p.curve(pens[i], readings)
	}
}

func (s sweep) timeReadings(one analysis.Series, variant string, time func(analysis.Point) float64) []reading {
	readings := make([]reading, len(one.Points))
	for i, p := range one.Points {
		factor := uncertainty(s.rec.Cells[p.Cell], variant)
		readings[i] = reading{p.X, time(p), time(p) / factor, time(p) * factor}
	}
	return readings
}

// uncertainty is the factor from a variant's time to either end of its 95% interval,
// or 1 if it has none.
func uncertainty(cell results.Cell, variant string) float64 {
	index := slices.Index(cell.Variants, variant)
	if index < 0 || len(cell.Replicates) == 0 {
		return 1
	}
	e := analysis.Estimated(cell.Replicates, func(r results.Replicate) float64 { return math.Log(r.NSPerOp(index)) })
	if e.Known() {
		return math.Exp(e.HalfWidth())
	}
	return 1
}
