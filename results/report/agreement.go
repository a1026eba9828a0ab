package report

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// An agreement sets two records side by side. It is the JSON format too.
type agreement struct {
	// LargestShift is in percentage points, over the rows that both measured.
	LargestShift   float64     `json:"largest_shift_points"`
	VerdictsDiffer int         `json:"verdicts_differ"`
	Partial        bool        `json:"partial"`
	Rows           []sharedRow `json:"rows"`
	OnlyInFirst    []rowKey    `json:"only_in_first"`
	OnlyInSecond   []rowKey    `json:"only_in_second"`
}

// A rowKey identifies a comparison across records.
type rowKey struct {
	Package  string `json:"package,omitempty"`
	Name     string `json:"name"`
	Procs    int    `json:"gomaxprocs"`
	Baseline string `json:"baseline"`
	Variant  string `json:"variant"`
}

func (r row) key() rowKey {
	// A cell that never ran may have no GOMAXPROCS. Most that do run have 1.
	return rowKey{r.experiment.Package, r.Name, max(1, r.cell.Procs), r.Baseline, r.Variant}
}

// label names the row as go test would: with its GOMAXPROCS, unless that is 1.
func (k rowKey) label() string {
	if k.Procs > 1 {
		return human.WithProcs(k.Name, k.Procs)
	}
	return k.Name
}

type sharedRow struct {
	rowKey
	First  reading `json:"first"`
	Second reading `json:"second"`
	// Shift is the second change less the first, in percentage points. It is nil
	// unless both were measured.
	Shift *float64 `json:"shift_points"`
}

type reading struct {
	Ratio   float64 `json:"ratio"`
	Verdict string  `json:"verdict"`
}

func (r sharedRow) differs() bool { return r.First.Verdict != r.Second.Verdict }

// distance is the size of the shift, and ranks a row without one last.
func (r sharedRow) distance() float64 {
	if r.Shift == nil {
		return -1
	}
	return math.Abs(*r.Shift)
}

// WriteAgreement prints how well two records of one matrix agree, as text,
// markdown, json or csv.
func WriteAgreement(w io.Writer, a, b *results.Record, format string, opts Options) error {
	formats := []string{"text", "markdown", "json", "csv"}
	if !slices.Contains(formats, format) {
		return unsupported("the agreement of two records", format, formats...)
	}
	if len(a.Comparisons)+len(b.Comparisons) == 0 && len(a.Measurements) > 0 {
		return errors.New("the records compare nothing, so they have no changes to agree on: use abbench compare to time two versions together")
	}
	found := agree(a, b)
	if len(found.Rows) == 0 {
		return errors.New("the two records share no row: agreement needs two runs of one matrix")
	}
	switch format {
	case "json":
		return writeJSON(w, found)
	case "csv":
		return writeCSV(w, found.csv())
	}
	p := newPage(format, opts)
	if found.Partial {
		p.warning(partialWarning)
	}
	p.heading("Agreement of two runs")
	p.list(append(found.summary(), "First: "+subtitle(a)+".", "Second: "+subtitle(b)+"."))
	p.table(found.table())
	addOnlyIn(p, "first", found.OnlyInFirst)
	addOnlyIn(p, "second", found.OnlyInSecond)
	return p.writeTo(w)
}

func agree(a, b *results.Record) *agreement {
	found := &agreement{Partial: a.Partial || b.Partial, OnlyInFirst: []rowKey{}, OnlyInSecond: []rowKey{}}
	unmatched := map[rowKey]row{}
	for _, second := range rowsOf(b) {
		unmatched[second.key()] = second
	}
	for _, first := range rowsOf(a) {
		second, ok := unmatched[first.key()]
		if !ok {
			found.OnlyInFirst = append(found.OnlyInFirst, first.key())
			continue
		}
		delete(unmatched, first.key())
		shared := sharedRow{first.key(), reading{first.Ratio, first.outcome()}, reading{second.Ratio, second.outcome()}, nil}
		if first.Measured() && second.Measured() {
			shared.Shift = new((second.Ratio - first.Ratio) * 100)
		}
		found.Rows = append(found.Rows, shared)
		found.LargestShift = max(found.LargestShift, shared.distance())
	}
	found.VerdictsDiffer = len(filtered(found.Rows, sharedRow.differs))
	for _, second := range rowsOf(b) {
		if _, ok := unmatched[second.key()]; ok {
			found.OnlyInSecond = append(found.OnlyInSecond, second.key())
		}
	}
	return found
}

