// Package inject makes any test binary a worker, by changing a few lines of the
// standard library for its build alone.
//
// The user's code compiles exactly as `go test` compiles it. Package testing learns
// to take orders, and the scheduler and package time to say what the timed code
// does. No edit adds a line, so stack traces and profiles still fit the source.
package inject

import (
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"github.com/abbench/abbench/runner/internal/worker/probe"
)

var (
	//go:embed runtime.go.txt
	forRuntime []byte
	//go:embed time.go.txt
	forTime []byte
	//go:embed testing.go.txt
	forTesting []byte
)

// probeHost is the package that package probe's files join. Older go commands see
// no new package in the standard library, and every release's testing imports this one.
const probeHost = "internal/sysinfo"

// An edit replaces every match of a pattern in one of the standard library's files.
type edit struct {
	file, pattern, replacement string
	// optional marks code that older releases lack.
	optional bool
}

// These are how package testing reads its clock: the first form is that of Go 1.22.
const (
	clockNow   = `(?:time\.Now|highPrecisionTimeNow)\(\)`
	clockSince = `(?:time\.Since|highPrecisionTimeSince)\(b\.start\)`
)

var edits = []edit{
	{file: "runtime/proc.go", pattern: `func execute\(gp \*g, .*\) {`, replacement: `$0 if abbenchWatch.on { abbenchExecute(gp) }`},
	{file: "runtime/proc.go", pattern: `func dropg\(\) {`, replacement: `$0 if abbenchWatch.on { abbenchDrop() }`},
	{file: "runtime/debug.go", pattern: `func GOMAXPROCS\(n int\) int {`, replacement: `$0 abbenchNoteProcs(n)`},
	{file: "sync/pool.go", pattern: `runtime\.GOMAXPROCS\(0\)`, replacement: `runtime.GOMAXPROCS(-2)`},
	{file: "time/time.go", pattern: `func Now\(\) Time {|func (?:Since|Until)\(t Time\) Duration {`, replacement: `$0 abbenchNoteRead()`},
	{file: "testing/testing.go", pattern: `func MainStart\(deps testDeps, .*{`, replacement: `$0 abbench.deps = deps`},
	{file: "testing/benchmark.go", pattern: `if sub\.run1\(\) {`, replacement: `if sub.abbenchRun() {`},
	{file: "testing/benchmark.go", pattern: `b\.runN\(int\(n\)\)`, replacement: `d = b.abbenchRunN(int(n))`},
	{file: "testing/benchmark.go", pattern: `func \(b \*B\) loopSlowPath\(\) bool {`, replacement: `$0 b.abbenchMeet()`, optional: true},
	{file: "testing/benchmark.go", pattern: `func \(b \*B\) ResetTimer\(\) {`, replacement: `$0 b.abbenchReset()`},
	{file: "testing/benchmark.go", pattern: `b\.start = ` + clockNow, replacement: `b.abbenchStart(); $0; abbenchTakeClockRead()`},
	{file: "testing/benchmark.go", pattern: clockSince, replacement: `b.abbenchElapsed(abbenchTakeClockRead(), $0)`},
	{file: "testing/benchmark.go", pattern: `b\.duration \+= b\.abbenchElapsed`, replacement: `b.duration += b.abbenchStop`},
}

// Overlay returns the files that a build must see in goroot, by their paths.
func Overlay(goroot string) (map[string][]byte, error) {
	inRoot := func(name string) string { return filepath.Join(goroot, "src", filepath.FromSlash(name)) }
	overlay := map[string][]byte{
		inRoot("runtime/abbench.go"): forRuntime,
		inRoot("time/abbench.go"):    forTime,
		inRoot("testing/abbench.go"): forTesting,
	}
	for _, e := range edits {
		edited, err := e.apply(inRoot(e.file), overlay)
		if err != nil {
			return nil, err
		}
		overlay[inRoot(e.file)] = edited
	}
	names, err := fs.Glob(probe.Source, "*.go")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		text, err := fs.ReadFile(probe.Source, name)
		if err != nil {
			return nil, err
		}
		overlay[inRoot(probeHost+"/abbench_"+name)] = packageClause.ReplaceAll(text, []byte("package "+path.Base(probeHost)))
	}
	return overlay, nil
}

var packageClause = regexp.MustCompile(`(?m)^package probe\b`)

// apply returns the edited file, going on from any earlier edit of it in overlay.
func (e edit) apply(file string, overlay map[string][]byte) ([]byte, error) {
	text, edited := overlay[file]
	if !edited {
		var err error
		if text, err = os.ReadFile(file); err != nil {
			return nil, err
		}
	}
	pattern := regexp.MustCompile(e.pattern)
	if !e.optional && !pattern.Match(text) {
		return nil, fmt.Errorf("this abbench does not know this Go release's %s: use a newer abbench", e.file)
	}
	return pattern.ReplaceAll(text, []byte(e.replacement)), nil
}
