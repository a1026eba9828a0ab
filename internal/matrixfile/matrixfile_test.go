package matrixfile

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/abbench/abbench/shapes"
)

const sample = `matrix = "quick"
experiments = "sort"
budget = "1m30s"

[axes]
n = [1_000, "4Ki", 1e6]

[[cells]]
kind = "radix"
stable = [true, false]
`

func TestFilesAsEditorsSaveThem(t *testing.T) {
	want := File{
		Matrix: "quick", Experiments: []string{"sort"}, Budget: 90 * time.Second,
		Axes:  []shapes.Axis{shapes.Of("n", "1000", "4Ki", "1000000")},
		Cells: [][]shapes.Axis{{shapes.Of("kind", "radix"), shapes.Of("stable", "true", "false")}},
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain": sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "BOM": "\ufeff" + sample, "UTF-16": wide,
	} {
		got, err := parse([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "empty",
		"budgte = 5":             `did you mean "budget"`,
		"budget = \"soon\"":      "not a length of time",
		"[axes]\nrows = [1k]":    "needs quotes",
		"[axes]\nrows = [[1]]":   "rows: [1] is not a number",
		"axes = 3":               "not a table of axes",
		"matrix = \"a\"\n[axes":  "line 2",
		"[axes]\nn = 1\nn = 2\n": "n",
	} {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSetAxis(t *testing.T) {
	var f File
	for _, flag := range []string{"n=1,2", "n=3,"} {
		if err := f.SetAxis(flag); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff([]shapes.Axis{shapes.Of("n", "3")}, f.Axes); diff != "" {
		t.Error(diff)
	}
	for _, flag := range []string{"n", "n=1,000"} {
		if err := f.SetAxis(flag); err == nil {
			t.Errorf("%q was accepted", flag)
		}
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{"90": 90 * time.Second, "2 min": 2 * time.Minute, "1.5S": 1500 * time.Millisecond, "0": 0, "-1s": 0} {
		if got, err := ParseDuration(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}
