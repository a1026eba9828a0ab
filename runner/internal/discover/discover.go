// Package suite is the coordinator's side of ab experiments: it finds them,
// chooses their cells, checks that their outputs agree, and makes them subjects
// for the runner.
package discover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/runner/internal/worker"
)

// An Experiment is an ab.Experiment in a compiled program.
type Experiment struct {
	spec.Experiment
	Package string        `json:"package,omitempty"` // "" for one in abbench's own binary
	Binary  *build.Binary `json:"-"`

	supervisor *process.Supervisor
	args       []string
}

// InSelf returns the experiments in abbench's own binary when it starts with args.
func InSelf(ctx context.Context, s *process.Supervisor, args ...string) ([]*Experiment, error) {
	self, err := build.Self()
	if err != nil {
		return nil, err
	}
	return Experiment{Binary: self, supervisor: s, args: args}.list(ctx)
}

// InPackages compiles the tests of the packages that declare experiments, and
// returns those.
func InPackages(ctx context.Context, s *process.Supervisor, t *build.Toolchain, patterns []string, progress func(string)) ([]*Experiment, error) {
	listing, err := t.List(ctx, patterns)
	if err = errors.Join(err, listing.Missing); err != nil {
		return nil, err
	}
	var all []*Experiment
	for _, p := range listing.Named {
		tests := testsWithExperiments(p, listing)
		if len(tests) == 0 && p.Error == nil {
			continue
		}
		progress("building " + p.ImportPath)
		binary, err := t.Compile(ctx, p, nil)
		if err != nil {
			return nil, err
		}
		pattern := "-test.run=^(" + strings.Join(tests, "|") + ")$"
		found, err := Experiment{Package: p.ImportPath, Binary: binary, supervisor: s, args: []string{pattern}}.list(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.ImportPath, err)
		}
		all = append(all, found...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no test in %s calls ab.Run. For Go benchmarks, use `abbench compare` or `abbench run --by`", strings.Join(patterns, " "))
	}
	return all, nil
}

// list returns a copy of e for each experiment that its program announces.
func (e Experiment) list(ctx context.Context) ([]*Experiment, error) {
	p, err := e.supervisor.Start(ctx, e.command(0, 0, 0))
	if err != nil {
		return nil, err
	}
	defer p.Close()
	var found []*Experiment
	for {
		described, err := process.Hear[spec.Experiment](p)
		switch {
		case errors.Is(err, process.ErrExited) && p.Succeeded():
			return found, nil
		case err != nil:
			return nil, err
		case slices.ContainsFunc(found, func(f *Experiment) bool { return f.Name == described.Name }):
			return nil, fmt.Errorf("two experiments are named %q", described.Name)
		}
		next := e
		if next.Experiment = described; described.Test != "" {
			next.args = []string{"-test.run=" + build.Exactly(described.Test)}
		}
		found = append(found, &next)
	}
}

func (e *Experiment) command(layout, offset, procs int) process.Command {
	return process.Command{
		Path: e.Binary.Path(layout, offset), Args: e.args, Dir: e.Binary.Dir, Procs: procs,
		Variable: worker.PipesVariable, Assignment: worker.Assignment{Subject: e.ID},
	}
}

// untimed starts a worker that only answers questions.
func (e *Experiment) untimed(ctx context.Context) (*process.Process, error) {
	return e.supervisor.Reach(ctx, e.command(0, 0, 0))
}
