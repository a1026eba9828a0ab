package plots

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

const (
	heatMapHeight vg.Length = 520 // with its colour scale
	swatchWidth   vg.Length = 22  // of one colour of the scale
	swatchHeight  vg.Length = 10
	// swatchesEachWay is how many colours the scale has on either side of no change.
	swatchesEachWay = 4
)

// A band is the series at one size: one row of the heat map.
type band struct {
	size   float64
	points []analysis.Point
}

// A heatMap colours the ratio over a gate's axis and its size axis. Where the
// gate names their product, that runs across, and the tiles lean so that a gate
// is a straight line beside their edges.
type heatMap struct {
	sweep
	bands []band // ascending
}

// heatMapChart needs two sizes that were measured at one setting of the rest.
func heatMapChart(s sweep) (chart, bool) {
	g := s.gate()
	rest := func(one analysis.Series) shapes.Cell { return one.Label.Without(g.Size) }
	family := slices.MaxFunc(human.Grouped(s.series, func(one analysis.Series) [2]string { return [2]string{one.Variant, rest(one).Name()} }),
		func(a, b []analysis.Series) int { return len(a) - len(b) })
	m := heatMap{sweep: s}
	for _, one := range family {
		param, _ := one.Setting.Lookup(g.Size)
		if size, ok := param.Number(); ok && size > 0 && one.Points[0].X > 0 {
			m.bands = append(m.bands, band{size, one.Points})
		}
	}
	if len(m.bands) < 2 {
		return chart{}, false
	}
	slices.SortFunc(m.bands, func(a, b band) int { return cmp.Compare(a.size, b.size) })
	footer := "Each tile is one measured shape, with the change in time from " + family[0].Baseline + " to " + family[0].Variant + "."
	if setting := rest(family[0]); len(setting) > 0 {
		footer += " At " + human.Setting(setting) + "."
	}
	return chart{
		title:      family[0].Variant + " against " + family[0].Baseline + " over " + m.acrossName() + " and " + g.Size,
		footer:     footer,
		bodyHeight: s.gateKey().height() + heatMapHeight,
		body:       m.draw,
	}, true
}

func (m heatMap) acrossName() string { return cmp.Or(m.gate().Product, m.axis) }

// across returns the horizontal value of a point on the gate's axis.
func (m heatMap) across(x, size float64) float64 {
	if m.gate().Product != "" {
		return x * size
	}
	return x
}

// edges returns the borders of tiles around ascending, positive centres.
func edges(centres []float64) []float64 {
	borders := make([]float64, len(centres)+1)
	for i := 1; i < len(centres); i++ {
		borders[i] = math.Sqrt(centres[i-1]) * math.Sqrt(centres[i])
	}
	last := len(centres) - 1
	borders[0] = centres[0] * (centres[0] / borders[1])
	borders[last+1] = centres[last] * (centres[last] / borders[last])
	return borders
}

// A tile is one shape, and the part of both axes that it stands for.
type tile struct {
	analysis.Point
	size, left, right, bottom, top float64
}

func (m heatMap) tiles() (tiles []tile, sizes []float64) {
	for _, b := range m.bands {
		sizes = append(sizes, b.size)
	}
	rows := edges(sizes)
	for i, b := range m.bands {
		xs, _ := extents(ratioReadings(analysis.Series{Points: b.points}))
		columns := edges(xs)
		for j, p := range b.points {
			tiles = append(tiles, tile{p, b.size, columns[j], columns[j+1], rows[i], rows[i+1]})
		}
	}
	return tiles, sizes
}

