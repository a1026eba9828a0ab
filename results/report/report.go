// Package report turns a record into something to read.
//
// What a report says is written once, as plain text and tables on a page. A
// page is a small back end for the terminal, Markdown or HTML, and it escapes
// everything that it is given, so no caller has to know which words came from a
// user. The formats for programs (JSON, CSV, benchfmt, Go) are made straight
// from the record.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/figure"
)

// Formats lists the formats that [Write] accepts.
var Formats = []string{"text", "markdown", "json", "csv", "benchfmt", "benchstat", "html", "go"}

// Options adjust how a report looks.
type Options struct {
	// Color allows ANSI colours in the text format.
	Color bool
	// Figures are the pictures that the html format embeds.
	Figures figure.Set
}

// Write prints a record in one of [Formats].
func Write(w io.Writer, rec *results.Record, format string, opts Options) error {
	switch format {
	case "text", "markdown":
		p := newPage(format, opts)
		layOut(p, rec, figure.Set{})
		return p.writeTo(w)
	case "html":
		p := &htmlPage{}
		layOutConclusionFirst(p, rec, opts.Figures)
		return p.writeTo(w)
	case "json":
		return rec.Encode(w)
	case "csv":
		return writeCSV(w, recordCSV(rec))
	case "benchfmt":
		return writeBenchfmt(w, rec)
	case "benchstat":
		return writeBenchstat(w, rec)
	case "go":
		return writeGo(w, rec)
	}
	return suggest.Unknown("format", format, Formats)
}

// Save writes report.md, report.html and each figure as SVG and PNG into dir,
// which must exist. It returns the paths written, also if it fails part way.
func Save(dir string, rec *results.Record, figures figure.Set) (paths []string, err error) {
	type file struct {
		name  string
		write func(io.Writer) error
	}
	markdown, html := &markdownPage{}, &htmlPage{}
	layOut(markdown, rec, figures)
	layOutConclusionFirst(html, rec, figures)
	files := []file{{"report.md", markdown.writeTo}, {"report.html", html.writeTo}}
	for _, f := range figures.Figures {
		files = append(files, file{f.Name + ".svg", f.WriteSVG}, file{f.Name + ".png", f.WritePNG})
	}
	for _, f := range files {
		var content bytes.Buffer
		if err := f.write(&content); err != nil {
			return paths, fmt.Errorf("making %s: %w", f.name, err)
		}
		path := filepath.Join(dir, f.name)
		if err := os.WriteFile(path, content.Bytes(), 0o666); err != nil {
			return paths, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// layOut puts the summary after the tables, where a terminal leaves it in view.
func layOut(p page, rec *results.Record, figures figure.Set) {
	addWarnings(p, rec)
	addSides(p, rec.Sides)
	addConclusions(p, rec)
	addTables(p, rec)
	addFigures(p, figures)
	addSummary(p, rec)
	addMethod(p, rec)
}

// layOutConclusionFirst is the order for a page that is read from the top.
func layOutConclusionFirst(p *htmlPage, rec *results.Record, figures figure.Set) {
	p.Title = title(rec)
	p.Subtitle = subtitle(rec)
	addWarnings(p, rec)
	addSides(p, rec.Sides)
	addConclusions(p, rec)
	addSummary(p, rec)
	addTables(p, rec)
	addFigures(p, figures)
	addMethod(p, rec)
}

func addFigures(p page, set figure.Set) {
	if len(set.Figures) > 0 {
		p.heading("Plots")
	}
	for _, f := range set.Figures {
		p.figure(f)
	}
	if set.Omitted > 0 {
		p.paragraph(fmt.Sprintf("The plots of %d more experiments are left out. Run fewer at once to see them.", set.Omitted))
	}
}

func writeJSON[T *agreement | *results.SharedGate](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
