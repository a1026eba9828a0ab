package report

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/abbench/abbench/results"
)

// The files named first-release are what that release printed for the stored records.
// They are never updated.
func firstRelease(t *testing.T, name, extension string) (*results.Record, string) {
	t.Helper()
	rec, err := results.Load(filepath.Join("..", "testdata", "format1-"+name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	printed, err := os.ReadFile(filepath.Join("testdata", "first-release-"+name+extension))
	if err != nil {
		t.Fatal(err)
	}
	return rec, strings.ReplaceAll(string(printed), "\r\n", "\n")
}

func TestStoredRecordsKeepTheirTablesAndSummary(t *testing.T) {
	for name, end := range map[string]string{"compare": "== Method", "calibrate": "The times of all"} {
		rec, printed := firstRelease(t, name, ".txt")
		figures, _, _ := strings.Cut(printed, end)
		wantInOrder(t, render(t, rec, "text"), figures)
	}
}

func TestStoredRecordsKeepEveryCSVColumnInPlace(t *testing.T) {
	parse := func(text string) [][]string {
		lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return lines
	}
	for _, name := range []string{"compare", "calibrate"} {
		rec, printed := firstRelease(t, name, ".csv")
		want := parse(printed)
		got := mapped(parse(render(t, rec, "csv")), func(line []string) []string { return line[:len(want[0])] })
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(name, diff)
		}
	}
}
