package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abbench/abbench/runner/internal/tool"
)

// IsSparse reports whether the working tree holds only some of the tracked files.
func (r *Repository) IsSparse(ctx context.Context) bool {
	return r.git.says(ctx, "config", "--type=bool", "core.sparseCheckout")
}

// A checkout writes a commit, with its submodules, into an empty folder.
type checkout struct {
	// scratch is a folder for index files, and indexes counts them.
	scratch string
	indexes int
	// whole ignores the patterns of a sparse checkout.
	whole bool
	// missing lists the folders of the submodules that this clone has never had.
	missing []string
}

// A store is a repository's .git folder, and its working tree if it has one.
type store struct{ gitDir, workingTree string }

// at returns git with dir as the store's working tree, and an index of its own.
func (s store) at(dir, index string) git {
	return gitIn(dir, "GIT_DIR="+s.gitDir, "GIT_WORK_TREE="+dir, "GIT_INDEX_FILE="+index)
}

// write makes dir git's working tree for one read-tree. That applies the commit's
// own .gitattributes, and fetches what a partial clone lacks in one request, which
// checkout-index does not. Unlike `git archive`, it honours no export-ignore.
func (c *checkout) write(ctx context.Context, from store, commit, dir string) error {
	c.indexes++
	g := from.at(dir, filepath.Join(c.scratch, fmt.Sprint("index", c.indexes)))
	args := []string{"read-tree", "--reset", "-u", commit}
	if c.whole {
		args = append([]string{"-c", "core.sparseCheckout=false"}, args...)
	}
	if _, err := g.run(ctx, args...); err != nil {
		return err
	}
	submodules, err := g.submodules(ctx)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		if err := c.writeSubmodule(ctx, from, g, s); err != nil {
			return fmt.Errorf("submodule %s at %s: %w", s.path, s.commit, err)
		}
	}
	return nil
}

// A submodule is a commit of another repository, at a path in this one.
type submodule struct{ path, commit string }

// submodules lists those in the index.
func (g git) submodules(ctx context.Context) ([]submodule, error) {
	const submoduleMode = "160000"
	entries, err := g.list(ctx, "ls-files", "--stage", "-z")
	var found []submodule
	for _, entry := range entries {
		about, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about) // mode, object and stage
		if fields[0] == submoduleMode {
			found = append(found, submodule{path: path, commit: fields[1]})
		}
	}
	return found, err
}

// writeSubmodule fills in a submodule of the commit that parent has just written.
func (c *checkout) writeSubmodule(ctx context.Context, from store, parent git, s submodule) error {
	dir := filepath.Join(parent.Dir, s.path)
	if !exists(dir) {
		return nil // a sparse checkout leaves it out
	}
	// Git keeps a submodule under its name, which survives a move or a removal.
	own := []store{storeAt(ctx, from.workingTree, s.path), from.module(parent.submoduleName(ctx, s.path))}
	// One that was removed and added again has a new name, and is known only by its commits.
	var others []store
	var current []submodule
	if from.workingTree != "" {
		current, _ = gitIn(from.workingTree).submodules(ctx) // without them there is only less to try
	}
	for _, other := range current {
		others = append(others, storeAt(ctx, from.workingTree, other.path))
	}
	isStore := func(candidate store) bool { return candidate.gitDir != "" }
	for _, candidate := range slices.Concat(own, others) {
		if isStore(candidate) && candidate.has(ctx, s.commit, dir) {
			return c.write(ctx, candidate, s.commit, dir)
		}
	}
	if slices.ContainsFunc(own, isStore) {
		return &tool.Error{Output: "this clone lacks that commit: run `git fetch` in the submodule"}
	}
	if !slices.ContainsFunc(current, func(other submodule) bool { return other.path == s.path }) {
		c.missing = append(c.missing, dir)
	}
	return ctx.Err()
}

// submoduleName returns the name that .gitmodules gives to a path, or "".
func (g git) submoduleName(ctx context.Context, path string) string {
	// The command fails if there is no such file or entry.
	entries, _ := g.list(ctx, "config", "--file=.gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	for _, entry := range entries {
		if key, ok := strings.CutSuffix(entry, ".path\n"+path); ok {
			return strings.TrimPrefix(key, "submodule.")
		}
	}
	return ""
}

// storeAt returns the repository that is checked out at a path, or the zero store.
func storeAt(ctx context.Context, workingTree, path string) store {
	dir := filepath.Join(workingTree, path)
	if workingTree == "" || !exists(filepath.Join(dir, ".git")) {
		return store{}
	}
	gitDir, err := gitIn(dir).run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return store{}
	}
	return store{gitDir: gitDir, workingTree: dir}
}

// module returns the submodule that git keeps under a name, or the zero store.
func (s store) module(name string) store {
	gitDir := filepath.Join(s.gitDir, "modules", name)
	if !filepath.IsLocal(name) || !exists(gitDir) {
		return store{}
	}
	return store{gitDir: gitDir}
}

// has reports whether the store holds a commit. It runs in dir, since the working
// tree that the store names may be gone.
func (s store) has(ctx context.Context, commit, dir string) bool {
	_, err := s.at(dir, os.DevNull).run(ctx, "cat-file", "-e", commit+"^{commit}")
	return err == nil
}
