package compile

import (
	"debug/elf"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/abbench/abbench/results"
)

// hotLoop is a package in which PGO aligns Hot.
var hotLoop = map[string]string{
	"p.go": `package p

var Sum int

//go:noinline
func Before() { Sum-- }

//go:noinline
func Hot(n int) {
	for i := 0; i < n; i++ { leaf(i) }
}

//go:noinline
func leaf(i int) { Sum += i }

//go:noinline
func After() { Sum++ }
`,
	"p_test.go": `package p

import "testing"

func TestAll(*testing.T) { Before(); Hot(9); After() }
`,
}

// addresses returns where a layout has each function.
func addresses(t *testing.T, binary *Binary, n int) map[string]uint64 {
	if runtime.GOOS != "linux" || steps[runtime.GOARCH] == 0 {
		t.Skip("the symbols are read from ELF")
	}
	layout, err := binary.Layout(t.Context(), n)
	noError(t, err)
	f, err := elf.Open(layout.Path)
	noError(t, err)
	defer f.Close() //nolint:errcheck // it was only read
	symbols, err := f.Symbols()
	noError(t, err)
	found := map[string]uint64{}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Size > 0 {
			found[s.Name] = s.Value
		}
	}
	return found
}

// stuck returns the functions that miss some offset in a binary's first layouts.
func stuck(t *testing.T, binary *Binary) []string {
	places := map[string]map[uint64]bool{}
	for n := range binary.Offsets() {
		for name, address := range addresses(t, binary, n) {
			if places[name] == nil {
				places[name] = map[uint64]bool{}
			}
			places[name][address%lineSize] = true
		}
	}
	maps.DeleteFunc(places, func(_ string, own map[uint64]bool) bool { return len(own) == binary.Offsets() })
	return slices.Sorted(maps.Keys(places))
}

// stuckByAccident leaves out the padded functions, and the few before the first of them.
func stuckByAccident(t *testing.T, binary *Binary) []string {
	var padded []string
	for _, functions := range binary.linker.padded {
		for _, f := range functions {
			padded = append(padded, f.name)
		}
	}
	at := addresses(t, binary, 0)
	return slices.DeleteFunc(stuck(t, binary), func(name string) bool {
		return slices.Contains(padded, strings.TrimSuffix(name, ".abi0")) || at[name] < at[firstFunction] && strings.HasPrefix(name, "internal/")
	})
}

func TestLayoutsPutEveryFunctionAtEveryOffset(t *testing.T) {
	binary := build(t, module(t, hotLoop), Side{})
	if names := stuckByAccident(t, binary); len(names) > 0 || slices.Contains(stuck(t, binary), "example.com/p.Hot") {
		t.Errorf("these miss an offset: %q", names)
	}
	if len(binary.Warnings()) > 0 {
		t.Error(binary.Warnings())
	}
	runLayout(t, binary)
}

func TestOnlyWhatPGOAlignsStaysPut(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("PGO aligns loops only on amd64")
	}
	dir := module(t, hotLoop)
	path := filepath.Join(dir, "hot.pgo")
	writeProfile(t, path, call{"example.com/p.TestAll", "example.com/p.Hot"})
	// With -pgo the whole standard library would be compiled again.
	binary := build(t, dir, Side{Flags: []string{"-gcflags=-pgoprofile=" + path}})
	own := slices.DeleteFunc(stuck(t, binary), func(name string) bool { return !strings.HasPrefix(name, "example.com/") })
	if !slices.Equal(own, []string{"example.com/p.Hot"}) {
		t.Errorf("these miss an offset: %q", own)
	}
	if w := binary.Warnings(); len(w) != 1 || w[0].Code != WarnFixedAlignment || !strings.Contains(w[0].Text, "example.com/p.Hot") {
		t.Errorf("warnings: %v", w)
	}
	runLayout(t, binary)
}

func TestFuncalignIsReported(t *testing.T) {
	binary := build(t, module(t, hotLoop), Side{Flags: []string{"-ldflags=-funcalign 64"}})
	if !slices.Contains(stuck(t, binary), "example.com/p.After") || !slices.Equal(codes(binary.Warnings()), []results.WarningCode{WarnFixedAlignment}) {
		t.Errorf("warnings: %v", binary.Warnings())
	}
}

func TestTheSeedChoosesTheShiftsForAllSides(t *testing.T) {
	dir := module(t, hotLoop)
	place := func(seed uint64, sides int) []uint64 {
		var places []uint64
		for _, tree := range open(t, Config{Dir: dir, Sides: make([]Side, sides), Seed: seed}).Trees {
			binary, err := tree.Compile(t.Context(), tree.Named[0], nil)
			noError(t, err)
			places = append(places, addresses(t, binary, 0)["example.com/p.Hot"])
		}
		return places
	}
	if first, second := place(1, 2), place(2, 1); first[0] != first[1] || first[0] == second[0] {
		t.Errorf("with one seed: %x; with another: %x", first, second)
	}
}

func TestLayoutsGoThroughTheOffsetsAndThenTheShifts(t *testing.T) {
	binary := Binary{linker: &linker{step: 32, links: make([]link, 1+2*shiftCount)}}
	for i := range binary.linker.links {
		binary.linker.links[i].done = true
	}
	for n, want := range map[int]string{0: "1 at 0", 1: "2 at 32", 2: "3 at 0", 23: "24 at 32", 24: "1 at 0"} {
		layout, err := binary.Layout(t.Context(), n)
		if got := fmt.Sprint(layout.ID, " at ", layout.Offset); got != want || err != nil {
			t.Errorf("replicate %d: got %s, %v; want %s", n, got, err, want)
		}
	}
	totals := map[int]bool{}
	for shift := range shiftCount {
		lines := shiftsOf(7, shift)
		totals[(lines[firstFunction]+lines[lastHarnessFunction])%linesPerPage] = true
	}
	if len(totals) != shiftCount {
		t.Errorf("only %d distinct shifts", len(totals))
	}
}