func (m heatMap) draw(c draw.Canvas) {
	tiles, sizes := m.tiles()
	var corners []float64
	for _, t := range tiles {
		corners = append(corners, m.across(t.left, t.bottom), m.across(t.right, t.top))
	}
	bottom, top := tiles[0].bottom, tiles[len(tiles)-1].top
	x, y := spanning(m.acrossName(), corners), spanning(m.gate().Size, []float64{bottom, top})
	m.gateKey().draw(&c, lineSample)
	takeTop(&c, margin/2)
	drawHeatScale(takeTop(&c, 30))
	p := newPanel(c, x.marked(x.roundValues(10), human.Exact), y.marked(thinned(sizes, 8), human.Exact))
	at := func(x, size float64) vg.Point { return p.point(m.across(x, size), size) }

	for _, t := range tiles {
		outline := []vg.Point{at(t.left, t.bottom), at(t.right, t.bottom), at(t.right, t.top), at(t.left, t.top)}
		p.FillPolygon(heat(t.Ratio), outline)
		p.StrokeLines(solid(paper, 0.6), append(outline, outline[0]))
	}
	for _, g := range m.gates() {
		path := []vg.Point{at(g.ThresholdAt(bottom), bottom)}
		for _, step := range g.Steps {
			if bottom < step.From && step.From < top {
				path = append(path, at(g.ThresholdAt(math.Nextafter(step.From, 0)), step.From), at(step.At, step.From))
			}
		}
		// A gate beyond the axis would be drawn at its end, which is the wrong place.
		if x.holds(m.across(g.ThresholdAt(bottom), bottom)) && x.holds(m.across(g.ThresholdAt(top), top)) {
			p.StrokeLines(g.style, append(path, at(g.ThresholdAt(top), top)))
		}
	}
	for _, t := range tiles {
		t = m.clearOfGates(t)
		middle := math.Sqrt(t.bottom) * math.Sqrt(t.top)
		labelTile(p, t.Ratio, at(t.left, middle), at(t.right, middle), at(t.left, t.top).Sub(at(t.left, t.bottom)))
	}
}

// clearOfGates returns the widest part of a tile that no gate runs through,
// between the steps on either side of its size.
func (m heatMap) clearOfGates(t tile) tile {
	cuts := []float64{t.left, t.right}
	for _, g := range m.gates() {
		cuts = append(cuts, min(max(g.ThresholdAt(t.size), t.left), t.right))
		for _, step := range g.Steps {
			if step.From <= t.size {
				t.bottom = max(t.bottom, step.From)
			} else {
				t.top = min(t.top, step.From)
			}
		}
	}
	slices.Sort(cuts)
	t.right = t.left
	for i := 1; i < len(cuts); i++ {
		if cuts[i]/cuts[i-1] > t.right/t.left {
			t.left, t.right = cuts[i-1], cuts[i]
		}
	}
	return t
}

// labelTile writes a change between two sides that run along rise: level if
// they are upright and far enough apart, otherwise along them if it fits there.
func labelTile(p panel, ratio float64, left, right, rise vg.Point) {
	const digitHeight = 9 // with room for a gate on either side
	style := plainText()
	style.Font.Size = 7.5
	change := roundChange(math.Round(ratio*100) / 100)
	if ratio < 0.01 {
		change = human.Change(ratio)
	}
	length := style.Width(change) + 3
	room := right.X - left.X
	lean := math.Atan2(float64(rise.Y), float64(rise.X))
	sin, cos := vg.Length(math.Sin(lean)), vg.Length(math.Cos(lean))
	p.Push()
	defer p.Pop()
	p.Translate(left.Add(right).Scale(0.5))
	switch {
	case rise.X == 0 && length <= room && digitHeight <= rise.Y:
	case digitHeight <= room*sin && length*sin+digitHeight*cos <= rise.Y:
		p.Rotate(lean)
	default:
		return
	}
	label(p.Canvas, style, 0, 0, text.XCenter, change)
}

// hottest is the factor at which the colours stop growing stronger.
const hottest = 4

// heat runs from blue for faster through near white to orange for slower. Both
// ends stay light enough for dark text.
func heat(ratio float64) color.NRGBA {
	end := color.NRGBA{0xee, 0x8a, 0x3c, 0xff}
	if ratio < 1 {
		end = color.NRGBA{0x4a, 0x9f, 0xd8, 0xff}
	}
	strength := math.Pow(min(1, math.Abs(math.Log(max(ratio, 1e-9)))/math.Log(hottest)), 0.7)
	mix := func(to uint8) uint8 { return uint8(0xf6 + strength*(float64(to)-0xf6)) }
	return color.NRGBA{mix(end.R), mix(end.G), mix(end.B), 0xff}
}

func drawHeatScale(c draw.Canvas) {
	const swatches = 2*swatchesEachWay + 1
	scale := takeRight(&c, swatches*swatchWidth+margin)
	for i := range swatches {
		ratio := math.Pow(hottest, float64(i-swatchesEachWay)/swatchesEachWay)
		left := scale.Min.X + vg.Length(i)*swatchWidth
		fill(scale, heat(ratio), box(left, scale.Max.Y-swatchHeight, left+swatchWidth, scale.Max.Y))
		if i%swatchesEachWay == 0 {
			label(scale, quietText(), left+swatchWidth/2, scale.Max.Y-2*swatchHeight, text.XCenter, factor(ratio))
		}
	}
}
