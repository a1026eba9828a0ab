package compile

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/source"
	"github.com/abbench/abbench/runner/internal/tool"
)

// An exporter gives each side the files of its revision.
type exporter struct {
	*Builder
	repository *source.Repository
	// compiled holds the files that the sides would read in the working tree.
	compiled []string
}

// openRevisions makes the trees of sides of which some are commits.
func (b *Builder) openRevisions(ctx context.Context) error {
	repository, err := source.Open(ctx, b.config.Dir)
	if err != nil {
		return err
	}
	b.working = &source.Tree{Root: repository.Root}
	e := exporter{Builder: b, repository: repository}
	headCommit := b.config.Sides[len(b.Trees)-1].commit()
	for i, side := range b.config.Sides {
		// The working tree need not be in order unless it is being measured.
		t, err := b.newTree(ctx, side, b.working)
		if err != nil && side.commit() == "" {
			return b.blame(side, err)
		}
		if err == nil {
			e.compiled = append(e.compiled, t.paths(Package.sourcesWithTests)...)
		}
		// Unless it is the head, the working tree is copied, to take the head's testdata.
		if side.commit() == "" && headCommit == "" {
			b.Trees[i] = t
		}
	}
	slices.Sort(e.compiled)
	e.compiled = slices.Compact(e.compiled)

	for i, side := range b.config.Sides {
		if b.Trees[i] != nil {
			continue
		}
		if err := e.open(ctx, side); err != nil {
			return err
		}
	}
	return b.shareTestdata()
}

// open makes the trees of a side and of all others with its revision. A sparse
// checkout is followed, unless the revision needs a package that it leaves out.
func (e exporter) open(ctx context.Context, side Side) error {
	err := e.export(ctx, side, false)
	incomplete := tool.Refused(err) || slices.ContainsFunc(e.sharing(side), func(t *Tree) bool { return t.incomplete() })
	if incomplete && e.repository.IsSparse(ctx) {
		err = e.export(ctx, side, true)
	}
	if err != nil {
		return err
	}
	for _, t := range e.sharing(side) {
		if err := e.checkApart(t); err != nil {
			return err
		}
	}
	return nil
}

func (e exporter) export(ctx context.Context, side Side, whole bool) error {
	e.progress("writing out " + side.Name)
	folder, err := e.workspace.folder("tree")
	if err != nil {
		return err
	}
	revision := results.Revision{Commit: side.commit(), WorkingTree: side.commit() == ""}
	files, err := e.repository.Export(ctx, revision, source.Export{Folder: folder, Compiled: e.compiled, Whole: whole})
	if err != nil {
		return e.blame(side, err)
	}
	return e.openSides(ctx, side.commit(), files)
}

// sharing returns the trees that have been made for a side's revision.
func (b *Builder) sharing(side Side) []*Tree {
	return slices.DeleteFunc(slices.Clone(b.Trees), func(t *Tree) bool { return t == nil || t.commit() != side.commit() })
}

// checkApart refuses a commit that reaches into the working tree by an absolute
// path, since that code would be compared with itself.
func (e exporter) checkApart(t *Tree) error {
	if t.commit() == "" {
		return nil
	}
	for _, p := range t.All {
		dir, err := filepath.EvalSymlinks(p.Dir)
		isTool := slices.ContainsFunc(t.toolFolders(), func(folder string) bool { return source.Within(folder, dir) })
		if err == nil && source.Within(e.working.Root, dir) && !isTool {
			return fmt.Errorf("revision %s would take %s from the working tree: make the path to it relative in go.mod or go.work",
				t.Revision.Name, p.ImportPath)
		}
	}
	return nil
}

// shareTestdata gives every other revision the head's testdata, to go with the
// head's benchmarks.
func (b *Builder) shareTestdata() error {
	head := b.Head()
	done := []*source.Tree{head.files}
	for _, t := range b.Trees {
		if slices.Contains(done, t.files) {
			continue
		}
		done = append(done, t.files)
		var compiled []string
		for _, user := range b.sharing(t.Side) {
			compiled = append(compiled, user.paths(Package.sources)...)
		}
		if err := t.files.TakeTestdata(head.files, compiled, head.toolFolders()); err != nil {
			return fmt.Errorf("copying the testdata of %s to %s: %w", head.Name, t.Name, err)
		}
	}
	return nil
}
