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
	rows := filtered(rowsOf(rec), row.reached)
	singles := filtered(singlesOf(rec), func(s single) bool { return s.outcome() == measured })
	if len(rows)+len(singles) == 0 {
		p.paragraph("Nothing was compared.")
	}
	for _, rows := range human.Grouped(rows, func(r row) pairing { return pairing{r.section(), r.Baseline, r.Variant} }) {
		first := rows[0]
		p.heading(first.section().title() + ": old is " + first.Baseline + ", new is " + first.Variant)
		tables, err := benchstatTables(mapped(rows, func(r row) place { return r.place }), first.Baseline, first.Variant)
		if err != nil {
			return err
		}
		p.add(tables)
	}
	for _, rows := range human.Grouped(singles, single.section) {
		p.heading(rows[0].section().title())
		tables, err := benchstatTables(mapped(rows, func(s single) place { return s.place }), rows[0].cell.Variants[0])
		if err != nil {
			return err
		}
		p.add(tables)
	}
	addFailures(p, rec)
	addUnpaired(p, rec.Unpaired)
	return p.writeTo(w)
}

// benchstatTables returns what benchstat prints for one or two variants of some cells.
func benchstatTables(places []place, variants ...string) (string, error) {
	collection := benchstat.Collection{AddGeoMean: len(places) > 1}
	for i, variant := range variants {
		var file bytes.Buffer
		for _, p := range places {
			if err := writeResults(benchfmt.NewWriter(&file), nil, p.cell.Name, p, variant); err != nil {
				return "", err
			}
		}
		if err := collection.AddFile([]string{"old", "new"}[i], &file); err != nil {
			return "", err
		}
	}
	var tables strings.Builder
	benchstat.FormatText(&tables, collection.Tables())
	return strings.TrimRight(tables.String(), "\n"), nil
}
