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
)

// An ExperimentFinder compiles packages, and asks them for their experiments.
type ExperimentFinder struct {
	Supervisor *process.Supervisor
	Builder    *compile.Builder
	// TestArgs are the user's test flags, as a test binary takes them.
	TestArgs []string
	Progress func(activity string)
}

// BuiltInExperiments returns the experiments that this program's own binary
// serves when it is started with args.
func BuiltInExperiments(ctx context.Context, s *process.Supervisor, args []string) ([]*Experiment, error) {
	self, err := compile.Self()
	if err != nil {
		return nil, err
	}
	return listExperiments(ctx, s, Experiment{Binary: self, Args: args})
}

// Find returns the last side's experiments, in the packages that keep accepts.
func (f ExperimentFinder) Find(ctx context.Context, keep func(compile.Package) bool) ([]*Experiment, error) {
	tree := f.Builder.Head()
	if tree.Missing != nil {
		return nil, tree.Missing
	}
	var all []*Experiment
	for _, p := range tree.Named {
		// A package that cannot be read is built, so that the compiler explains.
		mayHaveSome := p.Error != nil || len(testsWithExperiments(p, tree.Listing)) > 0
		if !mayHaveSome || !keep(p) {
			continue
		}
		found, err := f.onSide(ctx, p, len(f.Builder.Trees)-1)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// onSide builds one of the last side's packages on a side, and lists its experiments.
func (f ExperimentFinder) onSide(ctx context.Context, p compile.Package, side int) ([]*Experiment, error) {
	trees := f.Builder.Trees
	var sideName string
	activity := "building " + p.ImportPath
	if len(trees) > 1 {
		sideName = trees[side].Name
		activity += " for " + sideName
	}
	f.Progress(activity)
	binary, err := BuildWithSharedTests(ctx, f.Builder, p, side)
	if err != nil {
		return nil, err
	}

	tests := testsWithExperiments(p, f.Builder.Head().Listing)
	testArgs := slices.Concat(trees[side].TestFlags, f.TestArgs)
	// The pattern goes first, because a word that is no flag ends the flags.
	running := func(pattern string) []string { return append([]string{"-test.run=" + pattern}, testArgs...) }
	program := Experiment{Package: p.ImportPath, Side: sideName, Binary: binary, Args: running("^(" + strings.Join(tests, "|") + ")$")}
	found, err := listExperiments(ctx, f.Supervisor, program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.ImportPath, err)
	}
	for _, e := range found {
		if e.Test != "" {
			e.Args = running(compile.Exactly(e.Test))
		}
	}
	return found, nil
}

// listExperiments returns a copy of program for each experiment that it announces.
func listExperiments(ctx context.Context, s *process.Supervisor, program Experiment) ([]*Experiment, error) {
	p, err := s.StartExperiment(ctx, program.Command(program.Binary.Plain()), "")
	if err != nil {
		return nil, err
	}
	defer p.Close()
	var found []*Experiment
	for {
		described, err := process.Next[spec.Experiment](p)
		switch {
		case errors.Is(err, process.ErrExited) && p.Succeeded():
			return found, nil
		case err != nil:
			return nil, err
		case described.Protocol != spec.Protocol:
			return nil, fmt.Errorf("its package ab is from another release of abbench. Run `go get %s@VERSION` with the version that `abbench --version` prints", abPath)
		case slices.ContainsFunc(found, func(e *Experiment) bool { return e.Name == described.Name }):
			return nil, fmt.Errorf("two experiments are named %q", described.Name)
		}
		e := program
		e.Experiment = described
		found = append(found, &e)
	}
}
