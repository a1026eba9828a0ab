package plots

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/report/human"
	"github.com/abbench/abbench/shapes"
)

const ratioPanelHeight vg.Length = 340

// crossoverFigure draws the ratio of the times along the axis.
func crossoverFigure(s sweep) Figure {
	var readings []reading
	for _, one := range s.series {
		readings = append(readings, ratioReadings(one)...)
	}
	_, ratios := extents(readings)
	x, y := s.gateAxis(9), ratioAxis(human.Pairing(s.series), ratios, 8)
	families := s.families()
	return Figure{
		Title: s.finding,
		footer: human.Join(" ", "Bands are 95% intervals. The bar beneath each crossing is its 95% interval.",
			s.gateNote(), s.conditions()),
		bodyHeight: vg.Length(len(families)) * ratioPanelHeight,
		body: func(c draw.Canvas) {
			for _, family := range families {
				s.drawRatios(takeTop(&c, ratioPanelHeight), x, y, family)
			}
		},
	}
}

func ratioReadings(s results.Series) []reading {
	readings := make([]reading, len(s.Points))
	for i, p := range s.Points {
		readings[i] = reading{p.X, p.Ratio, p.Low, p.High}
	}
	return readings
}

// families splits the series into panels with a pen for each curve. If one panel
// is not enough, those that differ only in size stay together.
func (s sweep) families() [][]results.Series {
	groups := [][]results.Series{s.series}
	if len(s.series) > len(pens) {
		groups = human.Grouped(s.series, s.differsOnlyInSize)
	}
	var families [][]results.Series
	for _, group := range groups {
		panels := (len(group) + len(pens) - 1) / len(pens)
		families = slices.AppendSeq(families, slices.Chunk(group, (len(group)+panels-1)/panels))
	}
	return families
}

func (s sweep) differsOnlyInSize(one results.Series) bool {
	return !slices.ContainsFunc(s.unusual(one), func(p shapes.Param) bool { return p.Axis != s.gate().Size })
}

// flags marks the current and the recommended gate at their first threshold.
func (s sweep) flags() []flag {
	var flags []flag
	for _, g := range s.gates() {
		if len(flags) < 2 && (len(g.Steps) == 0 || len(flags) == 0) {
			flags = append(flags, flag{g.name + " " + human.Exact(g.At), g.At, g.style})
		}
	}
	return flags
}

// gateNote spells out each gate, which a line cannot do for one that steps or
// lies off the axis.
func (s sweep) gateNote() string {
	var notes []string
	for _, g := range s.gates() {
		notes = append(notes, fmt.Sprintf("The %s takes %s when %s.", g.name, s.series[0].Variant, human.Rule(g.Gate)))
	}
	return strings.Join(notes, " ")
}

func (s sweep) drawRatios(c draw.Canvas, x, y axis, family []results.Series) {
	const lane vg.Length = 7
	takeTop(&c, flagHeight+margin/2)
	side := takeRight(&c, legendWidth)
	p := newPanel(c, x, y)
	level := p.y(1)
	fill(p.Canvas, translucent(blue, 0.05), box(p.Min.X, p.Min.Y, p.Max.X, level))
	p.StrokeLine2(solid(grey, 1), p.Min.X, level, p.Max.X, level)
	p.flags(s.flags())
	s.nameSides(p, family)

	var entries []legendEntry
	for i, one := range family {
		p.curve(pens[i], ratioReadings(one))
		name := human.Setting(s.unusual(one))
		if human.OnlyVariant(s.series) == "" || name == "" {
			name = human.Join(", ", one.Variant, name)
		}
		entries = append(entries, pens[i].entry(name, describe(one, s.rec.CrossoversOf(one))))
	}
	for i, one := range family {
		bar := p.Min.Y + vg.Length(len(family)-i)*lane
		for _, crossing := range s.rec.CrossoversOf(one) {
			at := vg.Point{X: p.x(crossing.At), Y: level}
			p.StrokeLine2(solid(translucent(pens[i].color, 0.6), 0.6), at.X, level, at.X, bar)
			p.whisker(pens[i].line(), crossing.Low, crossing.High, bar)
			p.DrawGlyphNoClip(draw.GlyphStyle{Color: pens[i].color, Radius: 4.2, Shape: draw.CircleGlyph{}}, at)
			p.DrawGlyphNoClip(draw.GlyphStyle{Color: paper, Radius: 2.6, Shape: draw.CircleGlyph{}}, at)
		}
	}
	legend(side, entries)
}

// nameSides says who is faster on each side of the level line, in the corners
// that the curves leave empty. It names neither if they leave none.
func (s sweep) nameSides(p panel, family []results.Series) {
	const inset, room = 10, 24
	var startsAbove, endsAbove int
	for _, one := range family {
		if one.Points[0].Ratio > 1 {
			startsAbove++
		}
		if one.Points[len(one.Points)-1].Ratio > 1 {
			endsAbove++
		}
	}
	if human.OnlyVariant(s.series) == "" || startsAbove+endsAbove != len(family) || startsAbove*endsAbove != 0 ||
		min(p.Max.Y-p.y(1), p.y(1)-p.Min.Y) < room {
		return
	}
	top, bottom := p.Max.Y-inset, p.Min.Y+inset
	left, right := s.series[0].Baseline, s.series[0].Variant
	if startsAbove > 0 {
		top, bottom, left, right = bottom, top, right, left
	}
	name := func(side string) string { return fit(quietText(), side+" is faster", p.Size().X/4) }
	label(p.Canvas, quietText(), p.Min.X+inset, top, text.XLeft, name(left))
	label(p.Canvas, quietText(), p.Max.X-inset, bottom, text.XRight, name(right))
}

func describe(series results.Series, crossings []results.Crossover) string {
	if len(crossings) == 0 {
		return human.NoCrossing(series)
	}
	if c := crossings[0]; len(crossings) == 1 {
		verb := "crosses"
		if c.Step {
			verb = "steps"
		}
		return fmt.Sprintf("%s at %s (%s–%s)", verb, human.Approx(c.At), human.Approx(c.Low), human.Approx(c.High))
	}
	places := make([]string, len(crossings))
	for i, c := range crossings {
		places[i] = human.Approx(c.At)
	}
	return "crosses at " + strings.Join(places, " and ")
}
