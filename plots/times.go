package plots

import (
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/report/human"
)

// timesFigure draws each variant's time along the axis, in a small panel for
// each setting.
func timesFigure(s sweep) Figure {
	settings := human.Grouped(s.series, func(one results.Series) string { return one.Setting.Name() })
	names := []string{s.series[0].Baseline}
	for _, same := range human.Grouped(s.series, func(one results.Series) string { return one.Variant }) {
		names = append(names, same[0].Variant)
	}
	names = names[:min(len(names), len(pens))]
	var entries []legendEntry
	for i, name := range names {
		entries = append(entries, pens[i].entry(name, ""))
	}
	for _, f := range s.flags() {
		entries = append(entries, legendEntry{name: f.name, line: f.style})
	}

	const keysAcross, keyHeight = 4, 18
	keyRows := slices.Collect(slices.Chunk(entries, keysAcross))
	tiles := draw.Tiles{Cols: min(len(settings), 3), PadX: 14, PadY: 10}
	tiles.Rows = (len(settings) + tiles.Cols - 1) / tiles.Cols
	panelHeight := []vg.Length{320, 240, 190}[tiles.Cols-1]
	x := s.gateAxis([]int{10, 6, 4}[tiles.Cols-1])
	return Figure{
		Title:      "Time per operation along " + s.axisName(),
		footer:     human.Join(" ", "Bands hold the middle half of the replicates. Each panel has its own time scale.", s.conditions()),
		bodyHeight: vg.Length(tiles.Rows)*panelHeight + vg.Length(len(keyRows))*keyHeight,
		body: func(c draw.Canvas) {
			for _, row := range keyRows {
				strip := takeTop(&c, keyHeight)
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
func (s sweep) drawTimes(c draw.Canvas, x axis, names []string, setting []results.Series) {
	curves := make([][]reading, len(names))
	for _, one := range setting {
		curves[0] = s.timeReadings(one, one.Baseline, func(p results.Point) float64 { return p.BaselineNS })
		if i := slices.Index(names, one.Variant); i > 0 {
			curves[i] = s.timeReadings(one, one.Variant, func(p results.Point) float64 { return p.VariantNS })
		}
	}
	_, times := extents(curves...)
	y := spanning("", times)

	const titleHeight = 28
	title := wrap(boldText(), human.Setting(s.unusual(setting[0])), c.Size().X, 2)
	strip := takeTop(&c, titleHeight)
	strip.Max.Y = strip.Min.Y + title.height() + 2
	title.draw(c, strip.Rectangle)

	p := newPanel(c, x, y.marked(y.roundValues(6), human.RoundTime))
	for _, f := range s.flags() {
		p.vertical(f.style, f.x)
	}
	for i, readings := range curves {
		p.curve(pens[i], readings)
	}
}

func (s sweep) timeReadings(one results.Series, variant string, time func(results.Point) float64) []reading {
	readings := make([]reading, len(one.Points))
	for i, p := range one.Points {
		cell := s.rec.Cells[p.Cell]
		var times []float64
		for _, r := range cell.Replicates {
			if ns := r.NSPerOp(slices.Index(cell.Variants, variant)); ns > 0 {
				times = append(times, ns)
			}
		}
		if len(times) == 0 {
			times = []float64{time(p)}
		}
		slices.Sort(times)
		readings[i] = reading{p.X, time(p), stat.Quantile(0.25, stat.Empirical, times, nil), stat.Quantile(0.75, stat.Empirical, times, nil)}
	}
	return readings
}
