package plots

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	legendWidth  vg.Length = 175 // the room that a legend needs beside a panel
	legendIndent vg.Length = 14  // the part of that room that keeps the two apart
	legendSample vg.Length = 18  // the length of the line before a name
	legendGap    vg.Length = 6   // after that line, and between entries
)

// A legendEntry explains one curve or line.
type legendEntry struct {
	name, detail string
	line         draw.LineStyle
	glyph        draw.GlyphStyle
}

func (p pen) entry(name, detail string) legendEntry {
	return legendEntry{name, detail, p.line(), p.glyph()}
}

// legend lists entries down from the top of c. It stands beside the panel, since
// gonum's own lies on top of the data and cannot wrap a long name.
func legend(c draw.Canvas, entries []legendEntry) {
	// Of four lines at most to an entry, the name has first call on two.
	lines := min(4, int((c.Size().Y/vg.Length(len(entries))-legendGap)/lineHeight))
	nameLines, detailLines := min(2, max(1, lines-1)), max(1, lines-2)
	c.Min.X += legendIndent
	for _, e := range entries {
		words := draw.Crop(c, legendSample+legendGap, 0, 0, 0)
		name := wrap(plainText(), e.name, words.Size().X, nameLines)
		detail := wrap(quietText(), e.detail, words.Size().X, detailLines)
		y := c.Max.Y - name.lineHeight()/2
		c.StrokeLine2(e.line, c.Min.X, y, c.Min.X+legendSample, y)
		c.DrawGlyphNoClip(e.glyph, vg.Point{X: c.Min.X + legendSample/2, Y: y})
		name.draw(c, takeTop(&words, name.height()).Rectangle)
		detail.draw(c, words.Rectangle)
		takeTop(&c, name.height()+detail.height()+legendGap)
	}
}
