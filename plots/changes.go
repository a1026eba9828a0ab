package plots

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/report/human"
	"github.com/abbench/abbench/shapes"
)

const mostChanges = 80

// A line of the chart is a comparison, or the heading of those that follow.
type line struct {
	name string
	*results.Comparison
}

// changesFigure draws each cell's change with its interval.
func changesFigure(rec *results.Record) (Figure, bool) {
	all := slices.DeleteFunc(slices.Clone(rec.Comparisons), func(c results.Comparison) bool {
		return !c.Measured() || human.Concluded(rec, rec.Cells[c.Cell].Experiment)
	})
	if len(all) == 0 {
		return Figure{}, false
	}
	shown := human.Top(all, mostChanges, human.Newsworthiness)
	f := Figure{
		Title:  "Change in time for each cell",
		footer: "Bars are 95% intervals. Blue: faster. Orange: slower. Grey: same or unsure. Ring: a control cell. The scale is not linear.",
	}
	if len(shown) < len(all) {
		f.Title = fmt.Sprintf("Change in time for %d of %s: slower ones first, then the largest", len(shown), human.Plural(len(all), "cell"))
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
	var lines []line
	for _, group := range human.Grouped(comparisons, heading) {
		shared := rec.Cells[group[0].Cell].Params
		for _, c := range group {
			shared = slices.DeleteFunc(slices.Clone(shared), func(p shapes.Param) bool { return !slices.Contains(rec.Cells[c.Cell].Params, p) })
		}
		lines = append(lines, line{name: heading(group[0])})
		for _, c := range group {
			cell, name := rec.Cells[c.Cell], c.Name
			if !rec.Experiments[cell.Experiment].GoBenchmark {
				own := slices.DeleteFunc(slices.Clone(cell.Params), func(p shapes.Param) bool { return slices.Contains(shared, p) })
				name = cmp.Or(human.Setting(own), human.Setting(cell.Params), name)
			}
			lines = append(lines, line{name, &c})
		}
	}
	return lines
}

func drawChanges(c draw.Canvas, lines []line) {
	const indent, widestName, numberWidth, tickWidth = 8, 290, 52, 42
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
