package compile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abbench/abbench/runner/internal/source"
)

// A Tree is one side, ready to build. Sides with the same revision share its files.
type Tree struct {
	Side
	Listing
	// TestFlags are the test flags in the side's GOFLAGS and among its own flags, as
	// a test binary takes them.
	TestFlags []string

	*toolchain
	builder *Builder
	files   *source.Tree
	// overlay is the user's.
	overlay Overlay
	// binaries are those built so far.
	binaries []*Binary
}

// newTree readies a side's toolchain among some files, and lists its packages there.
func (b *Builder) newTree(ctx context.Context, side Side, files *source.Tree) (*Tree, error) {
	dir := files.Path(b.config.Dir)
	if err := os.MkdirAll(dir, 0o777); err != nil { // the revision may be older than the folder
		return nil, err
	}
	env := slices.Clone(side.Env)
	work := side.variable("GOWORK")
	if filepath.IsAbs(work) {
		env = append(env, "GOWORK="+files.Path(b.resolve(work)))
	}
	if side.commit() == "" || files != b.working {
		b.progress(b.about("listing the packages", side))
	}
	chain, err := newToolchain(ctx, b.workspace, dir, env, slices.Concat(b.config.Flags, side.Flags))
	if err != nil {
		return nil, err
	}
	chain.anchorFlags(b.config.Dir)
	t := &Tree{Side: side, toolchain: chain, builder: b, files: files}
	t.TestFlags = TestFlags(chain.flags.only(forTests).words())
	path, _ := chain.flags.lookUp("overlay")
	if path != "" {
		t.overlay, err = readOverlay(path, b.config.Dir, t.place)
		if err != nil {
			return nil, fmt.Errorf("reading -overlay: %w", err)
		}
	}
	patterns := slices.Clone(b.config.Patterns)
	for i, pattern := range patterns {
		if filepath.IsAbs(pattern) {
			patterns[i] = t.place(pattern)
		}
	}
	t.Listing, err = t.list(ctx, patterns)
	return t, err
}

// place returns the path by which the side's build knows one of the user's files.
func (t *Tree) place(path string) string {
	goroot := t.vars["GOROOT"]
	if source.Within(goroot, path) {
		return t.goroot + path[len(goroot):]
	}
	if source.Within(t.vars["GOMODCACHE"], path) {
		return path
	}
	return t.files.Path(t.builder.resolve(path))
}

// buildFlags returns the flags for a build that sees an overlay.
func (t *Tree) buildFlags(overlay Overlay) ([]string, error) {
	flags := t.flags.only(forBuild)
	if len(overlay) == 0 {
		return flags.with("overlay", "").words(), nil
	}
	dir, err := t.builder.workspace.folder("overlay")
	if err != nil {
		return nil, err
	}
	index, err := overlay.write(dir)
	return flags.with("overlay", index).words(), err
}

// toolFolders are no part of any revision, even if they are kept in the
// repository's folder, as CI caches are.
func (t *Tree) toolFolders() []string {
	return []string{t.vars["GOMODCACHE"], t.vars["GOCACHE"], t.vars["GOROOT"], t.builder.workspace.dir}
}

// owns reports whether a path is among the files of the side's revision.
func (t *Tree) owns(path string) bool {
	return source.Within(t.files.Root, path) && !slices.ContainsFunc(t.toolFolders(), func(dir string) bool {
		return source.Within(dir, path) && !source.Within(dir, t.files.Root)
	})
}

// paths returns the revision's own files among those that names picks from each package.
func (t *Tree) paths(names func(Package) []string) []string {
	var paths []string
	for _, p := range t.All {
		if !t.owns(p.Dir) {
			continue
		}
		for _, name := range names(p) {
			path := absolute(p.Dir, name)
			if _, replaced := t.overlay[path]; !replaced {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// FileName returns a name for a path that is the same on every side, and whether
// the path is among the files of the side's revision.
func (t *Tree) FileName(path string) (name string, own bool) {
	if t.owns(path) {
		return t.files.Name(path)
	}
	if rest, ok := strings.CutPrefix(path, t.goroot+string(filepath.Separator)); ok {
		return "$GOROOT/" + filepath.ToSlash(rest), false
	}
	return path, false
}

// Key identifies a package on every side, even if its module is renamed.
func (t *Tree) Key(p Package) string {
	name, own := t.FileName(p.Dir)
	if !own || slices.Contains(strings.Split(name, "/"), "vendor") {
		return p.ImportPath
	}
	return "./" + name
}

// Find returns the package with a key, if the patterns name it on this side.
func (t *Tree) Find(key string) (Package, bool) {
	for _, p := range t.Named {
		if t.Key(p) == key {
			return p, true
		}
	}
	return Package{}, false
}

// CanOverlay reports whether a build may replace the package's files. The go
// command does not allow that in the module cache.
func (t *Tree) CanOverlay(p Package) bool { return !source.Within(t.vars["GOMODCACHE"], p.Dir) }
