package plots

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// A calibration gets more lines, since its smallest changes are the ones that
// place its crossings.
const mostChanges, mostCalibratedChanges = 80, 200

// A line of the chart is a comparison, or the heading of those that follow.
type line struct {
	name string
	*results.Comparison
}

// changesChart draws each cell's change with its interval.
func changesChart(rec *results.Record) (chart, bool) {
	all := slices.DeleteFunc(slices.Clone(rec.Comparisons), func(c results.Comparison) bool {
		return !c.Measured() || human.Tuned(rec, rec.Cells[c.Cell].Experiment)
	})
	if len(all) == 0 {
		return chart{}, false
	}
	most := mostChanges
	if len(rec.Calibrations) > 0 {
		most = mostCalibratedChanges
	}
	shown := human.Top(all, most, human.Newsworthiness)
	var controls string
	if slices.ContainsFunc(shown, func(c results.Comparison) bool { return c.Control }) {
		controls = "Ring: a control cell."
	}
	f := chart{
		title:  "Change in time for each cell",
		footer: human.Join(" ", "Bars are 95% intervals. Blue: faster. Orange: slower. Grey: same or unsure.", controls, "The scale is not linear."),
	}
	if len(shown) < len(all) {
		f.title = fmt.Sprintf("Change in time for %d of %s: slower ones first, then the largest", len(shown), human.Plural(len(all), "cell"))
	}
	lines := linesOf(rec, shown)
	const axisHeight = 20
	f.bodyHeight = vg.Length(len(lines))*lineHeight + axisHeight
	f.body = func(c draw.Canvas) { drawChanges(c, lines) }
	return f, true
}

func linesOf(rec *results.Record, comparisons []results.Comparison) []line {
	heading := func(c results.Comparison) string {
		e := rec.Experiments[rec.Cells[c.Cell].Experiment]
		if e.GoBenchmark {
			e.Name = ""
		}
		return human.Join(": ", human.Join(" ", e.Package, e.Name), c.Baseline+" → "+c.Variant)
	}
	cellOf := func(c results.Comparison) results.Cell { return rec.Cells[c.Cell] }
	var lines []line
	for _, group := range human.Grouped(comparisons, heading) {
		calibration := human.CalibrationOf(rec, cellOf(group[0]).Experiment)
		if calibration == nil {
			lines = append(lines, section(rec, heading(group[0]), group)...)
			continue
		}
		for _, part := range human.BySweep(group, calibration.Axis, cellOf) {
			setting := human.Setting(cellOf(part[0]).Params.Without(calibration.Axis))
			if cellOf(part[0]).Fresh {
				setting = "fresh shapes"
			}
			lines = append(lines, section(rec, human.Join(" · ", heading(part[0]), setting), part)...)
		}
	}
	return lines
}

// section returns a heading, then a line for each comparison, named by what sets
// it apart from the others.
func section(rec *results.Record, heading string, group []results.Comparison) []line {
	shared := slices.Clone(rec.Cells[group[0].Cell].Params)
	for _, c := range group {
		shared = slices.DeleteFunc(shared, func(p shapes.Param) bool { return !slices.Contains(rec.Cells[c.Cell].Params, p) })
	}
	lines := []line{{name: heading}}
	for _, c := range group {
		cell, name := rec.Cells[c.Cell], c.Name
		if e := rec.Experiments[cell.Experiment]; !e.GoBenchmark {
			own := slices.Clone(cell.Params)
			if len(own) > len(shared) {
				own = slices.DeleteFunc(own, func(p shapes.Param) bool { return slices.Contains(shared, p) })
			}
			for i := range own {
				own[i].Axis = human.Axis(own[i].Axis, e.Gate)
			}
			name = cmp.Or(human.Setting(own), name)
		}
		lines = append(lines, line{name, &c})
	}
	return lines
}

func drawChanges(c draw.Canvas, lines []line) {
	const indent, widestName, numberWidth, tickWidth = 8, 340, 52, 32
	style := plainText()
	style.Font.Size = 9
	var readings []reading
	var nameWidth vg.Length
	for _, l := range lines {
		if l.Comparison != nil {
			readings = append(readings, reading{y: l.Ratio, low: cmp.Or(l.Low, l.Ratio), high: cmp.Or(l.High, l.Ratio)})
			nameWidth = max(nameWidth, style.Width(fit(style, l.name, widestName)))
		}
	}
	area := draw.Crop(c, nameWidth+3*indent, -numberWidth, 0, 0)
	_, ratios := extents(readings)
	p := newPanel(area, changeAxis(ratios, int(area.Size().X/tickWidth)), axis{})
	p.vertical(solid(grey, 1), 1)
	step := p.Size().Y / vg.Length(len(lines))
	for i, l := range lines {
		y := p.Max.Y - (vg.Length(i)+0.5)*step
		row := box(c.Min.X, y-step/2, c.Max.X, y+step/2)
		if l.Comparison == nil {
			fill(c, faint, row)
			label(c, boldText(), c.Min.X+2, y, text.XLeft, fit(boldText(), l.name, c.Size().X-indent))
			continue
		}
		if i%2 == 0 {
			fill(c, translucent(grey, 0.05), row)
		}
		with := verdictPen(*l.Comparison)
		label(c, style, c.Min.X+indent, y, text.XLeft, fit(style, l.name, widestName))
		label(c, style, c.Max.X-2, y, text.XRight, fit(style, human.Change(l.Ratio), numberWidth))
		if l.HasInterval() {
			p.whisker(solid(with.color, 1), l.Low, l.High, y)
		}
		p.DrawGlyphNoClip(with.glyph(), vg.Point{X: p.x(l.Ratio), Y: y})
	}
}

func verdictPen(c results.Comparison) pen {
	with := pen{grey, draw.CircleGlyph{}}
	switch c.Verdict {
	case results.Faster:
		with.color = blue
	case results.Slower:
		with = pen{vermilion, draw.BoxGlyph{}}
	}
	if c.Control {
		with.shape = draw.RingGlyph{}
	}
	return with
}
