package compile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/abbench/abbench/runner"
)

const (
	// line is the size of the blocks in which a processor fetches code.
	line = 64
	// layouts is how many sets a binary is linked in before they are used again.
	layouts = 12
	// lastPadded comes just before a test binary's own packages.
	lastPadded = "testing/internal/testdeps"
)

// offsets are the places in a line at which the linker starts functions.
var offsets = map[string][]int{"amd64": {0, 32}, "arm64": {0, 16, 32, 48}}

// shifts are up to a page of whole lines, by layout, which move the code to other
// cache and predictor sets. All binaries share them, so that code which two
// revisions have in common has the same luck in both.
var shifts = rand.Perm(64)

// A linker links one compiled test again, with padding between its packages.
//
// A pad starts on a line and ends at the wanted offset, so all the code after it
// moves by that offset. Assembly may ask for whole lines and so undo the move,
// which is why every package that has assembly gets a pad of its own.
type linker struct {
	linkCommand
	arch, importPath string
	config           []string       // the lines of the -importcfg file
	padded           map[int]string // archives, by line of config
	linked           [layouts + 1]bool
}

func newLinker(notes, arch, importPath string) (*linker, error) {
	if offsets[arch] == nil {
		return nil, nil
	}
	l := &linker{arch: arch, importPath: importPath, padded: map[int]string{}}
	data, err := os.ReadFile(notes)
	if err != nil {
		return nil, fmt.Errorf("the go command did not link %s: %w", importPath, err)
	}
	if err := json.Unmarshal(data, &l.linkCommand); err != nil {
		return nil, err
	}
	config, err := os.ReadFile(l.Args[slices.Index(l.Args, "-importcfg")+1])
	if err != nil {
		return nil, err
	}
	l.config = strings.Split(string(config), "\n")
	for i, entry := range l.config {
		entry, isPackage := strings.CutPrefix(entry, "packagefile ")
		if !isPackage {
			continue
		}
		name, archive, _ := strings.Cut(entry, "=")
		assembly, err := hasAssembly(archive)
		if err != nil {
			return nil, err
		}
		if assembly || name == lastPadded {
			l.padded[i] = archive
		}
	}
	return l, nil
}

// Offsets returns how many binaries make up a layout.
func (b *Binary) Offsets() int {
	if b.linker == nil {
		return 1
	}
	return len(offsets[b.linker.arch])
}

// Layout links the set of binaries for a cell's nth replicate, unless it is there.
func (b *Binary) Layout(ctx context.Context, n int) (runner.Layout, error) {
	l := b.linker
	if l == nil {
		return runner.Layout{Offsets: []int{0}}, nil
	}
	layout := runner.Layout{ID: 1 + n%layouts, Offsets: offsets[l.arch]}
	if l.linked[layout.ID] {
		return layout, nil
	}
	lines := 1 + shifts[layout.ID]
	var links errgroup.Group
	for _, offset := range layout.Offsets {
		links.Go(func() error { return l.link(ctx, b.Path(layout.ID, offset), lines*line+offset) })
	}
	if err := links.Wait(); err != nil {
		return layout, fmt.Errorf("linking %s: %w", l.importPath, err)
	}
	l.linked[layout.ID] = true
	return layout, nil
}

func (l *linker) link(ctx context.Context, path string, padSize int) (err error) {
	dir := path + ".parts"
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	pads, err := l.assemblePads(ctx, dir, padSize)
	if err != nil {
		return err
	}
	config := slices.Clone(l.config)
	for i, archive := range l.padded {
		objects := [][]byte{pads.next()}
		if pads.used == 1 {
			objects = append(objects, pads.table)
		}
		padded := filepath.Join(dir, fmt.Sprint(i, ".a"))
		if err := copyArchive(padded, archive, objects); err != nil {
			return err
		}
		config[i] = strings.TrimSuffix(config[i], archive) + padded
	}
	configPath := filepath.Join(dir, "importcfg")
	if err := writeFile(configPath, []byte(strings.Join(config, "\n"))); err != nil {
		return err
	}
	// The last of a repeated flag holds. Leaving out DWARF halves the time.
	main := len(l.Args) - 1
	args := slices.Concat(l.Args[1:main], []string{"-o", path, "-importcfg", configPath, "-w", l.Args[main]})
	if _, err := tool(ctx, l.Dir, l.Env, l.Args[0], args...); err != nil {
		return err
	}
	// Without its pads, one alignment's luck would pass for the average.
	linked, err := os.ReadFile(path)
	if err == nil && !bytes.Contains(linked, []byte(padName(pads.used))) {
		return errors.New("this Go release's linker drops the padding that varies code alignment: use a newer abbench")
	}
	return err
}
