package plots

import (
	"image/color"
	"sort"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/internal/human"
)

// The hues are Okabe and Ito's, which stay apart under colour blindness.
var (
	blue      = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	orange    = color.NRGBA{0xe6, 0x9f, 0x00, 0xff}
	green     = color.NRGBA{0x00, 0x9e, 0x73, 0xff}
	vermilion = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	purple    = color.NRGBA{0xcc, 0x79, 0xa7, 0xff}
	sky       = color.NRGBA{0x56, 0xb4, 0xe9, 0xff}

	paper = color.NRGBA{0xff, 0xff, 0xff, 0xff}
	ink   = color.NRGBA{0x1c, 0x21, 0x28, 0xff}
	grey  = color.NRGBA{0x62, 0x6b, 0x75, 0xff}
	faint = color.NRGBA{0xe6, 0xe9, 0xed, 0xff}
)

// A pen tells one curve from the others by shape as well as by colour.
type pen struct {
	color color.NRGBA
	shape draw.GlyphDrawer
}

var pens = []pen{
	{blue, draw.CircleGlyph{}}, {orange, draw.BoxGlyph{}}, {green, draw.PyramidGlyph{}}, {purple, draw.RingGlyph{}},
	{sky, draw.SquareGlyph{}}, {vermilion, draw.TriangleGlyph{}}, {grey, draw.CrossGlyph{}},
}

func (p pen) line() draw.LineStyle { return solid(p.color, 1.6) }

func (p pen) glyph() draw.GlyphStyle {
	return draw.GlyphStyle{Color: p.color, Radius: 2.6, Shape: p.shape}
}

func solid(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

func alternativeLine() draw.LineStyle {
	return draw.LineStyle{Color: ink, Width: 1.2, Dashes: []vg.Length{1.5, 2}}
}

// currentLine is wider than advisedLine, so that it shows where the two coincide.
func currentLine() draw.LineStyle {
	return draw.LineStyle{Color: grey, Width: 2.2, Dashes: []vg.Length{5, 4}}
}

func advisedLine() draw.LineStyle { return solid(ink, 1.1) }

func translucent(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(opacity * 0xff)
	return c
}

func fill(c draw.Canvas, with color.Color, r vg.Rectangle) {
	c.SetColor(with)
	c.Fill(r.Path())
}

func diamond(c draw.Canvas, inside color.Color, at vg.Point) {
	const radius = 5
	outline := []vg.Point{{X: at.X - radius, Y: at.Y}, {X: at.X, Y: at.Y + radius}, {X: at.X + radius, Y: at.Y}, {X: at.X, Y: at.Y - radius}}
	c.FillPolygon(inside, outline)
	c.StrokeLines(advisedLine(), append(outline, outline[0], outline[1]))
}

func box(left, bottom, right, top vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}
}

func sans(size vg.Length, c color.Color, weight xfont.Weight) text.Style {
	return text.Style{
		Color:   c,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size, Weight: weight},
		Handler: plot.DefaultTextHandler,
	}
}

// lineHeight is the room that one line of plain text takes.
const lineHeight vg.Length = 13

func titleText() text.Style { return sans(15, ink, xfont.WeightBold) }
func boldText() text.Style  { return sans(10, ink, xfont.WeightBold) }
func plainText() text.Style { return sans(10, ink, xfont.WeightNormal) }
func quietText() text.Style { return sans(9.5, grey, xfont.WeightNormal) }

// mostLetters is more than any label has room for, and bounds what is measured.
const mostLetters = 1000

// fit makes any text safe to draw, and shortens it to a width.
func fit(style text.Style, s string, width vg.Length) string {
	s = human.Clip(human.Text(s), mostLetters)
	if style.Width(s) <= width {
		return s
	}
	return human.Clip(s, 1+sort.Search(len(s), func(n int) bool { return style.Width(human.Clip(s, n+2)) > width }))
}

// label draws one line, centred on y.
func label(c draw.Canvas, style text.Style, x, y vg.Length, align text.XAlignment, s string) {
	style.XAlign = align
	// Placed by the baseline, so that digits sit level with the mark beside them.
	extents := style.FontExtents()
	c.FillText(style, vg.Point{X: x, Y: y - 0.35*style.Font.Size - (extents.Ascent - style.Font.Size) - extents.Descent}, s)
}

// A textBlock is text that has been broken into lines.
type textBlock struct {
	style text.Style
	lines []string
}

// wrap breaks s into at most mostLines lines of the given width.
func wrap(style text.Style, s string, width vg.Length, mostLines int) textBlock {
	var lines []string
	for _, word := range strings.Fields(human.Clip(human.Text(s), mostLetters)) {
		last := len(lines) - 1
		if last >= 0 && (len(lines) == mostLines || style.Width(lines[last]+" "+word) <= width) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for i, line := range lines {
		lines[i] = fit(style, line, width)
	}
	return textBlock{style, lines}
}

func (b textBlock) lineHeight() vg.Length { return 1.3 * b.style.Font.Size }
func (b textBlock) height() vg.Length     { return vg.Length(len(b.lines)) * b.lineHeight() }

// draw starts at the top left of in.
func (b textBlock) draw(c draw.Canvas, in vg.Rectangle) {
	for i, line := range b.lines {
		label(c, b.style, in.Min.X, in.Max.Y-(vg.Length(i)+0.5)*b.lineHeight(), text.XLeft, line)
	}
}
