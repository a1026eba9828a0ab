package plots

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A panel is the area between a pair of axes.
type panel struct {
	draw.Canvas
	xAxis, yAxis axis
}

// newPanel draws two axes and their grid in c.
func newPanel(c draw.Canvas, x, y axis) panel {
	p := plot.New()
	p.BackgroundColor = nil
	set := func(to *plot.Axis, from axis, length vg.Length) {
		to.Min, to.Max = 0, 1
		to.Padding = 0
		to.Label.Text = fit(plainText(), from.label, length*0.85)
		to.Label.Padding = 5
		to.Label.TextStyle.Font = plainText().Font
		to.Label.TextStyle.Color = ink
		to.Tick.Label.Font = quietText().Font
		to.Tick.Label.Color = grey
		to.Tick.Marker = plot.ConstantTicks(from.ticks)
		to.Tick.Length = 3
		to.LineStyle = solid(grey, 0.5)
		to.Tick.LineStyle = to.LineStyle
	}
	set(&p.X, x, c.Size().X)
	set(&p.Y, y, c.Size().Y)
	p.X.Tick.Marker = plot.ConstantTicks(uncrowded(x.ticks, p.DataCanvas(c).Size().X))
	p.Add(&plotter.Grid{Vertical: solid(faint, 0.6), Horizontal: solid(faint, 0.6)})
	p.Draw(c)
	return panel{p.DataCanvas(c), x, y}
}

// uncrowded drops each tick whose label would touch an earlier one's on a level
// axis of the given length.
func uncrowded(ticks []plot.Tick, length vg.Length) []plot.Tick {
	var kept []plot.Tick
	for _, t := range ticks {
		touches := func(other plot.Tick) bool {
			return vg.Length(math.Abs(t.Value-other.Value))*length < quietText().Width(t.Label+"  "+other.Label)/2
		}
		if !slices.ContainsFunc(kept, touches) {
			kept = append(kept, t)
		}
	}
	return kept
}

func (p panel) x(value float64) vg.Length { return p.X(p.xAxis.at(value)) }
func (p panel) y(value float64) vg.Length { return p.Y(p.yAxis.at(value)) }

func (p panel) point(x, y float64) vg.Point { return vg.Point{X: p.x(x), Y: p.y(y)} }

func (p panel) vertical(style draw.LineStyle, x float64) {
	if p.xAxis.holds(x) {
		p.StrokeLine2(style, p.x(x), p.Min.Y, p.x(x), p.Max.Y)
	}
}

// shade tints the part of the panel between two values of x.
func (p panel) shade(with pen, low, high float64) {
	fill(p.Canvas, translucent(with.color, 0.12), box(p.x(low), p.Min.Y, p.x(high), p.Max.Y))
}

// A reading is a value at x, and the band around it.
type reading struct{ x, y, low, high float64 }

func (p panel) path(readings []reading) []vg.Point {
	points := make([]vg.Point, len(readings))
	for i, r := range readings {
		points[i] = p.point(r.x, r.y)
	}
	return points
}

// curve draws readings as a line with a band.
func (p panel) curve(with pen, readings []reading) {
	line := p.path(readings)
	var lower, upper []vg.Point
	for _, r := range readings {
		lower = append(lower, p.point(r.x, r.low))
		upper = append(upper, p.point(r.x, r.high))
	}
	slices.Reverse(lower)
	p.FillPolygon(translucent(with.color, 0.2), append(upper, lower...))
	p.StrokeLines(with.line(), line)
	// Beyond this many, the marks hide the line.
	const mostMarks = 40
	if len(line) <= mostMarks {
		for _, at := range line {
			p.DrawGlyphNoClip(with.glyph(), at)
		}
	}
}

// onCurve returns the point at x on the line through readings, which it takes
// to run level beyond its ends.
func (p panel) onCurve(readings []reading, x float64) vg.Point {
	next, _ := slices.BinarySearchFunc(readings, x, func(r reading, x float64) int { return cmp.Compare(r.x, x) })
	before, after := readings[max(next-1, 0)], readings[min(next, len(readings)-1)]
	from, to := p.point(before.x, before.y), p.point(after.x, after.y)
	at := vg.Point{X: p.x(x), Y: from.Y}
	if to.X > from.X {
		at.Y += (to.Y - from.Y) * (at.X - from.X) / (to.X - from.X)
	}
	return at
}

// extents returns every x, and the values of y that an axis should hold. One
// wild interval runs off the panel rather than flatten every curve.
func extents(curves ...[]reading) (xs, ys []float64) {
	const widest = 1.5 // as a factor of the value
	for _, r := range slices.Concat(curves...) {
		xs = append(xs, r.x)
		ys = append(ys, r.y, max(r.low, r.y/widest), min(r.high, r.y*widest))
	}
	return xs, ys
}

// whisker draws a horizontal interval.
func (p panel) whisker(style draw.LineStyle, low, high float64, y vg.Length) {
	const serif = 2.5 // half the height of each end
	left, right := p.x(low), p.x(high)
	p.StrokeLines(style, []vg.Point{{X: left, Y: y}, {X: right, Y: y}},
		[]vg.Point{{X: left, Y: y - serif}, {X: left, Y: y + serif}}, []vg.Point{{X: right, Y: y - serif}, {X: right, Y: y + serif}})
}

// A flag is a labelled vertical line.
type flag struct {
	name  string
	x     float64
	style draw.LineStyle
}

// flagHeight is the room that flags need above a panel.
const flagHeight vg.Length = 16

// flags draws at most two flags, with their labels pushed apart above the panel.
func (p panel) flags(flags []flag) {
	const gap = 10 // between two labels
	flags = slices.DeleteFunc(slices.Clone(flags), func(f flag) bool { return !p.xAxis.holds(f.x) })
	slices.SortFunc(flags, func(a, b flag) int { return cmp.Compare(a.x, b.x) })
	style := boldText()
	widths, lefts := make([]vg.Length, len(flags)), make([]vg.Length, len(flags))
	var needed vg.Length
	for i := range flags {
		flags[i].name = fit(style, flags[i].name, p.Size().X/2-gap)
		widths[i] = style.Width(flags[i].name)
		lefts[i] = p.x(flags[i].x) - widths[i]/2
		needed += widths[i] + gap
	}
	if len(flags) == 2 && lefts[0]+widths[0]+gap > lefts[1] {
		lefts[0] = (p.x(flags[0].x)+p.x(flags[1].x)-gap)/2 - widths[0]
	}
	free := p.Min.X
	for i, f := range flags {
		left := max(free, min(lefts[i], p.Max.X+gap-needed))
		free = left + widths[i] + gap
		needed -= widths[i] + gap
		p.vertical(f.style, f.x)
		style.Color = f.style.Color
		label(p.Canvas, style, left, p.Max.Y+flagHeight/2, text.XLeft, f.name)
	}
}
