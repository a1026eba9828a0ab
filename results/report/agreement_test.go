package report

import (
	"io"
	"testing"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

func TestAgreement(t *testing.T) {
	run := func(firstN int, ratios ...float64) *results.Record {
		b := recordtest.New().Begin(results.Experiment{Name: "Sum"}, "old", "new")
		for i, ratio := range ratios {
			b.Add(shapes.Cell{shapes.P("n", firstN+i)}, 100, ratio)
		}
		return b.Record
	}
	a, b := run(1, 2, 0.5, 0.98, 1, 0), run(2, 0.5625, 1.02, 1, 1.5, 3)
	for format, file := range map[string]string{"text": "agreement.txt", "csv": "agreement.csv", "json": "agreement.json"} {
		wantFile(t, written(t, func(w io.Writer) error { return WriteAgreement(w, a, b, format, Options{}) }), file)
	}
	wantError(t, WriteAgreement(io.Discard, a, b, "go", Options{}), "use one of text, markdown, json, csv")
	wantError(t, WriteAgreement(io.Discard, a, recordtest.Compare(), "text", Options{}), "share no row")
}
