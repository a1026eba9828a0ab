// Package compile turns a side and a package into a test binary that can be a
// worker, and links it in several layouts. It writes only to a temporary folder.
package compile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/source"
	"github.com/abbench/abbench/runner/internal/tool"
)

// A ToolError is what go or git wrote when it failed, word for word.
type ToolError = tool.Error

// A Side is one way to build the packages.
type Side struct {
	Name string
	// Revision may be nil for the working tree.
	Revision *results.Revision
	// Env holds VAR=value words for the go command and the workers.
	Env []string
	// Flags are for the go command. They follow those that all sides have.
	Flags []string
}

// commit returns the commit to build, or "" for the working tree.
func (s Side) commit() string {
	if s.Revision == nil || s.Revision.WorkingTree {
		return ""
	}
	return s.Revision.Commit
}

// variable returns a value in the side's environment.
func (s Side) variable(name string) string {
	if value, ok := lookUpVariable(s.Env, name); ok {
		return value
	}
	return os.Getenv(name)
}

// A Config says what to build.
type Config struct {
	// Dir is where patterns and relative paths start. The default is the working directory.
	Dir string
	// Sides are at least one. The last is the head, whose testdata they all get.
	Sides []Side
	// Flags are build flags for all sides.
	Flags []string
	// Patterns name packages as for `go test`.
	Patterns []string
	// Seed chooses the layouts.
	Seed uint64
	// Progress may be nil.
	Progress func(activity string)
}

// A Builder holds the sides' files and what is built from them.
type Builder struct {
	// Trees has one for each side.
	Trees []*Tree

	config    Config
	workspace *workspace
	// working is the user's own files.
	working *source.Tree
}

// Open writes out the sides' revisions, finds their toolchains and lists their
// packages. It calls [source.ClearHookVariables].
func Open(ctx context.Context, config Config) (*Builder, error) {
	source.ClearHookVariables()
	if len(config.Sides) == 0 {
		return nil, errors.New("there is no side to build")
	}
	dir, err := source.RealPath(config.Dir)
	if err != nil {
		return nil, err
	}
	config.Dir = dir
	for _, pattern := range config.Patterns {
		info, err := os.Stat(absolute(dir, pattern))
		if err == nil && !info.IsDir() && filepath.Ext(pattern) == ".go" {
			return nil, fmt.Errorf("%s is a file: name the folder of its package", pattern)
		}
	}
	w, err := newWorkspace()
	if err != nil {
		return nil, err
	}
	b := &Builder{Trees: make([]*Tree, len(config.Sides)), config: config, workspace: w}
	if slices.ContainsFunc(config.Sides, func(s Side) bool { return s.commit() != "" }) {
		err = b.openRevisions(ctx)
	} else {
		b.working = &source.Tree{Root: moduleRoot(dir)}
		err = b.openSides(ctx, "", b.working)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Close removes all that was written.
func (b *Builder) Close() { b.workspace.remove() }

// Folders matches the path of any temporary folder. In a revision's folder, what
// follows is the path of the user's own copy.
func (b *Builder) Folders() *regexp.Regexp { return b.workspace.folders() }

// Head returns the last side.
func (b *Builder) Head() *Tree { return b.Trees[len(b.Trees)-1] }

func (b *Builder) progress(activity string) {
	if b.config.Progress != nil {
		b.config.Progress(activity)
	}
}

// about names the side in an activity, if there are several.
func (b *Builder) about(activity string, side Side) string {
	if len(b.config.Sides) == 1 {
		return activity
	}
	return activity + " of " + side.Name
}

// moduleRoot returns the folder of the go.mod that governs dir, or else dir.
func moduleRoot(dir string) string {
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			return root
		}
	}
	return dir
}

// resolve spells a path as the go command will, if it reaches the user's files
// through a link. Its last parts need not exist.
func (b *Builder) resolve(path string) string {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved == b.working.Root {
			return resolved + path[len(dir):]
		}
	}
	return path
}

// openSides makes the trees of all the sides that have a commit.
func (b *Builder) openSides(ctx context.Context, commit string, files *source.Tree) error {
	for i, side := range b.config.Sides {
		if side.commit() != commit {
			continue
		}
		t, err := b.newTree(ctx, side, files)
		if err != nil {
			return b.blame(side, err)
		}
		b.Trees[i] = t
	}
	return nil
}

// blame names the side in an error, if there are several.
func (b *Builder) blame(side Side, err error) error {
	if len(b.config.Sides) == 1 {
		return err
	}
	name := side.Name
	if side.commit() != "" && !strings.EqualFold(side.Revision.Name, name) {
		name += " (" + side.Revision.Name + ")"
	}
	return fmt.Errorf("%s: %w", name, err)
}
