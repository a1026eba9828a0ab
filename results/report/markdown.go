package report

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/figure"
)

// A markdownPage is a report in GitHub's Markdown, ready to paste into a review.
type markdownPage struct{ blocks }

// escapeInline keeps text from being read as markup within a line. It escapes no
// more than it must, because people read the source of these tables too.
func escapeInline(text string) string {
	runes := []rune(" " + strings.TrimSpace(human.Text(text)) + " ")
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		switch {
		case r == '<' && after != ' ':
			out.WriteString("&lt;")
		case (r == '@' || r == '#') && isWord(after):
			// GitHub links mentions and issues even after a backslash, but not across a zero-width space.
			out.WriteString(string(r) + "&#8203;")
		case strings.ContainsRune("\\`*|~$&#", r),
			r == '_' && (!isWord(before) || !isWord(after)),
			before == ']' && (r == '(' || r == ':'):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// escapeBlock is escapeInline for text that begins a line, where a few more
// characters start a list, a quote or a rule.
func escapeBlock(text string) string {
	text = escapeInline(text)
	rest := strings.TrimLeft(text, "0123456789")
	markers := ".)"
	if rest == text {
		markers = "-+>="
	}
	if strings.IndexAny(rest, markers) == 0 {
		return text[:len(text)-len(rest)] + `\` + rest
	}
	return text
}

func (p *markdownPage) heading(text string)    { p.add("### " + escapeInline(text)) }
func (p *markdownPage) warning(text string)    { p.add("> **" + escapeInline(text) + "**") }
func (p *markdownPage) conclusion(text string) { p.add("**" + escapeInline(text) + "**") }
func (p *markdownPage) paragraph(text string)  { p.add(escapeBlock(text)) }

func (p *markdownPage) list(items []string) {
	p.add(mapped(items, func(item string) string { return "- " + escapeBlock(item) })...)
}

var backticks = regexp.MustCompile("`+")

func (p *markdownPage) code(lines []string) {
	text := strings.Join(mapped(lines, human.Text), "\n")
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	p.add(fence, text, fence)
}

func (p *markdownPage) table(t table) {
	if t.Folded != "" {
		p.add("<details><summary>" + escapeInline(t.Folded) + "</summary>")
		defer p.add("</details>")
	}
	p.paragraph(t.Caption)
	p.addGrid(t, func(e entry) string {
		if e.Text != "" && (e.Verdict == results.Slower || e.Verdict == results.Failed) {
			return "**" + escapeInline(e.Text) + "**"
		}
		return escapeInline(e.Text)
	}, tablewriter.WithRenderer(renderer.NewMarkdown()))
	p.list(t.Notes)
}

func (p *markdownPage) figure(f figure.Figure) {
	description := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(escapeInline(f.Title))
	p.add("![" + description + "](" + f.Name + ".svg)")
}
