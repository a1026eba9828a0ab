package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/abbench/abbench/internal/matrixfile"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/discover"
)

// A choice is the experiments and shapes that the user asked for.
type choice struct {
	parts     []discover.Part
	selection discover.Selection
	settings  discover.Settings
	warnings  []results.Warning
}

// A noExperimentsError is packages that declare none.
type noExperimentsError struct{ patterns []string }

func (e *noExperimentsError) Error() string {
	return fmt.Sprintf("no test in %s calls ab.Run. For Go benchmarks, use `abbench compare` or `abbench run --bench`",
		cmp.Or(strings.Join(e.patterns, " "), "this package"))
}

func everyPackage(compile.Package) bool { return true }

func (j *job) finder() discover.ExperimentFinder {
	return discover.ExperimentFinder{Supervisor: j.supervisor, Builder: j.builder, TestArgs: j.testArgs, Progress: j.announce}
}

// findExperiments returns those of the packages that keep accepts, or the built-in ones.
func (j *job) findExperiments(ctx context.Context, keep func(compile.Package) bool) ([]*discover.Experiment, error) {
	if j.builder == nil {
		return discover.BuiltInExperiments(ctx, j.supervisor, j.BuiltIns.Args)
	}
	all, err := j.finder().Find(ctx, keep)
	if err == nil && len(all) == 0 {
		return nil, &noExperimentsError{j.Packages}
	}
	return all, err
}

// choose finds the experiments and picks their shapes. The matrix is the preferred
// one if none was named and some experiment has that.
func (j *job) choose(ctx context.Context, preferred string, keep func(compile.Package) bool) (choice, error) {
	selection, err := j.selection()
	if err != nil {
		return choice{}, err
	}
	all, err := j.findExperiments(ctx, keep)
	if err != nil {
		return choice{}, err
	}
	hasPreferred := slices.ContainsFunc(all, func(e *discover.Experiment) bool {
		_, ok := e.Matrix(preferred)
		return ok
	})
	if selection.Matrix == "" && hasPreferred {
		selection.Matrix = preferred
	}
	parts, err := selection.Choose(all)
	if err != nil {
		return choice{}, err
	}
	j.matrixInUse = cmp.Or(j.Matrix, selection.Matrix)
	gate, warnings, err := j.chosenGate(parts)
	return choice{parts, selection, discover.Settings{CPUs: j.CPUs, Along: j.Along, Gate: gate}, warnings}, err
}

// selection reads the matrix file, if there is one, and lets the flags override it.
func (j *job) selection() (discover.Selection, error) {
	s := discover.Selection{Filter: j.Filter, AcrossSides: j.comparesSides() && j.name != checkJob}
	s.Matrix = j.Matrix
	if j.isMatrixFile() {
		file, err := matrixfile.Read(j.path(j.Matrix))
		if err != nil {
			return s, err
		}
		s.File = file
	}
	for _, axis := range j.Axes {
		if err := s.SetAxis(axis); err != nil {
			return s, err
		}
	}
	s.Budget = cmp.Or(j.Budget, s.Budget)
	return s, nil
}

// isMatrixFile tells a path from a name. A bare word is a name even if a file has
// it, so that a stray file called "quick" changes nothing.
func (j *job) isMatrixFile() bool {
	extension := filepath.Ext(j.Matrix)
	if strings.Contains(filepath.ToSlash(j.Matrix), "/") || strings.EqualFold(extension, ".toml") {
		return true
	}
	_, err := os.Stat(j.path(j.Matrix))
	return err == nil && extension != ""
}

// matrixBudget returns the longest time that the chosen matrices ask for, or 0.
func (c choice) matrixBudget() time.Duration {
	var longest time.Duration
	for _, p := range c.parts {
		longest = max(longest, p.Budget)
	}
	return longest
}

func shapeCount(parts []discover.Part) int {
	var count int
	for _, p := range parts {
		count += len(p.Cells)
	}
	return count
}
