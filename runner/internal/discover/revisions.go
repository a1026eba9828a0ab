package discover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/worker"
)

var sides = []string{"base", "head"}

// Revisions pairs each of the head's benchmarks with itself on the base.
func (f *Finder) Revisions(ctx context.Context, base, head *build.Tree) ([]*runner.Cell, error) {
	if head.Missing != nil {
		return nil, head.Missing
	}
	old := map[string]build.Package{}
	for _, p := range base.Named {
		old[base.Key(p)] = p
	}
	for _, p := range head.Named {
		c := comparison{Finder: f, base: base, head: head, newer: p, older: old[head.Key(p)]}
		delete(old, head.Key(p))
		if err := c.pair(ctx); err != nil {
			return nil, err
		}
	}
	for _, p := range base.Named {
		if _, removed := old[base.Key(p)]; removed {
			f.leaveOut(p, f.wanted(p), "head has no such package")
		}
	}
	if len(f.cells) > 0 {
		f.Record.Notes = append(f.Record.Notes, "Both sides run head's benchmark code and testdata, unless a row says otherwise.")
	}
	if base.Version != head.Version {
		f.Record.Notes = append(f.Record.Notes, fmt.Sprintf("Base is built with %s and head with %s, as their go.mod files ask.", base.Version, head.Version))
	}
	if n := len(base.Borrowed); n > 0 {
		f.Record.Notes = append(f.Record.Notes, fmt.Sprintf(
			"Git ignores %d source file(s), such as %s, so both sides have the working tree's and no change in them shows.", n, base.Borrowed[0]))
	}
	return f.finish()
}

func (f *Finder) leaveOut(p build.Package, benchmarks []string, reason string) {
	for _, name := range benchmarks {
		if f.passes(name) {
			f.unpaired(p, name, reason)
		}
	}
}

// A comparison is one package at both revisions.
type comparison struct {
	*Finder
	base, head   *build.Tree
	older, newer build.Package

	// own is the base with its own benchmarks, built only if it is needed.
	own    *program
	ownErr error
}

func (c *comparison) pair(ctx context.Context) error {
	wanted, had := c.wanted(c.newer), c.wanted(c.older)
	defer c.leaveOut(c.newer, slices.DeleteFunc(had, func(name string) bool { return slices.Contains(wanted, name) }), "head has no such benchmark")
	if len(wanted) == 0 {
		return nil
	}
	if c.older.Dir == "" {
		c.leaveOut(c.newer, wanted, "base has no such package")
		return nil
	}
	head, err := c.ready(ctx, c.head.Toolchain, c.newer)
	if err != nil {
		return err
	}
	c.Report("building %s at base", c.older.ImportPath)
	base, unfit, err := c.transplant(ctx)
	if err != nil {
		return fmt.Errorf("base does not build:\n%w", err)
	}
	if err := base.list(ctx, c.Bench, c.Procs); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil && unfit == "" {
		return fmt.Errorf("%s at base: %w", c.older.ImportPath, err)
	}

	for _, s := range head.found {
		if c.passes(s.Name) {
			c.match(ctx, benchmark{head, s.Name}, base, unfit)
		}
	}
	for _, s := range base.found {
		if _, ok := head.lookUp(s.Name); !ok && s.State == worker.Leaf {
			c.leaveOut(c.newer, []string{s.Name}, "it does not run on head")
		}
	}
	return ctx.Err()
}

// match finds the base's side of one of the head's benchmarks. unfit is the
// compiler's first objection to the head's tests there, if it had any.
func (c *comparison) match(ctx context.Context, head benchmark, base *program, unfit string) {
	seen, ok := base.lookUp(head.name)
	if _, objection, stubbed := strings.Cut(seen.Log, stubMessage); stubbed {
		unfit, _, _ = strings.Cut(objection, "\n")
		ok = false
	}
	switch own, _ := head.lookUp(head.name); {
	case own.State != worker.Leaf && !ok:
		c.addAlone(head)
		return
	case ok:
		c.add(c.newer, head.name, sides, subject{{base, head.name}, head})
		return
	case unfit == "":
		c.unpaired(c.newer, head.name, "it does not run on base")
		return
	}
	top, _, _ := strings.Cut(head.name, "/")
	if c.own == nil && c.ownErr == nil && slices.Contains(c.older.Functions(prefix), top) {
		c.own, c.ownErr = c.ready(ctx, c.base.Toolchain, c.older)
	}
	if c.own != nil {
		if _, ok := c.own.lookUp(head.name); ok {
			c.add(c.newer, head.name, sides, subject{{c.own, head.name}, head},
				"Head's benchmark code does not compile against base, so each side runs its own.")
			return
		}
	}
	c.unpaired(c.newer, head.name, stubMessage+unfit)
}

// addAlone records a benchmark that did not get through its listing on the head.
func (c *comparison) addAlone(head benchmark) {
	c.add(c.newer, head.name, sides, subject{{&program{}, head.name}, head})
}

// transplant compiles the base with the head's test files, less whatever in them
// the compiler objects to.
func (c *comparison) transplant(ctx context.Context) (p *program, unfit string, err error) {
	tests, err := readTests(c.newer, c.older)
	if err != nil {
		return nil, "", err
	}
	for {
		p, err = c.compile(ctx, c.base.Toolchain, c.older, tests.overlay())
		var refusal *build.ToolError
		if !errors.As(err, &refusal) {
			return p, tests.firstObjection, err
		}
		if !tests.prune(refusal.Output) {
			return nil, "", err
		}
	}
}
