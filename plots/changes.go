package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

const (
	// mostChanges bounds the lines of the chart.
	mostChanges = 80
	// mostCalibratedChanges is greater, since a calibration's smallest changes are the
	// ones that place its crossings.
	mostCalibratedChanges = 200
)

// The measures of the chart of changes.
const (
	changeAxisHeight vg.Length = 20  // the room for the axis
	changeIndent     vg.Length = 8   // before a name, and between columns
	widestName       vg.Length = 340 // for a cell's name and its variant's together
	widestVariant    vg.Length = 110 // for a variant's name
	changeWidth      vg.Length = 52  // for the change, as a number
	changeTickWidth  vg.Length = 32  // from one tick to the next, at least
	changeTextSize   vg.Length = 9
)

// A line of the chart is a comparison, or the heading of those that follow.
type line struct {
	// name is empty for a cell's later variants.
	name string
	// variant is empty where the heading names it.
	variant string
	shaded  bool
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
	shown := human.TopCells(all, most, func(c results.Comparison) results.Comparison { return c })
	var controls string
	if slices.ContainsFunc(shown, func(c results.Comparison) bool { return c.Control }) {
		controls = "Ring: a control cell."
	}
	f := chart{
		title:  "Change in time for each cell",
		footer: human.Join(" ", "Bars are 95% intervals. Blue: faster. Orange: slower. Grey: same or unsure.", controls, "The scale is not linear."),
	}
	if len(shown) < len(all) {
		f.title = fmt.Sprintf("Change in time for %d of %s: slower ones first, then the largest", len(byCell(shown)), human.Plural(len(byCell(all)), "cell"))
	}
	lines := linesOf(rec, shown)
	f.bodyHeight = vg.Length(len(lines))*lineHeight + changeAxisHeight
	f.body = func(c draw.Canvas) { drawChanges(c, lines) }
	return f, true
}

func byCell(comparisons []results.Comparison) [][]results.Comparison {
	return human.Grouped(comparisons, func(c results.Comparison) int { return c.Cell })
}

// linesOf puts the comparisons of each experiment, or each package of Go benchmarks,
// under a heading.
func linesOf(rec *results.Record, comparisons []results.Comparison) []line {
	cellOf := func(c results.Comparison) results.Cell { return rec.Cells[c.Cell] }
	heading := func(c results.Comparison) string {
		e := rec.Experiments[cellOf(c).Experiment]
		if e.GoBenchmark {
			e.Name = ""
		}
		return human.Join(": ", human.Join(" ", e.Package, e.Name), c.Baseline)
	}
	sharesName := human.SharedNames(rec.Cells)
	var lines []line
	add := func(group []results.Comparison, setting string) {
		variants := variantsOf(group)
		lines = append(lines, line{name: human.Join(" · ", heading(group[0])+" → "+strings.Join(variants, ", "), setting)})
		common := commonParams(rec, group)
		for i, cell := range byCell(group) {
			name := cellName(rec, cellOf(cell[0]), common)
			if sharesName[cell[0].Cell] {
				name = human.WithProcs(name, cellOf(cell[0]).Procs)
			}
			for _, c := range cell {
				l := line{name: name, shaded: i%2 == 1, Comparison: &c}
				if len(variants) > 1 {
					l.variant = c.Variant
				}
				lines = append(lines, l)
				name = ""
			}
		}
	}
	for _, group := range human.Grouped(comparisons, heading) {
		calibration := human.CalibrationOf(rec, cellOf(group[0]).Experiment)
		if calibration == nil {
			add(group, "")
			continue
		}
		for _, part := range human.BySweep(group, calibration.Axis, cellOf) {
			if cell := cellOf(part[0]); cell.Fresh {
				add(part, "fresh shapes")
			} else {
				add(part, human.Setting(cell.Params.Without(calibration.Axis)))
			}
		}
	}
	return lines
}

func variantsOf(comparisons []results.Comparison) []string {
	var variants []string
	for _, c := range comparisons {
		if !slices.Contains(variants, c.Variant) {
			variants = append(variants, c.Variant)
		}
	}
	return variants
}

// commonParams returns the params that the cells of all the comparisons have.
func commonParams(rec *results.Record, comparisons []results.Comparison) shapes.Cell {
	common := slices.Clone(rec.Cells[comparisons[0].Cell].Params)
	for _, c := range comparisons {
		common = slices.DeleteFunc(common, func(p shapes.Param) bool { return !slices.Contains(rec.Cells[c.Cell].Params, p) })
	}
	return common
}

// cellName names an experiment's cell by what sets it apart from the others.
func cellName(rec *results.Record, cell results.Cell, common shapes.Cell) string {
	e := rec.Experiments[cell.Experiment]
	if e.GoBenchmark {
		return cell.Name
	}
	own := slices.Clone(cell.Params)
	if len(own) > len(common) {
		own = slices.DeleteFunc(own, func(p shapes.Param) bool { return slices.Contains(common, p) })
	}
	for i := range own {
		own[i].Axis = human.Axis(own[i].Axis, e.Gate)
	}
	return cmp.Or(human.Setting(own), cell.Name)
}

func changeText() text.Style {
	style := plainText()
	style.Font.Size = changeTextSize
	return style
}

// columnWidth returns the room that one text of each comparison needs, up to widest.
func columnWidth(lines []line, textOf func(line) string, widest vg.Length) vg.Length {
	var width vg.Length
	for _, l := range lines {
		if l.Comparison != nil && textOf(l) != "" {
			width = max(width, changeText().Width(fit(changeText(), textOf(l), widest))+changeIndent)
		}
	}
	return width
}

func drawChanges(c draw.Canvas, lines []line) {
	var readings []reading
	for _, l := range lines {
		if l.Comparison != nil {
			readings = append(readings, reading{y: l.Ratio, low: cmp.Or(l.Low, l.Ratio), high: cmp.Or(l.High, l.Ratio)})
		}
	}
	variantWidth := columnWidth(lines, func(l line) string { return l.variant }, widestVariant)
	nameRoom := widestName - variantWidth
	nameWidth := columnWidth(lines, func(l line) string { return l.name }, nameRoom)
	area := draw.Crop(c, nameWidth+variantWidth+2*changeIndent, -changeWidth, 0, 0)
	_, ratios := extents(readings)
	p := newPanel(area, changeAxis(ratios, int(area.Size().X/changeTickWidth)), axis{})
	p.vertical(solid(grey, 1), 1)
	style := changeText()
	step := p.Size().Y / vg.Length(len(lines))
	for i, l := range lines {
		y := p.Max.Y - (vg.Length(i)+0.5)*step
		row := box(c.Min.X, y-step/2, c.Max.X, y+step/2)
		if l.Comparison == nil {
			fill(c, faint, row)
			label(c, boldText(), c.Min.X+2, y, text.XLeft, fit(boldText(), l.name, c.Size().X-changeIndent))
			continue
		}
		if l.shaded {
			fill(c, translucent(grey, 0.07), row)
		}
		label(c, style, c.Min.X+changeIndent, y, text.XLeft, fit(style, l.name, nameRoom))
		label(c, style, c.Min.X+changeIndent+nameWidth, y, text.XLeft, fit(style, l.variant, widestVariant))
		label(c, style, c.Max.X-2, y, text.XRight, fit(style, human.Change(l.Ratio), changeWidth))
		with := verdictPen(*l.Comparison)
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
