package report

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchstat" //nolint:staticcheck // deprecated, but the only source of the classic table

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// writeBenchstat prints the classic old/new/delta tables. Their statistics are
// benchstat's own, made from the replicates, and may differ from the verdicts.
func writeBenchstat(w io.Writer, rec *results.Record) error {
	type pairing struct {
		section
		baseline, variant string
	}
	p := &textPage{}
	addWarnings(p, rec)
	all := rowsOf(rec)
	measured := filtered(all, row.Measured)
	if len(measured) == 0 {
		p.paragraph("Nothing was compared.")
	}
	for _, rows := range human.Grouped(measured, func(r row) pairing { return pairing{r.section(), r.Baseline, r.Variant} }) {
		var old, current bytes.Buffer
		for _, r := range rows {
			if err := writeResults(benchfmt.NewWriter(&old), nil, r.Name, r.cell, r.Baseline); err != nil {
				return err
			}
			if err := writeResults(benchfmt.NewWriter(&current), nil, r.Name, r.cell, r.Variant); err != nil {
				return err
			}
		}
		collection := benchstat.Collection{AddGeoMean: len(rows) > 1}
		if err := collection.AddFile("old", &old); err != nil {
			return err
		}
		if err := collection.AddFile("new", &current); err != nil {
			return err
		}
		var tables strings.Builder
		benchstat.FormatText(&tables, collection.Tables())
		p.heading(rows[0].section().title() + ": old is " + rows[0].Baseline + ", new is " + rows[0].Variant)
		p.add(strings.TrimRight(tables.String(), "\n"))
	}
	addFailures(p, all)
	addUnpaired(p, rec.Unpaired)
	return p.writeTo(w)
}
