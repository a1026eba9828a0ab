// Package plots draws a record's figures, as SVG and PNG.
//
// [Of] chooses the figures that a record supports, up to a fixed number, so
// that a large run costs no more to draw than a person will look at. A figure
// is described first and drawn only when it is written. Each one names its CPU
// and explains its own marks, because it will be posted without the report.
package plots

import (
	"bytes"
	"image/png"
	"io"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	figureWidth vg.Length = 680                    // in points
	margin      vg.Length = 16                     // around a figure
	bodyWidth             = figureWidth - 2*margin // within the margins
	// pngDPI stays sharp on a dense screen at the width of a README.
	pngDPI = 160
)

// A chart is the description of a figure, from which it is drawn.
type chart struct {
	name, title      string // as in figure.Figure
	subtitle, footer string
	bodyHeight       vg.Length
	body             func(draw.Canvas)
}

// frame returns the text above and below the body, and the whole height.
func (f chart) frame() (title, subtitle, footer textBlock, height vg.Length) {
	title = wrap(titleText(), f.title, bodyWidth, 2)
	subtitle = wrap(quietText(), f.subtitle, bodyWidth, 2)
	footer = wrap(quietText(), f.footer, bodyWidth, 4)
	return title, subtitle, footer, title.height() + subtitle.height() + f.bodyHeight + footer.height() + 3*margin
}

func (f chart) height() vg.Length {
	_, _, _, height := f.frame()
	return height
}

func (f chart) paint(c draw.Canvas) {
	title, subtitle, footer, _ := f.frame()
	// An SVG is transparent otherwise, and unreadable on a dark page.
	fill(c, paper, c.Rectangle)
	c = draw.Crop(c, margin, -margin, margin, -margin)
	title.draw(c, takeTop(&c, title.height()).Rectangle)
	subtitle.draw(c, takeTop(&c, subtitle.height()+margin/2).Rectangle)
	f.body(takeTop(&c, f.bodyHeight))
	takeTop(&c, margin/2)
	footer.draw(c, c.Rectangle)
}

// writeSVG draws the figure as SVG.
func (f chart) writeSVG(w io.Writer) error {
	canvas := vgsvg.New(figureWidth, f.height())
	f.paint(draw.New(canvas))
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// Most readers lack the font that the text was measured in. These two have its metrics.
	const family = `style="font-family:Liberation Sans`
	_, err := io.WriteString(w, strings.ReplaceAll(svg.String(), family, family+",Arial,Helvetica,sans-serif"))
	return err
}

// writePNG draws the figure as PNG.
func (f chart) writePNG(w io.Writer) error {
	canvas := vgimg.NewWith(vgimg.UseWH(figureWidth, f.height()), vgimg.UseDPI(pngDPI))
	f.paint(draw.New(boxedGlyphs{canvas}))
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, canvas.Image())
}

// boxedGlyphs draws a box for each character that the font lacks, which the
// rasterizer would drop without a trace.
type boxedGlyphs struct{ vg.CanvasSizer }

func (c boxedGlyphs) FillString(face font.Face, at vg.Point, text string) {
	c.CanvasSizer.FillString(face, at, strings.Map(func(r rune) rune {
		if index, err := face.Face.GlyphIndex(nil, r); err != nil || index == 0 {
			return '□'
		}
		return r
	}, text))
}

// takeTop cuts a strip from the top of c and returns it.
func takeTop(c *draw.Canvas, height vg.Length) draw.Canvas {
	strip := *c
	strip.Min.Y = c.Max.Y - height
	c.Max.Y -= height
	return strip
}

// takeRight cuts a strip from the right of c and returns it.
func takeRight(c *draw.Canvas, width vg.Length) draw.Canvas {
	strip := *c
	strip.Min.X = c.Max.X - width
	c.Max.X -= width
	return strip
}
