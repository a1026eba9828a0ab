package source

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
)

// A Tree is the files of one revision.
type Tree struct {
	// Root stands for the top of the repository.
	Root string
	// Borrowed names the source files that git ignores, which come from the
	// working tree whatever the revision.
	Borrowed []string
	// MissingSubmodules names those that the revision has and this clone never had.
	MissingSubmodules []string

	// top stands for the top of the file system. It is "" for the user's own files.
	top string
}

// Path returns where the tree has what the user has at an absolute path.
func (t *Tree) Path(path string) string {
	if t.top == "" {
		return path
	}
	return filepath.Join(t.top, path[len(filepath.VolumeName(path)):])
}

// Name returns a path in the tree as git would spell it.
func (t *Tree) Name(path string) (name string, inside bool) {
	if !Within(t.Root, path) {
		return "", false
	}
	name, err := filepath.Rel(t.Root, path)
	return filepath.ToSlash(name), err == nil
}

// An Export says how to write a revision.
type Export struct {
	// Folder is empty, and takes the tree.
	Folder string
	// Compiled holds the paths of the files that a build of the working tree reads.
	Compiled []string
	// Whole writes every file, even if the user's checkout is sparse.
	Whole bool
}

// Export writes a commit, or a copy of the working tree, into a folder. Around it
// go links to what git does not track, so that the tree builds as a checkout would.
func (r *Repository) Export(ctx context.Context, revision results.Revision, e Export) (*Tree, error) {
	t := &Tree{top: e.Folder}
	t.Root = t.Path(r.Root)
	if err := os.MkdirAll(t.Root, 0o777); err != nil {
		return nil, err
	}
	ignored, err := r.git.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	if revision.WorkingTree {
		err = r.copyWorkingTree(t, ignored)
	} else {
		err = r.checkOut(ctx, t, revision.Commit, e.Whole)
	}
	if err != nil {
		return nil, err
	}
	r.linkNeighbours(t)
	for _, entry := range ignored {
		if err := r.lend(t, entry, e.Compiled); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (r *Repository) checkOut(ctx context.Context, t *Tree, commit string, whole bool) error {
	from := storeAt(ctx, r.Root, ".")
	if from.gitDir == "" {
		return fmt.Errorf("%s has no .git", r.Root)
	}
	scratch, err := os.MkdirTemp(t.top, "git")
	if err != nil {
		return err
	}
	c := checkout{scratch: scratch, whole: whole}
	if err := c.write(ctx, from, commit, t.Root); err != nil {
		return err
	}
	for _, dir := range c.missing {
		name, _ := t.Name(dir)
		t.MissingSubmodules = append(t.MissingSubmodules, name)
	}
	return os.RemoveAll(scratch)
}

// copyWorkingTree copies all but the ignored files. An ignored vendor folder is
// copied too, because it does belong to the working tree's go.mod.
func (r *Repository) copyWorkingTree(t *Tree, ignored []string) error {
	skipped := map[string]bool{t.top: true}
	for _, entry := range ignored {
		skipped[filepath.Join(r.Root, entry)] = filepath.Base(entry) != "vendor"
	}
	return filepath.WalkDir(r.Root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		skip := skipped[path] || d.Name() == ".git" || d.Name() == results.Home
		switch {
		case skip && d.IsDir():
			return fs.SkipDir
		case skip || d.IsDir():
			return nil
		}
		return copyEntry(t.Path(path), path)
	})
}

// linkNeighbours puts whatever lies around the repository where a relative replace
// or a go.work expects it. If the go command misses something, it says so.
func (r *Repository) linkNeighbours(t *Tree) {
	for dir := r.Root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		neighbours, _ := os.ReadDir(dir)
		for _, n := range neighbours {
			path := filepath.Join(dir, n.Name())
			_ = os.Symlink(path, t.Path(path))
		}
	}
}

// lend gives the tree a file or folder that git ignores, such as generated code,
// downloaded data or go.work. What the build reads is copied, since an embedded
// file cannot be a link, and the rest is linked.
func (r *Repository) lend(t *Tree, entry string, compiled []string) error {
	path := filepath.Join(r.Root, entry)
	name := filepath.Base(entry)
	// An ignored vendor folder holds the working tree's versions, not the revision's.
	if exists(t.Path(path)) || name == "vendor" || name == results.Home {
		return nil
	}
	if name == "go.work" || name == "go.work.sum" {
		return copyContents(t.Path(path), path)
	}
	inside := path + string(filepath.Separator)
	needed := slices.DeleteFunc(slices.Clone(compiled), func(file string) bool {
		return file != path && !strings.HasPrefix(file, inside)
	})
	for _, file := range needed {
		if err := copyContents(t.Path(file), file); err != nil {
			return err
		}
		borrowed, _ := t.Name(t.Path(file))
		t.Borrowed = append(t.Borrowed, borrowed)
	}
	if len(needed) == 0 && filepath.Ext(name) != ".go" {
		_ = os.Symlink(path, t.Path(path)) // the revision may lack the folder, and then has no use for it
	}
	return nil
}

// copyContents copies the file that from is or links to.
func copyContents(to, from string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	return copyEntry(to, from)
}
