package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwarp"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/figure"
)

const (
	proseWidth = 100  // columns at which a paragraph wraps
	tableWidth = 120  // columns beyond which a table is split in two
	columnGap  = "  " // between two columns of a table
)

// ANSI styles. Cyan against red survives the common kinds of colour blindness.
const (
	bold      = "1"
	boldAmber = "1;33"
)

var verdictStyles = map[results.Verdict]string{results.Faster: "36", results.Slower: "1;31", results.Failed: boldAmber}

// blocks holds the parts of a plain-text page, which blank lines separate.
type blocks struct {
	parts []string
	err   error
}

func (b *blocks) add(lines ...string) {
	if text := strings.Join(lines, "\n"); text != "" {
		b.parts = append(b.parts, text)
	}
}

// addGrid adds a table whose entries spell has made safe for the renderer.
func (b *blocks) addGrid(t table, spell func(entry) string, options ...tablewriter.Option) {
	alignment := tw.CellAlignment{PerColumn: mapped(t.Columns, func(c column) tw.Align {
		if c.Numeric {
			return tw.AlignRight
		}
		return tw.AlignLeft
	})}
	var out strings.Builder
	grid := tablewriter.NewTable(&out, append(options,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(alignment), tablewriter.WithRowAlignmentConfig(alignment))...)
	grid.Header(mapped(t.Columns, func(c column) string { return spell(entry{Text: c.Header}) }))
	rows := mapped(t.Rows(), func(row []entry) []string { return mapped(row, spell) })
	b.err = cmp.Or(b.err, grid.Bulk(rows), grid.Render())
	lines := strings.Split(strings.TrimRight(out.String(), "\n"), "\n")
	b.add(mapped(lines, func(line string) string { return strings.TrimRight(line, " ") })...)
}

func (b *blocks) writeTo(w io.Writer) error {
	if b.err != nil {
		return b.err
	}
	_, err := io.WriteString(w, strings.Join(b.parts, "\n\n")+"\n")
	return err
}

// A textPage is a report for a terminal.
type textPage struct {
	blocks
	color bool
}

func (p *textPage) styled(style, text string) string {
	if !p.color || style == "" || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// wrapped breaks text into lines that are safe to print.
func wrapped(text string, width int) []string {
	const longest = 10_000 // the line breaker takes quadratic time
	text = human.Clip(human.Text(text), longest)
	if twwidth.Width(text) <= width {
		return []string{text}
	}
	lines, _ := twwarp.WrapString(text, width)
	return lines
}

func (p *textPage) prose(style, text string) {
	p.add(mapped(wrapped(text, proseWidth), func(line string) string { return p.styled(style, line) })...)
}

func (p *textPage) heading(text string)    { p.add(p.styled(bold, "== "+human.Text(text))) }
func (p *textPage) warning(text string)    { p.prose(boldAmber, text) }
func (p *textPage) conclusion(text string) { p.prose(bold, text) }
func (p *textPage) paragraph(text string)  { p.prose("", text) }
func (p *textPage) figure(f figure.Figure) { p.paragraph(f.Title) }

func (p *textPage) list(items []string) { p.hanging("- ", items) }

func (p *textPage) hanging(bullet string, items []string) {
	p.add(mapped(items, func(item string) string {
		return bullet + strings.Join(wrapped(item, tableWidth-2), "\n  ")
	})...)
}

func (p *textPage) code(lines []string) {
	p.add(mapped(lines, func(line string) string { return "    " + human.Text(line) })...)
}

func (p *textPage) table(t table) {
	if t.Folded != "" {
		p.paragraph(t.Folded + " are in report.md and report.html, and in --format csv. " + t.Caption)
		return
	}
	p.paragraph(t.Caption)
	for _, part := range fitted(t) {
		p.addGrid(part, func(e entry) string { return p.styled(verdictStyles[e.Verdict], human.Text(e.Text)) },
			tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
				Borders:  tw.BorderNone,
				Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
			})),
			tablewriter.WithPadding(tw.Padding{Right: columnGap, Overwrite: true}))
	}
	p.hanging("", t.Notes)
}

// fitted moves the extra columns of a table that is too wide into a second one
// with the same keys.
func fitted(t table) []table {
	width := 0
	for _, c := range t.Columns {
		widths := mapped(c.Entries, func(e entry) int { return twwidth.Width(e.Text) })
		width += slices.Max(append(widths, twwidth.Width(c.Header))) + len(columnGap)
	}
	without := func(r role) table {
		return table{Columns: filtered(t.Columns, func(c column) bool { return c.Role != r })}
	}
	if first := without(extra); width > tableWidth+len(columnGap) && len(first.Columns) < len(t.Columns) {
		return []table{first, without(answer)}
	}
	return []table{t}
}
