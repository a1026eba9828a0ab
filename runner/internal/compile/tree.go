package compile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
)

// A Tree is one revision's files, ready to build.
type Tree struct {
	*Toolchain
	Listing
	root string
	// Borrowed names the source files that git ignores, which come from the
	// working tree whatever the revision.
	Borrowed []string
}

// Trees readies both revisions, and lists the packages that patterns name in each.
func (r *Repository) Trees(ctx context.Context, w *Workspace, revs *results.Revisions, flags, patterns []string) (base, head *Tree, err error) {
	head = &Tree{root: r.root}
	if head.Toolchain, err = NewToolchain(ctx, w, filepath.Join(r.root, r.here), flags); err != nil {
		return nil, nil, err
	}
	// The working tree need not be in order unless it is being measured.
	if head.Listing, err = head.List(ctx, patterns); err != nil && revs.Head.WorkingTree {
		return nil, nil, err
	}
	e := exporter{r, head, patterns}
	if base, err = e.export(ctx, revs.Base); err != nil {
		return nil, nil, err
	}
	if !revs.Head.WorkingTree {
		if head, err = e.export(ctx, revs.Head); err != nil {
			return nil, nil, err
		}
	}
	return base, head, base.takeTestData(head)
}

// Key identifies a package across revisions, even if its module is renamed.
func (t *Tree) Key(p Package) string {
	if rel, ok := within(t.root, p.Dir); ok {
		return "./" + rel
	}
	return p.ImportPath
}

type exporter struct {
	*Repository
	working  *Tree
	patterns []string
}

func (e exporter) export(ctx context.Context, rev results.Revision) (*Tree, error) {
	t, err := e.write(ctx, rev.Commit)
	if err != nil {
		return nil, fmt.Errorf("revision %s: %w", rev.Name, err)
	}
	for _, p := range t.All {
		// An absolute path would make both sides the same code.
		dir, _ := filepath.EvalSymlinks(p.Dir)
		if _, shared := within(e.root, dir); shared && !e.isTooling(dir) {
			return nil, fmt.Errorf("revision %s would take %s from the working tree: make the path to it relative in go.mod or go.work", rev.Name, p.ImportPath)
		}
	}
	return t, nil
}

// isTooling reports a folder that is no part of any revision, even if it is kept
// in the repository's folder, as CI caches are.
func (e exporter) isTooling(dir string) bool {
	return slices.ContainsFunc([]string{e.working.vars.GOMODCACHE, e.working.vars.GOROOT, e.working.workspace.dir}, func(root string) bool {
		_, inside := within(root, dir)
		return inside
	})
}

func (e exporter) write(ctx context.Context, commit string) (*Tree, error) {
	w := e.working.workspace
	top, err := w.Folder("tree")
	if err != nil {
		return nil, err
	}
	mirrored := func(path string) string { return filepath.Join(top, path[len(filepath.VolumeName(path)):]) }
	t := &Tree{root: mirrored(e.root)}
	if err := os.MkdirAll(filepath.Join(t.root, e.here), 0o777); err != nil {
		return nil, err
	}
	if err := checkOut(ctx, w, e.root, commit, t.root); err != nil {
		return nil, err
	}
	// The repository's neighbours are where a relative replace or a go.work expects them.
	for dir := e.root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		neighbours, _ := os.ReadDir(dir) // go says so if it needs one that is missing
		for _, n := range neighbours {
			_ = os.Symlink(filepath.Join(dir, n.Name()), filepath.Join(mirrored(dir), n.Name()))
		}
	}
	if err := e.lendIgnored(ctx, t); err != nil {
		return nil, err
	}
	var env []string
	if work := os.Getenv("GOWORK"); filepath.IsAbs(work) {
		env = append(env, "GOWORK="+mirrored(work))
	}
	if t.Toolchain, err = NewToolchain(ctx, w, filepath.Join(t.root, e.here), e.working.flags, env...); err != nil {
		return nil, err
	}
	patterns := slices.Clone(e.patterns)
	for i, p := range patterns {
		if filepath.IsAbs(p) {
			patterns[i] = mirrored(p)
		}
	}
	t.Listing, err = t.List(ctx, patterns)
	return t, err
}

// lendIgnored gives a revision the files that git ignores, such as generated
// code, downloaded data and go.work. What the build reads is copied, since an
// embedded file cannot be a link, and the rest is linked.
func (e exporter) lendIgnored(ctx context.Context, t *Tree) error {
	ignored, err := gitList(ctx, e.root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	var inputs []string
	for _, p := range e.working.All {
		if dir, ok := within(e.root, p.Dir); ok && !e.isTooling(p.Dir) {
			for _, name := range p.inputs() {
				inputs = append(inputs, filepath.ToSlash(filepath.Join(dir, name)))
			}
		}
	}
	slices.Sort(inputs)
	inputs = slices.Compact(inputs)
	for _, entry := range ignored {
		from, to := filepath.Join(e.root, entry), filepath.Join(t.root, entry)
		name := filepath.Base(entry)
		// An ignored vendor folder holds the working tree's versions, not the revision's.
		if _, err := os.Lstat(to); err == nil || name == "vendor" || name == results.Home {
			continue
		}
		copied := slices.DeleteFunc(slices.Clone(inputs), func(input string) bool {
			return input != entry && (!strings.HasSuffix(entry, "/") || !strings.HasPrefix(input, entry))
		})
		t.Borrowed = append(t.Borrowed, copied...)
		if name == "go.work" || name == "go.work.sum" {
			copied = append(copied, entry)
		}
		for _, file := range copied {
			if err := copyFile(filepath.Join(t.root, file), filepath.Join(e.root, file)); err != nil {
				return err
			}
		}
		if len(copied) == 0 && filepath.Ext(name) != ".go" {
			_ = os.Symlink(from, to) // the revision may lack the folder, and then has no use for it
		}
	}
	return nil
}

// takeTestData gives a tree the head's testdata folders, to go with the head's
// benchmarks. Its own files stay where the head has none of that name.
func (t *Tree) takeTestData(head *Tree) error {
	const marker = string(filepath.Separator) + "testdata" + string(filepath.Separator)
	built := map[string]bool{}
	for _, p := range t.All {
		built[p.Dir] = true
	}
	return filepath.WalkDir(head.root, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() && (d.Name() == ".git" || path == t.workspace.dir) {
			return fs.SkipDir // what cannot be read is of no use to the head either
		}
		rel := path[len(head.root):]
		to := t.root + rel
		if !d.Type().IsRegular() || !strings.Contains(rel, marker) || built[filepath.Dir(to)] || t.throughLink(to) {
			return nil
		}
		if err := os.Remove(to); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return copyFile(to, path)
	})
}

// throughLink reports a path that a link leads out of the tree, perhaps into the user's.
func (t *Tree) throughLink(path string) bool {
	for ; len(path) > len(t.root); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

func copyFile(to, from string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, content)
}
