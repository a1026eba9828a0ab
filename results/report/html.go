package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results/figure"
)

//go:embed page.html
var pageTemplate string

// An htmlPage is one self-contained page: no script, and nothing to fetch.
type htmlPage struct {
	Title, Subtitle string
	Blocks          []htmlBlock
	err             error
}

// An htmlBlock has one field set.
type htmlBlock struct {
	Heading, Warning, Conclusion, Paragraph string
	List, Code                              []string
	Table                                   *table
	Image                                   *htmlImage
}

type htmlImage struct {
	Description string
	Source      template.URL
}

func (p *htmlPage) add(b htmlBlock) { p.Blocks = append(p.Blocks, b) }

func (p *htmlPage) heading(text string)    { p.add(htmlBlock{Heading: text}) }
func (p *htmlPage) warning(text string)    { p.add(htmlBlock{Warning: text}) }
func (p *htmlPage) conclusion(text string) { p.add(htmlBlock{Conclusion: text}) }
func (p *htmlPage) paragraph(text string)  { p.add(htmlBlock{Paragraph: text}) }
func (p *htmlPage) list(items []string)    { p.add(htmlBlock{List: items}) }
func (p *htmlPage) code(lines []string)    { p.add(htmlBlock{Code: lines}) }
func (p *htmlPage) table(t table)          { p.add(htmlBlock{Table: &t}) }

// figure embeds a plot as an image rather than as markup, so that nothing in it
// is part of the page.
func (p *htmlPage) figure(f figure.Figure) {
	var svg bytes.Buffer
	p.err = cmp.Or(p.err, f.WriteSVG(&svg))
	source := "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes())
	p.add(htmlBlock{Image: &htmlImage{f.Title, template.URL(source)}})
}

func (p *htmlPage) writeTo(w io.Writer) error {
	// Parsed here, not at start-up, which every built-in worker would pay for.
	t, err := template.New("page").Funcs(template.FuncMap{"text": human.Text}).Parse(pageTemplate)
	if err := cmp.Or(p.err, err); err != nil {
		return err
	}
	return t.Execute(w, p)
}
