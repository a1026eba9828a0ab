package results

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// A tree is any JSON value.
type tree = any

// withoutAdditions returns got without the fields that stored lacks.
func withoutAdditions(got, stored tree) tree {
	switch got := got.(type) {
	case map[string]tree:
		fields, _ := stored.(map[string]tree)
		for name := range got {
			if _, ok := fields[name]; ok {
				got[name] = withoutAdditions(got[name], fields[name])
			} else {
				delete(got, name)
			}
		}
	case []tree:
		items, _ := stored.([]tree)
		for i := range min(len(got), len(items)) {
			got[i] = withoutAdditions(got[i], items[i])
		}
	}
	return got
}

// The files in testdata are never edited: every later version must open them whole.
func TestStoredRecordsOpenWhole(t *testing.T) {
	for _, name := range []string{"format1-calibrate.json", "format1-compare.json"} {
		stored := read(t, filepath.Join("testdata", name))
		r, err := decode(stored)
		if err != nil {
			t.Fatal(err)
		}
		var again bytes.Buffer
		var before, after tree
		if r.Encode(&again) != nil || json.Unmarshal(stored, &before) != nil || json.Unmarshal(again.Bytes(), &after) != nil {
			t.Fatal(name, "does not encode")
		}
		if diff := cmp.Diff(before, withoutAdditions(after, before)); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	whole := string(read(t, "testdata/format1-compare.json"))
	for text, want := range map[string]string{
		"":                   "empty or cut short",
		whole[:len(whole)/2]: "empty or cut short",
		`{"name": "other"}`:  "not an abbench record",
		`[1]`:                "not an abbench record",
		strings.Replace(whole, `"format": 1`, `"format": 2`, 1):   "use a newer abbench",
		strings.Replace(whole, `"cell": 0`, `"cell": 99`, 1):      "refers to cell 99",
		strings.Replace(whole, `"variant": 1`, `"variant": 5`, 1): "damaged",
	} {
		if _, err := decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	if _, err := decode([]byte("\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n"))); err != nil {
		t.Error("with a byte-order mark and CRLF:", err)
	}
}

func TestNoRunGetsAnothersFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	claim := func() *Folder {
		f, err := NewFolder(dir)
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	first, concurrent, third := claim(), claim(), claim()
	if _, err := first.Save(&Record{}); err != nil {
		t.Fatal(err)
	}
	first.Close()
	later := claim()
	if paths := map[string]bool{first.Path: true, concurrent.Path: true, third.Path: true, later.Path: true}; len(paths) != 4 || first.Path != dir {
		t.Errorf("the folders are %v", paths)
	}
	for _, f := range []*Folder{concurrent, third, later} {
		f.Close()
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("beside the record, %v are left", left)
	}
}

func TestOlderRecordsGainTheNewerFields(t *testing.T) {
	r, err := decode(read(t, "testdata/format1-compare.json"))
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Sides) != 2 || *r.Sides[1].Revision != r.Revisions.Head || len(r.Warnings) != 1 || r.Warnings[0].Code != OldNote {
		t.Errorf("got the sides %+v and the warnings %+v", r.Sides, r.Warnings)
	}
	c := r.Comparisons[9]
	if key := r.Cells[c.Cell].Key(); key != (Key{"example.com/known", "Sized/n=100", 2}) || c.Procs != 2 || c.Allocs.Verdict != Same {
		t.Errorf("got %+v with the key %v", c, key)
	}
}

func TestOlderMetricsGainVerdicts(t *testing.T) {
	for m, want := range map[Metric]Verdict{
		{Baseline: 0, Variant: 0.3}:                     Same,
		{Baseline: 1000, Variant: 1005}:                 Same,
		{Baseline: 100, Variant: 700, Unsure: true}:     Unsure,
		{Baseline: 0, Variant: 8}:                       Higher,
		{Baseline: 96, Variant: 0}:                      Lower,
		{Baseline: 999, Variant: 1000, Verdict: Higher}: Higher,
	} {
		if got := withVerdict(m, oldLeastAllocBytes).Verdict; got != want {
			t.Errorf("%+v: got %s, want %s", m, got, want)
		}
	}
}

func TestNotesAreWrittenAndOlderOnesRead(t *testing.T) {
	want := &Record{
		Format: Format, Kind: KindSelftest, Conclusion: "Good.", Warnings: []Warning{{"a", "First."}},
		Experiments: []Experiment{{}}, Comparisons: []Comparison{},
		Cells: []Cell{{Variants: []string{"only"}, Warnings: []Warning{{"b", "Second."}}}},
	}
	var file bytes.Buffer
	if err := want.Encode(&file); err != nil {
		t.Fatal(err)
	}
	check := func(text string) {
		t.Helper()
		got, err := decode([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	check(file.String())
	// Under other names the newer fields are lost, and only the notes are left.
	want.Warnings[0].Code, want.Cells[0].Warnings[0].Code = OldNote, OldNote
	check(strings.NewReplacer(`"warnings"`, `"x"`, `"conclusion"`, `"y"`).Replace(file.String()))
}

func TestRedactReachesEveryText(t *testing.T) {
	r := Record{
		Sides: []Side{{Env: []string{"A=secret"}, Revision: &Revision{Name: "secret"}, Toolchain: Toolchain{Settings: map[string]string{"-tags": "secret"}}}},
		Cells: []Cell{{Failure: "secret", Warnings: []Warning{{Text: "secret"}}}},
	}
	r.Cells[0].Replicates = []Replicate{{Samples: []Sample{{Metrics: map[string]float64{"secret/op": 7}}}}}
	r.Comparisons = []Comparison{{Metrics: map[string]Metric{"secret/op": {}}}}
	r.Measurements = []Measurement{{Metrics: map[string]Level{"secret/op": {}}}}
	r.Redact(func(text string) string { return strings.ReplaceAll(text, "secret", "hidden") })
	var file strings.Builder
	if err := r.Encode(&file); err != nil || strings.Contains(file.String(), "secret") || !strings.Contains(file.String(), "A=hidden") {
		t.Errorf("got %s, %v", &file, err)
	}
	if got := r.Cells[0].Replicates[0].Samples[0].Metrics; got["hidden/op"] != 7 {
		t.Errorf("the metric became %v", got)
	}
}

func TestFaultIgnoresOnlyWhatIsIncidental(t *testing.T) {
	const crash = "panic: code 0x12\ngoroutine 7 [running]:\np.F(0x4ed27b?)\n\t/work/p/p.go:9 +0x7e"
	for change, isSame := range map[[2]string]bool{
		{"goroutine 7", "goroutine 20"}: true,
		{"0x4ed27b?", "0x0?"}:           true,
		{"/work", "/tmp/a tree/work"}:   true,
		{"+0x7e", "+0x80"}:              true,
		{"0x12", "0x13"}:                false,
		{"p.go:9", "p.go:10"}:           false,
		{"p.F", "p.G"}:                  false,
	} {
		other := strings.Replace(crash, change[0], change[1], 1)
		if got := Fault(other) == Fault(crash); got != isSame {
			t.Errorf("%q: the same fault: %v", change, got)
		}
	}
}
