package compile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/abbench/abbench/results"
)

// writeProfile writes a CPU profile whose samples are all in one call, made on the
// caller's second line.
func writeProfile(t *testing.T, path string, c call) {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}}
	for i, name := range []string{c.callee, c.caller} {
		f := &profile.Function{ID: uint64(i + 1), Name: name, StartLine: 1}
		p.Function = append(p.Function, f)
		p.Location = append(p.Location, &profile.Location{ID: f.ID, Line: []profile.Line{{Function: f, Line: 2}}})
	}
	p.Sample = []*profile.Sample{{Location: p.Location, Value: []int64{100}}}
	file, err := os.Create(path)
	noError(t, err)
	noError(t, p.Write(file))
	noError(t, file.Close())
}

func TestWhatBecomesOfAProfile(t *testing.T) {
	dir := module(t, map[string]string{"p.go": "package p\n", "empty.pgo": ""})
	writeProfile(t, filepath.Join(dir, "own.pgo"), call{"example.com/p.TestNothing", "runtime.mallocgc"})
	writeProfile(t, filepath.Join(dir, "default.pgo"), call{"example.com/p.TestNothing", "runtime.mallocgc"})
	writeProfile(t, filepath.Join(dir, "standard.pgo"), call{"runtime.newobject", "runtime.mallocgc"})
	writeProfile(t, filepath.Join(dir, "stale.pgo"), call{"example.com/p.Test", "runtime.mallocgc"})
	// The names in a binary do not depend on the profile, so one build serves.
	image, err := os.ReadFile(build(t, dir, Side{}).Plain())
	noError(t, err)

	for _, c := range []struct {
		flags, packageName string
		want               results.PGO
		warnings           []results.WarningCode
	}{
		{"-pgo=own.pgo", "p", results.PGOApplied, nil},
		{"-pgo=standard.pgo", "p", results.PGOApplied, []results.WarningCode{WarnPGOStandardOnly}},
		{"-pgo=stale.pgo", "p", results.PGONoEffect, []results.WarningCode{WarnPGONoEffect}},
		{"-pgo=empty.pgo", "p", results.PGONoEffect, []results.WarningCode{WarnPGONoEffect}},
		{"", "p", results.PGONoEffect, []results.WarningCode{WarnPGONoEffect}},
		{"", "main", results.PGOApplied, nil},
		{"-pgo=off", "main", "", nil},
	} {
		tree := open(t, Config{Dir: dir, Sides: []Side{{Flags: strings.Fields(c.flags)}}}).Head()
		p := tree.Named[0]
		p.Name = c.packageName
		b := Binary{tree: tree}
		noError(t, b.checkProfile(p, image))
		if b.pgo != c.want || !slices.Equal(codes(b.warnings), c.warnings) {
			t.Errorf("%q in package %s: got %q, %v", c.flags, c.packageName, b.pgo, b.warnings)
		}
	}
}
