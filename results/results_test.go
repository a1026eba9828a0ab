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
		if diff := cmp.Diff(before, after); diff != "" {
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
