package compile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/abbench/abbench/results"
)

// WarnFixedAlignment marks a binary in which some code has the same place in its
// line in every layout.
const WarnFixedAlignment = results.FixedAlignment

const (
	// lineSize is the size of the blocks in which a processor fetches code.
	lineSize = 64
	// linesPerPage bounds a shift. Beyond a page, the kernel chooses where code lies.
	linesPerPage = 64
	// shiftCount is how many shifts a binary is linked at before they are used again.
	shiftCount = 12
	// shiftStream keeps the shifts apart from other uses of the run's seed.
	shiftStream = 0x6c61796f7574

	// firstFunction comes at the start of a binary's code.
	firstFunction = "internal/cpu.Initialize"
	// lastHarnessFunction comes just before a test binary's own packages.
	lastHarnessFunction = "testing/internal/testdeps.TestDeps.MatchString"
)

// steps is the distance between the places at which the linker starts functions.
var steps = map[string]int{"amd64": 32, "arm64": 16}

// A Layout is one link of a binary.
type Layout struct {
	// ID counts a binary's distinct layouts from 1. It is 0 if there is only one.
	ID int
	// Offset is the number of bytes by which the code was moved in its line.
	Offset int
	Path   string
}

// A linker links one compiled test again, with its code in other places.
//
// It moves code by padding functions. A padded function starts on a line, so all
// that follows it moves by the padding, up to the next function that asks to be
// aligned. That one would undo the move, which is why it is padded too.
type linker struct {
	command linkCommand
	step    int
	seed    uint64
	// padded holds the functions to pad, by import path.
	padded map[string][]function
	links  []link // by ID, from 1
}

// A link is a layout that is linked when it is first needed.
type link struct {
	sync.Mutex
	done bool
}

// prepareLayouts finds the functions to pad, and warns of those that cannot move.
func (b *Binary) prepareLayouts(p Package, command linkCommand, image []byte) error {
	step := steps[b.tree.vars["GOARCH"]]
	if step == 0 {
		return nil
	}
	padded, err := findPadded(command, step, image)
	if errors.Is(err, errObjectFormat) {
		b.warn(WarnFixedAlignment, "This abbench cannot move the code that %s builds, so %s has one layout. Use a newer abbench.",
			b.tree.release(), b.tree.Name)
		return nil
	}
	if err != nil {
		return err
	}
	b.linker = &linker{command: command, step: step, seed: b.tree.builder.config.Seed, padded: padded}
	b.linker.links = make([]link, 1+shiftCount*b.Offsets())

	alignment := command.functionAlignment()
	if alignment != 0 && alignment != step {
		b.warn(WarnFixedAlignment, "%s is linked with -funcalign=%d, so its times are not an average over the places in a %d-byte line.",
			b.tree.Name, alignment, lineSize)
		return nil
	}
	pinned := b.linker.alignedOnPurpose(p, image)
	if len(pinned) > 0 {
		b.warn(WarnFixedAlignment, "PGO or assembly aligns some code of %s, such as %s, so it keeps its place in a %d-byte line in every layout.",
			b.tree.Name, pinned[0], lineSize)
	}
	return nil
}

// findPadded returns the aligned functions, and the two that shift the program.
func findPadded(command linkCommand, step int, image []byte) (map[string][]function, error) {
	shifters := []string{firstFunction, lastHarnessFunction}
	live := functionsIn(image, shifters)
	padded := map[string][]function{}
	unseen := slices.Clone(shifters)
	for importPath, path := range command.archives() {
		archive, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		functions, err := readFunctions(importPath, archive)
		if err != nil {
			return nil, err
		}
		for _, f := range functions {
			if live[f.name] {
				unseen = slices.DeleteFunc(unseen, func(name string) bool { return name == f.name })
			}
			if live[f.name] || f.alignment > step {
				padded[importPath] = append(padded[importPath], f)
			}
		}
	}
	if len(unseen) > 0 {
		return nil, errObjectFormat
	}
	return padded, nil
}

// alignedOnPurpose names the program's functions that PGO aligned, and the aligned
// assembly of the package under test, whose own come first. Other assembly does not
// count: every program has some, in the runtime.
func (l *linker) alignedOnPurpose(p Package, image []byte) []string {
	var own, others []string
	for _, importPath := range slices.Sorted(maps.Keys(l.padded)) {
		for _, f := range l.padded[importPath] {
			switch {
			case f.alignment <= l.step:
			case importPath == p.ImportPath:
				own = append(own, f.name)
			case !f.assembly:
				others = append(others, f.name)
			}
		}
	}
	names := slices.Concat(own, others)
	live := functionsIn(image, names)
	return slices.DeleteFunc(names, func(name string) bool { return !live[name] })
}

// Offsets returns at how many places in a line the binary's layouts put its code.
func (b *Binary) Offsets() int {
	if b.linker == nil {
		return 1
	}
	return lineSize / b.linker.step
}

// Layout returns the program for a cell's nth replicate, and links it unless it
// is there. Consecutive n go through the offsets, then on to the next shift. It is
// safe for concurrent use.
func (b *Binary) Layout(ctx context.Context, n int) (Layout, error) {
	l := b.linker
	if l == nil {
		return Layout{Path: b.plain}, nil
	}
	n %= shiftCount * b.Offsets()
	dir, name := filepath.Split(b.plain)
	layout := Layout{ID: n + 1, Offset: n % b.Offsets() * l.step, Path: filepath.Join(dir, fmt.Sprintf("%02d", n+1), name)}

	state := &l.links[layout.ID]
	state.Lock()
	defer state.Unlock()
	if state.done {
		return layout, nil
	}
	if err := l.link(ctx, layout, shiftsOf(l.seed, n/b.Offsets())); err != nil {
		return Layout{}, fmt.Errorf("linking %s: %w", name, err)
	}
	state.done = true
	return layout, nil
}

// shiftsOf returns how many lines go after each of the two shifting functions, to
// move the code to other cache and predictor sets. They follow from the seed alone,
// so code that the sides have in common has the same luck on all of them.
func shiftsOf(seed uint64, shift int) map[string]int {
	random := rand.New(rand.NewPCG(seed, shiftStream))
	harness := random.Perm(linesPerPage)[shift]
	own := random.Perm(linesPerPage)[shift]
	// The package's own code moves by the sum of the two.
	return map[string]int{firstFunction: harness, lastHarnessFunction: (own - harness + linesPerPage) % linesPerPage}
}

func (l *linker) link(ctx context.Context, layout Layout, shifts map[string]int) error {
	dir := layout.Path + ".parts"
	defer os.RemoveAll(dir) //nolint:errcheck // it goes with the workspace in any case
	originals := l.command.archives()
	copies := map[string]string{}
	for importPath, functions := range l.padded {
		archive, err := os.ReadFile(originals[importPath])
		if err != nil {
			return err
		}
		for _, f := range functions {
			f.pad(archive, shifts[f.name]*lineSize+layout.Offset)
		}
		path := filepath.Join(dir, strconv.Itoa(len(copies))+".a")
		if err := writeFile(path, archive); err != nil {
			return err
		}
		copies[importPath] = path
	}
	return l.command.run(ctx, layout.Path, dir, copies)
}