func (a *agreement) summary() []string {
	shift := "No row was measured in both."
	most := human.Top(a.Rows, 1, sharedRow.distance)[0]
	if most.Shift != nil {
		shift = fmt.Sprintf("Largest shift: %s points, from %s to %s, in %s.",
			human.Points(*most.Shift/100), human.Change(most.First.Ratio), human.Change(most.Second.Ratio), most.label())
	}
	reversed := filtered(a.Rows, func(r sharedRow) bool {
		pair := []string{r.First.Verdict, r.Second.Verdict}
		return slices.Contains(pair, string(results.Faster)) && slices.Contains(pair, string(results.Slower))
	})
	verdicts := fmt.Sprintf("Verdicts differ in %d of %s", a.VerdictsDiffer, human.Plural(len(a.Rows), "shared row"))
	if a.VerdictsDiffer > 0 {
		verdicts += fmt.Sprintf(", and went between faster and slower in %d", len(reversed))
	}
	return []string{shift, verdicts + "."}
}

func (a *agreement) table() table {
	const largestShifts = 10
	rows := human.Top(a.Rows, min(mostRows, a.VerdictsDiffer+largestShifts), func(r sharedRow) float64 {
		if r.differs() {
			return math.Inf(1)
		}
		return r.distance()
	})
	var t table
	if len(rows) < len(a.Rows) {
		t.Caption = "The rows whose verdicts differ, and the largest shifts. --format csv has every row."
	}
	change := func(r reading) string {
		if r.Ratio <= 0 {
			return ""
		}
		return human.Change(r.Ratio)
	}
	t.addVarying(words("package", key, rows, func(r sharedRow) string { return r.Package }))
	t.add(words("name", key, rows, func(r sharedRow) string { return r.Name }))
	t.addVarying(numbers(human.ProcsName, key, rows, func(r sharedRow) string { return strconv.Itoa(r.Procs) }))
	t.addVarying(words("variant", key, rows, func(r sharedRow) string { return r.Variant }))
	t.add(
		numbers("first", answer, rows, func(r sharedRow) string { return change(r.First) }),
		numbers("second", answer, rows, func(r sharedRow) string { return change(r.Second) }),
		numbers("shift", answer, rows, func(r sharedRow) string {
			if r.Shift == nil {
				return ""
			}
			return human.Points(*r.Shift / 100)
		}),
		words("verdict", answer, rows, func(r sharedRow) string {
			return human.Join(" → ", distinct([]string{r.First.Verdict, r.Second.Verdict})...)
		}))
	return t
}

func addOnlyIn(p page, which string, keys []rowKey) {
	const mostListed = 20
	if len(keys) == 0 {
		return
	}
	p.paragraph(human.Plural(len(keys), "row") + " only in the " + which + " run:")
	names := mapped(keys, func(k rowKey) string { return human.Join(" ", k.Package, k.label(), "("+k.Variant+")") })
	if len(names) > mostListed {
		names = append(names[:mostListed], fmt.Sprintf("and %d more, which --format csv lists", len(names)-mostListed))
	}
	p.list(names)
}

func (a *agreement) csv() table {
	alone := func(k rowKey) sharedRow { return sharedRow{rowKey: k} }
	rows := slices.Concat(a.Rows, mapped(a.OnlyInFirst, alone), mapped(a.OnlyInSecond, alone))
	in := slices.Concat(slices.Repeat([]string{"both"}, len(a.Rows)),
		slices.Repeat([]string{"first"}, len(a.OnlyInFirst)), slices.Repeat([]string{"second"}, len(a.OnlyInSecond)))
	return table{Columns: []column{
		words("package", key, rows, func(r sharedRow) string { return r.Package }),
		words("name", key, rows, func(r sharedRow) string { return r.Name }),
		words("baseline", key, rows, func(r sharedRow) string { return r.Baseline }),
		words("variant", key, rows, func(r sharedRow) string { return r.Variant }),
		words("in", key, in, func(s string) string { return s }),
		positive("first_ratio", rows, func(r sharedRow) float64 { return r.First.Ratio }),
		positive("second_ratio", rows, func(r sharedRow) float64 { return r.Second.Ratio }),
		words("first_verdict", answer, rows, func(r sharedRow) string { return r.First.Verdict }),
		words("second_verdict", answer, rows, func(r sharedRow) string { return r.Second.Verdict }),
		numbers("shift_points", answer, rows, func(r sharedRow) string {
			if r.Shift == nil {
				return ""
			}
			return fmt.Sprintf("%.4f", *r.Shift)
		}),
		exact("gomaxprocs", rows, func(r sharedRow) float64 { return float64(r.Procs) }),
	}}
}
