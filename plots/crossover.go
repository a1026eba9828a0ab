package plots

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

// ratioPanelHeight is the height of one family of curves.
const ratioPanelHeight vg.Length = 340

// crossoverChart draws the ratio of the times along the axis.
func crossoverChart(s sweep) chart {
	var readings []reading
	for _, one := range s.series {
		readings = append(readings, ratioReadings(one)...)
	}
	_, ratios := extents(readings)
	x := s.gateAxis(9)
	y := ratioAxis(s.sidesName(), ratios, 8)
	families := s.families()
	key := s.gateKey()
	return chart{
		title:      s.finding,
		footer:     human.Join(" ", s.marksNote(), s.conditions()),
		bodyHeight: key.height() + vg.Length(len(families))*ratioPanelHeight,
		body: func(c draw.Canvas) {
			key.draw(&c, ratioSample)
			for _, family := range families {
				s.drawRatios(takeTop(&c, ratioPanelHeight), x, y, family)
			}
		},
	}
}

func ratioReadings(s analysis.Series) []reading {
	readings := make([]reading, len(s.Points))
	for i, p := range s.Points {
		readings[i] = reading{p.X, p.Ratio, p.Low, p.High}
	}
	return readings
}

// families splits the series into panels with a pen for each curve. If one panel
// is not enough, those that differ only in size stay together.
func (s sweep) families() [][]analysis.Series {
	groups := [][]analysis.Series{s.series}
	if len(s.series) > len(pens) {
		groups = human.Grouped(s.series, s.differsOnlyInSize)
	}
	var families [][]analysis.Series
	for _, group := range groups {
		panels := (len(group) + len(pens) - 1) / len(pens)
		families = slices.AppendSeq(families, slices.Chunk(group, (len(group)+panels-1)/panels))
	}
	return families
}

func (s sweep) differsOnlyInSize(one analysis.Series) bool {
	return !slices.ContainsFunc(s.unusual(one), func(p shapes.Param) bool { return p.Axis != s.gate().Size })
}

func (s sweep) drawRatios(c draw.Canvas, x, y axis, family []analysis.Series) {
	const lane vg.Length = 7 // the room for each curve's bars
	takeTop(&c, flagHeight+margin/2)
	side := takeRight(&c, legendWidth)
	p := newPanel(c, x, y)
	level := p.y(1)
	fill(p.Canvas, translucent(blue, 0.05), box(p.Min.X, p.Min.Y, p.Max.X, level))
	p.StrokeLine2(solid(grey, 1), p.Min.X, level, p.Max.X, level)
	p.flags(s.flags())

	var entries []legendEntry
	for i, one := range family {
		p.curve(pens[i], ratioReadings(one))
		name := human.Setting(s.unusual(one))
		if human.OnlyVariant(s.series) == "" || name == "" {
			name = human.Join(", ", one.Variant, name)
		}
		entries = append(entries, pens[i].entry(name, describe(one, one.Crossovers(*s.rec))))
	}
	for i, one := range family {
		bar := p.Min.Y + vg.Length(len(family)-i)*lane
		for _, crossing := range one.Crossovers(*s.rec) {
			at := vg.Point{X: p.x(crossing.At), Y: level}
			p.StrokeLine2(solid(translucent(pens[i].color, 0.6), 0.6), at.X, level, at.X, bar)
			p.whisker(pens[i].line(), crossing.Low, crossing.High, bar)
			p.DrawGlyphNoClip(draw.GlyphStyle{Color: pens[i].color, Radius: 4.2, Shape: draw.CircleGlyph{}}, at)
			p.DrawGlyphNoClip(draw.GlyphStyle{Color: paper, Radius: 2.6, Shape: draw.CircleGlyph{}}, at)
		}
	}
	s.markSteps(p, family)
	legend(side, entries)
}

// sidesName is the label of the ratio's axis. Inside the panel, it would
// sooner or later lie on a curve or a bar.
func (s sweep) sidesName() string {
	if human.OnlyVariant(s.series) == "" {
		return human.Pairing(s.series)
	}
	return "← " + s.series[0].Variant + " is faster · " + s.series[0].Baseline + " is faster →"
}

// marksNote explains those of the marks that the figure has.
func (s sweep) marksNote() string {
	note := "Bands are 95% intervals."
	if slices.ContainsFunc(s.series, func(one analysis.Series) bool { return len(one.Crossovers(*s.rec)) > 0 }) {
		note += " The bar beneath each crossing is its 95% interval."
	}
	if slices.ContainsFunc(s.gates(), gate.stepped) {
		note += " A diamond is the threshold that applies to its curve."
	}
	return note
}

// markSteps puts a diamond on each curve where a stepped gate switches paths.
func (s sweep) markSteps(p panel, family []analysis.Series) {
	for _, g := range s.gates() {
		for i, one := range family {
			at := g.Threshold(one.Setting)
			if g.stepped() && p.xAxis.holds(at) {
				diamond(p.Canvas, pens[i].color, p.onCurve(ratioReadings(one), at))
			}
		}
	}
}

func ratioSample(c draw.Canvas, g gate, at vg.Point) {
	if g.stepped() {
		diamond(c, paper, at)
	} else {
		lineSample(c, g, at)
	}
}

func describe(series analysis.Series, crossings []results.Crossover) string {
	if len(crossings) == 0 {
		return human.NoCrossing(series)
	}
	if len(crossings) == 1 {
		c := crossings[0]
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
