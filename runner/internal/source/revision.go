package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/tool"
)

// Resolve finds the commit that a name, such as "main" or "HEAD~2", stands for.
func (r *Repository) Resolve(ctx context.Context, name string) (results.Revision, error) {
	commit, err := r.commit(ctx, name)
	if tool.Refused(err) {
		err = r.unknown(ctx, name)
	}
	return results.Revision{Name: name, Commit: commit}, err
}

// IsRevision reports whether a word names one commit.
func (r *Repository) IsRevision(ctx context.Context, word string) bool {
	_, err := r.commit(ctx, word)
	return err == nil
}

// WorkingTree returns the working tree as a revision. Its Commit is empty in a
// repository that has none yet.
func (r *Repository) WorkingTree(ctx context.Context) (results.Revision, error) {
	commit, err := r.commit(ctx, "HEAD")
	if tool.Refused(err) {
		err = nil
	}
	return results.Revision{Name: "working tree", Commit: commit, WorkingTree: true}, err
}

// ResolveRange reads BASE, BASE..HEAD or BASE...HEAD. The last starts from the
// merge base, as `git diff` does. Without HEAD, the head is the working tree.
func (r *Repository) ResolveRange(ctx context.Context, text string) (base, head results.Revision, err error) {
	baseName, rest, _ := strings.Cut(text, "..")
	headName, fromMergeBase := strings.CutPrefix(rest, ".")
	if baseName == "" {
		return base, head, fmt.Errorf("%q names no base revision: write BASE or BASE..HEAD", text)
	}
	base, err = r.Resolve(ctx, baseName)
	if err != nil {
		return base, head, err
	}
	if headName == "" {
		head, err = r.WorkingTree(ctx)
	} else {
		head, err = r.Resolve(ctx, headName)
	}
	if err == nil && fromMergeBase {
		base.Commit, err = r.mergeBase(ctx, base, head)
	}
	return base, head, err
}

func (r *Repository) commit(ctx context.Context, name string) (string, error) {
	if strings.HasPrefix(name, "^") {
		return "", &tool.Error{Output: "it excludes a commit"} // rev-parse would accept it
	}
	// Two steps, because a suffix would become part of a name such as ":/text".
	object, err := r.git.run(ctx, "rev-parse", "--verify", "--end-of-options", name)
	if err != nil {
		return "", err
	}
	return r.git.run(ctx, "rev-parse", "--verify", object+"^{commit}")
}

func (r *Repository) mergeBase(ctx context.Context, a, b results.Revision) (string, error) {
	commit, err := r.git.run(ctx, "merge-base", a.Commit, b.Commit)
	if !tool.Refused(err) {
		return commit, err
	}
	return "", r.withDepth(ctx, fmt.Sprintf("%s and %s have no commit in common", a.Name, b.Name))
}

// unknown explains a name that is no commit.
func (r *Repository) unknown(ctx context.Context, name string) error {
	out, err := r.git.run(ctx, "for-each-ref", "--format=%(refname:short)")
	if err != nil {
		return err
	}
	refs := strings.Fields(out)
	if slices.Contains(refs, "origin/"+name) {
		return fmt.Errorf("unknown revision %q: did you mean %q?", name, "origin/"+name)
	}
	// Where the start of "main~3" is a commit, the spelling is not at fault.
	end := strings.IndexAny(name, "~^")
	if end > 0 && r.IsRevision(ctx, name[:end]) {
		return r.withDepth(ctx, fmt.Sprintf("unknown revision %q: %s has no such ancestor", name, name[:end]))
	}
	if r.isShallow(ctx) {
		return r.withDepth(ctx, fmt.Sprintf("unknown revision %q", name))
	}
	return suggest.Unknown("revision", name, refs)
}

func (r *Repository) isShallow(ctx context.Context) bool {
	return r.git.says(ctx, "rev-parse", "--is-shallow-repository")
}

// withDepth makes an error of a complaint about missing history, with the likely
// cause if the clone is shallow.
func (r *Repository) withDepth(ctx context.Context, complaint string) error {
	if !r.isShallow(ctx) {
		return errors.New(complaint)
	}
	depth, err := r.git.run(ctx, "rev-list", "--count", "--first-parent", "HEAD")
	if err != nil {
		return err
	}
	return fmt.Errorf("%s. This is a shallow clone, of depth %s: fetch the revision, "+
		"run `git fetch --unshallow`, or raise fetch-depth in actions/checkout", complaint, depth)
}
