package discover

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/abbench/abbench/runner/internal/compile"
)

// BuildWithSharedTests builds a side's version of one of the last side's packages,
// with the last side's test files. A function in them that does not compile on
// that side panics there, with the compiler's objection.
func BuildWithSharedTests(ctx context.Context, b *compile.Builder, p compile.Package, side int) (*compile.Binary, error) {
	tree := b.Trees[side]
	if tree == b.Head() {
		return tree.Compile(ctx, p, nil)
	}
	own, ok := tree.Find(b.Head().Key(p))
	if !ok {
		return nil, errors.New("it has no such package")
	}
	binary, _, err := buildWithTestsOf(ctx, tree, own, p)
	return binary, err
}

// buildWithTestsOf builds a side's package with the test files of another side's,
// less whatever in them the compiler objects to. It returns the first objection.
// A package whose files cannot be replaced keeps its own tests.
func buildWithTestsOf(ctx context.Context, tree *compile.Tree, p, author compile.Package) (binary *compile.Binary, objection string, err error) {
	if !tree.CanOverlay(p) {
		binary, err = tree.Compile(ctx, p, nil)
		return binary, "", err
	}
	// The sides' build tags may differ, so each picks from all the files.
	tests := testFiles{source: map[string][]byte{}}
	for _, name := range author.AllTestFiles() {
		tests.source[name], err = author.ReadFile(name)
		if err != nil {
			return nil, "", err
		}
	}
	for {
		overlay := compile.Overlay{}
		for _, name := range p.AllTestFiles() {
			overlay[filepath.Join(p.Dir, name)] = nil
		}
		for name, source := range tests.source {
			overlay[filepath.Join(p.Dir, name)] = source
		}
		binary, err = tree.Compile(ctx, p, overlay)
		var refusal *compile.ToolError
		if !errors.As(err, &refusal) {
			return binary, tests.firstObjection, err
		}
		changed := tests.prune(refusal.Output)
		if !changed {
			return nil, tests.firstObjection, err
		}
	}
}
