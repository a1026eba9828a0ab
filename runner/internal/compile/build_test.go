package compile

import (
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	WrapTool()
	os.Exit(m.Run())
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func addresses(t *testing.T, path string) map[string]uint64 {
	f := must(elf.Open(path))(t)
	defer f.Close() //nolint:errcheck // it was only read
	found := map[string]uint64{}
	for _, s := range must(f.Symbols())(t) {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			found[s.Name] = s.Value
		}
	}
	return found
}

func TestLayoutsPutEveryFunctionAtEveryOffset(t *testing.T) {
	if runtime.GOOS != "linux" || offsets[runtime.GOARCH] == nil {
		t.Skip("the symbols are read from ELF")
	}
	w := must(NewWorkspace())(t)
	defer w.Close()
	toolchain := must(NewToolchain(t.Context(), w, "../ab", nil))(t)
	binary := must(toolchain.Compile(t.Context(), must(toolchain.List(t.Context(), []string{"."}))(t).Named[0], nil))(t)
	layout := must(binary.Layout(t.Context(), 0))(t)

	places := map[string]map[uint64]bool{}
	for _, offset := range layout.Offsets {
		for name, address := range addresses(t, binary.Path(layout.ID, offset)) {
			if places[name] == nil {
				places[name] = map[uint64]bool{}
			}
			places[name][address%line] = true
		}
	}
	// The package under test, a dependency, and the standard library.
	for _, prefix := range []string{"github.com/abbench/abbench/runner/ab.", "github.com/google/go-cmp/cmp.", "strings.", "encoding/json."} {
		var functions, stuck int
		for name, own := range places {
			// An instance of a generic function lies with the first package that uses it.
			if strings.HasPrefix(name, prefix) && !strings.Contains(name, "[") {
				if functions++; len(own) != len(layout.Offsets) {
					stuck++
				}
			}
		}
		if functions == 0 || stuck > 0 {
			t.Errorf("%s: %d of %d functions miss an offset", prefix, stuck, functions)
		}
	}
}

func TestSweepRemovesOnlyAbandonedWorkspaces(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live := must(NewWorkspace())(t)
	defer live.Close()
	abandoned := must(os.MkdirTemp("", workspacePrefix))(t)
	if err := writeFile(filepath.Join(abandoned, lockName), nil); err != nil {
		t.Fatal(err)
	}
	Sweep()
	_, liveErr := os.Stat(live.dir)
	if _, err := os.Stat(abandoned); err == nil || liveErr != nil {
		t.Errorf("the abandoned one: %v; the live one: %v", err, liveErr)
	}
}
