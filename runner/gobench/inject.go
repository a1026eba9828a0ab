// Package gobench makes existing testing.B benchmarks into workers.
//
// An overlay adds a hook to package testing, so the user's benchmarks compile
// exactly as `go test` compiles them, and b.N, b.Loop, the timer and clean-ups
// keep their meaning: a turn is one ordinary run of a fixed count.
package gobench

import (
	"bytes"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/build"
	"github.com/abbench/abbench/runner/worker"
)

//go:embed hook.go.txt
var hook []byte

// pipesVariable wakes the injected worker, and not the one that package ab may
// bring into the same binary.
const pipesVariable = "ABBENCH_GO_WORKER"

// edits are the changes to testing/benchmark.go. None adds a line.
var edits = [][2]string{
	{"if sub.run1() {", "if sub.abbenchRun() {"},
	{"\truntime.GC()\n", "\tif !abbenchServing { runtime.GC() }\n"},
	{"func (b *B) RunParallel(body func(*PB)) {", "func (b *B) RunParallel(body func(*PB)) { abbenchParallel.Store(true)"},
}

// injection returns the overlay that makes any test binary a worker.
func injection(t *build.Toolchain) (build.Overlay, error) {
	dir := filepath.Join(t.Root, "src", "testing")
	patched := filepath.Join(dir, "benchmark.go")
	source, err := os.ReadFile(patched)
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		if bytes.Count(source, []byte(edit[0])) != 1 {
			return nil, fmt.Errorf("this abbench cannot drive the testing package of %s: use a newer abbench", t.Version)
		}
		source = bytes.Replace(source, []byte(edit[0]), []byte(edit[1]), 1)
	}
	overlay := build.Overlay{patched: source, filepath.Join(dir, "abbench.go"): hook}

	names, err := fs.Glob(runner.WorkerSource, "worker/*.go")
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		source, err := runner.WorkerSource.ReadFile(name)
		if err != nil {
			return nil, err
		}
		// Older go commands see no new package in the standard library, so the worker
		// joins one that every test binary has.
		renamed := strings.NewReplacer("\npackage worker", "\npackage testdeps", worker.PipesVariable, pipesVariable).Replace("\n" + string(source))
		overlay[filepath.Join(dir, "internal", "testdeps", "abbench_"+path.Base(name))] = []byte(renamed[1:])
	}
	return overlay, err
}
