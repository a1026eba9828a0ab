package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// A Repository is the user's git repository, which is only ever read.
type Repository struct {
	root string
	// here is the working directory, relative to root.
	here string
}

// OpenRepository finds the repository around the working directory.
func OpenRepository(ctx context.Context) (*Repository, error) {
	out, err := git(ctx, "", nil, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("finding the git repository: %w", err)
	}
	root, here, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	root, err = realPath(root)
	return &Repository{root, here}, err
}

// git turns off whatever would make a reading command write to the repository
// or run its hooks.
func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	quiet := []string{"--no-optional-locks"}
	for _, setting := range []string{
		"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.splitIndex=false",
		"core.sparseCheckout=false", "index.sparse=false", "submodule.recurse=false",
	} {
		quiet = append(quiet, "-c", setting)
	}
	return tool(ctx, dir, env, "git", slices.Concat(quiet, args)...)
}

// gitList runs a command that prints entries ended by NUL.
func gitList(ctx context.Context, dir string, args ...string) ([]string, error) {
	out, err := git(ctx, dir, nil, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Resolve reads BASE, BASE..HEAD or BASE...HEAD. The last starts from the merge
// base, as `git diff` does. Without HEAD, the head is the working tree.
func (r *Repository) Resolve(ctx context.Context, text string) (*results.Revisions, error) {
	base, head, _ := strings.Cut(text, "..")
	head, fromMergeBase := strings.CutPrefix(head, ".")
	if base == "" {
		return nil, fmt.Errorf("%q names no base revision: write BASE or BASE..HEAD", text)
	}
	revs := &results.Revisions{Base: results.Revision{Name: base}, Head: results.Revision{Name: head}}
	if head == "" {
		head, revs.Head = "HEAD", results.Revision{Name: "working tree", WorkingTree: true}
	}
	var err error
	if revs.Base.Commit, err = r.commit(ctx, base); err != nil {
		return nil, err
	}
	if revs.Head.Commit, err = r.commit(ctx, head); err != nil {
		return nil, err
	}
	if fromMergeBase {
		out, err := git(ctx, r.root, nil, "merge-base", revs.Base.Commit, revs.Head.Commit)
		if err != nil {
			return nil, fmt.Errorf("finding the merge base of %s and %s: %w", base, head, err)
		}
		revs.Base.Commit = strings.TrimSpace(out)
	}
	return revs, nil
}

func (r *Repository) commit(ctx context.Context, name string) (string, error) {
	// Two steps, because a suffix would become part of a name such as ":/text".
	object, err := git(ctx, r.root, nil, "rev-parse", "--verify", "--end-of-options", name)
	if err == nil {
		object, err = git(ctx, r.root, nil, "rev-parse", "--verify", strings.TrimSpace(object)+"^{commit}")
	}
	if refused := new(ToolError); !errors.As(err, &refused) {
		return strings.TrimSpace(object), err
	}
	refs, err := git(ctx, r.root, nil, "for-each-ref", "--format=%(refname:short)")
	if err != nil {
		return "", err
	}
	return "", shapes.Unknown("revision", name, strings.Fields(refs))
}

// checkOut writes a commit of the repository at from into to, by way of an index
// of its own. Unlike `git archive`, that honours no export-ignore.
func checkOut(ctx context.Context, w *Workspace, from, commit, to string) error {
	dir, err := w.Folder("index")
	if err != nil {
		return err
	}
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}
	if _, err := git(ctx, from, env, "read-tree", commit); err != nil {
		return err
	}
	if _, err := git(ctx, from, env, "checkout-index", "--all", "--prefix="+to+"/"); err != nil {
		return err
	}
	entries, err := gitList(ctx, from, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		entry, isSubmodule := strings.CutPrefix(entry, "160000 commit ")
		if !isSubmodule {
			continue
		}
		pinned, path, _ := strings.Cut(entry, "\t")
		if _, err := os.Stat(filepath.Join(from, path, ".git")); err != nil {
			continue // it is not checked out in the working tree either
		}
		if err := checkOut(ctx, w, filepath.Join(from, path), pinned, filepath.Join(to, path)); err != nil {
			return fmt.Errorf("submodule %s at %s (does it need a git fetch?): %w", path, pinned, err)
		}
	}
	return nil
}
