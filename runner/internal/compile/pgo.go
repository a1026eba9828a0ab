package compile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/abbench/abbench/results"
)

const (
	// WarnPGONoEffect marks a binary that a profile did not change.
	WarnPGONoEffect results.WarningCode = "pgo_no_effect"
	// WarnPGOStandardOnly marks a binary in which a profile matches only the standard library.
	WarnPGOStandardOnly results.WarningCode = "pgo_standard_only"
)

const (
	// defaultProfile is the file that -pgo=auto looks for in a main package.
	defaultProfile = "default.pgo"
	// coldShare is the share of a profile that the compiler leaves alone, by its
	// default for -d=pgoinlinecdfthreshold.
	coldShare = 0.01
)

// profileOf returns the profile that the go command builds a package's tests
// with, or "".
func (t *Tree) profileOf(p Package) string {
	choice, given := t.flags.lookUp("pgo")
	if choice == "off" {
		return ""
	}
	if given && choice != "auto" {
		return choice
	}
	path := filepath.Join(p.Dir, defaultProfile)
	if p.Name == "main" && exists(path) {
		return path
	}
	return ""
}

// expectsProfile reports whether the user has reason to think that -pgo=auto
// finds a profile for a package.
func (t *Tree) expectsProfile(p Package) bool {
	if choice, given := t.flags.lookUp("pgo"); given {
		return choice == "auto"
	}
	return exists(filepath.Join(p.Dir, defaultProfile))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// checkProfile notes what became of the side's profile. The go command is silent
// both when it finds none and when the one that it has matches nothing.
func (b *Binary) checkProfile(p Package, image []byte) error {
	t := b.tree
	path := t.profileOf(p)
	if path == "" {
		if t.expectsProfile(p) {
			b.pgo = results.PGONoEffect
			b.warn(WarnPGONoEffect, "%s is built without PGO: go test finds a %s only in a main package. Name the profile with -pgo=FILE.",
				t.Name, defaultProfile)
		}
		return nil
	}
	b.profile = filepath.Base(path)
	calls, err := readCalls(path)
	if err != nil {
		return fmt.Errorf("reading the profile %s: %w", b.profile, err)
	}
	isOwn := func(function string) bool {
		importPath := packageOf(function)
		return importPath == p.ImportPath || !t.All[importPath].Standard
	}
	matched, own := matchCalls(calls, functionsIn(image, calls.functions()), isOwn)
	if matched <= coldShare {
		b.pgo = results.PGONoEffect
		b.warn(WarnPGONoEffect, "The profile %s has no effect on %s: its hot calls are not in this binary.", b.profile, t.Name)
		return nil
	}
	b.pgo = results.PGOApplied
	if own == 0 {
		b.warn(WarnPGOStandardOnly, "The profile %s matches nothing in %s but the standard library. Is it from another program?", b.profile, t.Name)
	}
	return nil
}

// A call is an edge of a profile's call graph.
type call struct{ caller, callee string }

// callCounts holds the number of samples that end in each call.
type callCounts map[call]int64

// readCalls reads a profile as the compiler does: by the innermost call of each sample.
func readCalls(path string) (callCounts, error) {
	data, err := os.ReadFile(path)
	if err != nil || len(data) == 0 { // the go command accepts an empty profile
		return nil, err
	}
	parsed, err := profile.ParseData(data)
	if err != nil {
		return nil, err
	}
	calls := callCounts{}
	for _, sample := range parsed.Sample {
		var stack []string // innermost first
		for _, location := range sample.Location {
			for _, line := range location.Line {
				stack = append(stack, line.Function.Name)
			}
		}
		if len(stack) >= 2 {
			calls[call{caller: stack[1], callee: stack[0]}] += sample.Value[0]
		}
	}
	return calls, nil
}

func (c callCounts) functions() []string {
	var names []string
	for edge := range c {
		names = append(names, edge.caller, edge.callee)
	}
	return names
}

// matchCalls returns the share of the samples whose call is in a program, and the
// share for which it also involves the user's own code.
func matchCalls(calls callCounts, present map[string]bool, isOwn func(string) bool) (matched, own float64) {
	var total float64
	for edge, count := range calls {
		total += float64(count)
		if !present[edge.caller] || !present[edge.callee] {
			continue
		}
		matched += float64(count)
		if isOwn(edge.caller) || isOwn(edge.callee) {
			own += float64(count)
		}
	}
	total = max(total, 1)
	return matched / total, own / total
}

// packageOf returns the import path in a function's name, or "runtime" for
// assembly that names no package.
func packageOf(function string) string {
	name, _, _ := strings.Cut(function, "[") // type arguments have paths of their own
	lastElement := strings.LastIndex(name, "/") + 1
	dot := strings.Index(name[lastElement:], ".")
	if dot < 0 {
		return "runtime"
	}
	return name[:lastElement+dot]
}
