package report

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/plots"
	"github.com/abbench/abbench/results"
)

// wantEveryFormat checks that a record can be shown. Only Go source needs more.
func wantEveryFormat(t *testing.T, rec *results.Record) {
	t.Helper()
	for _, format := range Formats {
		if err := Write(io.Discard, rec, format, Options{Figures: plots.Of(rec)}); err != nil && format != "go" {
			t.Errorf("%s: %v", format, err)
		}
	}
	if err := WriteAgreement(io.Discard, rec, rec, "text", Options{}); (err != nil) != (len(rec.Comparisons) == 0) {
		t.Errorf("agreement over %d comparisons: %v", len(rec.Comparisons), err)
	}
}

func TestOddRecords(t *testing.T) {
	for name, rec := range recordtest.Odd() {
		t.Run(name, func(t *testing.T) { wantEveryFormat(t, rec) })
	}
	wantInOrder(t, render(t, recordtest.Odd()["no comparisons"], "text"), "Nothing was compared.")
	wantInOrder(t, render(t, recordtest.Odd()["all failed"], "text"), "Odd failed: boom", "1 comparison: 1 failed.")
}

func TestEnormousNames(t *testing.T) {
	wantEveryFormat(t, recordtest.Named(strings.Repeat("long-word ", 7000)))
}

// FuzzEditedRecord changes fields of good records, and keeps each change that
// results.Load accepts.
func FuzzEditedRecord(f *testing.F) {
	records := []func() *results.Record{recordtest.Run, recordtest.Compare, recordtest.Calibration, recordtest.Tuning, recordtest.Crossings,
		recordtest.Sides, recordtest.Metrics, recordtest.Singles, recordtest.Procs}
	for seed := range uint64(len(records)) {
		f.Add(seed)
	}
	field := regexp.MustCompile(`"\w+":("[^"]*"|[-\d.e]+|true|false|[[{])`)
	f.Fuzz(func(t *testing.T, seed uint64) {
		rec := records[seed%uint64(len(records))]()
		for i := range rec.Cells {
			rec.Cells[i].Replicates = rec.Cells[i].Replicates[:min(i%3, len(rec.Cells[i].Replicates))]
		}
		data, err := json.Marshal(rec)
		if err != nil {
			t.Fatal(err)
		}
		text, random := string(data), rand.New(rand.NewPCG(seed, 0))
		for range 12 {
			all := field.FindAllString(text, -1)
			names := distinct(mapped(all, fieldName))
			name := names[random.IntN(len(names))]
			choices := filtered(all, func(f string) bool { return fieldName(f) == name })
			old := choices[random.IntN(len(choices))]
			edits := editsOf(old)
			edited := strings.Replace(text, old, edits[random.IntN(len(edits))], []int{1, -1}[random.IntN(2)])
			if loaded, err := load(t, []byte(edited)); err == nil {
				text, rec = edited, loaded
			}
		}
		wantEveryFormat(t, rec)
	})
}

func fieldName(field string) string { return field[:strings.Index(field, ":")+1] }

// editsOf returns a field under an unknown name, which drops it, and with odd values.
func editsOf(field string) []string {
	name := fieldName(field)
	values := []string{"0", "-1", "1", "1e-320", "1e308", "-1e308", "9223372036854775807"}
	switch value := field[len(name):]; value[0] {
	case '"':
		values = []string{`""`, `"0"`, `"-1"`, `"NaN"`, `"-Inf"`, `"1e308"`, `"ratio"`, `"text"`, `"failed"`}
	case 't', 'f':
		values = []string{"true", "false"}
	case '[', '{':
		values = nil
	}
	return slices.Concat([]string{`"x` + field[1:]}, mapped(values, func(value string) string { return name + value }))
}
