package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/measure"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/redact"
)

// largestRandomSeed keeps a seed short enough to type.
const largestRandomSeed = 999_999

// A job is what one call needs to build and run workers.
type job struct {
	Config
	// name is the command that does this job.
	name    string
	started time.Time
	seed    uint64
	secrets *redact.Secrets
	// matrixInUse is the name or the path of the matrix, once the cells are chosen.
	matrixInUse string
	// testArgs are the user's test flags, as a test binary takes them.
	testArgs []string

	supervisor *process.Supervisor
	// builder is nil for the built-in experiments.
	builder *compile.Builder
}

// do runs work with a job that is set up for it, and clears up afterwards.
func do[T any](ctx context.Context, name string, c Config, work func(*job) (T, error)) (T, error) {
	compile.Sweep()
	c.BuildFlags = compile.JoinValues(c.BuildFlags)
	j := &job{
		Config: c, name: name, started: time.Now(), seed: 1 + rand.Uint64N(largestRandomSeed),
		secrets: new(redact.Secrets), testArgs: compile.TestFlags(c.TestFlags),
	}
	if c.Seed != nil {
		j.seed = *c.Seed
	}
	j.noteSecrets()
	// A quarter of the memory is left for the builds, and for everything else.
	j.supervisor = process.NewSupervisor(cmp.Or(c.Timeout, DefaultTimeout), cmp.Or(c.Memory, process.AvailableMemory()/4*3))
	defer j.close()

	if err := j.open(ctx); err != nil {
		var nothing T
		return nothing, j.publicError(err)
	}
	result, err := work(j)
	return result, j.publicError(err)
}

// open checks the flags, and readies the sides for building.
func (j *job) open(ctx context.Context) error {
	if err := cmp.Or(j.checkNumbers(), j.checkLinkerQuotes(), checkTestFlags(j.testArgs)); err != nil {
		return err
	}
	patterns := j.Packages
	if len(patterns) == 0 {
		if !j.defaultsToThisPackage() {
			return j.checkBuiltIns()
		}
		patterns = []string{"."}
	}
	sides, err := resolveSides(ctx, j.Dir, j.Revisions, j.Sides)
	if err != nil {
		return err
	}
	j.builder, err = compile.Open(ctx, compile.Config{
		Dir: j.Dir, Sides: sides, Flags: j.BuildFlags, Patterns: patterns, Seed: j.seed, Progress: j.announce,
	})
	if err != nil {
		return err
	}
	for _, tree := range j.builder.Trees {
		j.noteSecretsOf(tree)
		if err := j.checkSideFlags(tree.AllFlags()); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) close() {
	j.supervisor.Close()
	if j.builder != nil {
		j.builder.Close()
	}
}

// defaultsToThisPackage reports a job that cannot be meant for the built-in experiments.
func (j *job) defaultsToThisPackage() bool {
	return len(j.Revisions)+len(j.Sides) > 0 || j.wantsBenchmarks() || len(j.BuiltIns.Args) == 0
}

// wantsBenchmarks reports a setting that only Go benchmarks have.
func (c Config) wantsBenchmarks() bool { return c.Bench != "" || c.By != "" }

// wantsExperiments reports a setting that only experiments have.
func (c Config) wantsExperiments() bool {
	return c.Matrix != "" || len(c.Axes) > 0 || c.Gate != GateChoice{} || c.Pool > 0
}

// comparesSides reports whether a cell's variants are the sides.
func (j *job) comparesSides() bool { return j.builder != nil && len(j.builder.Trees) > 1 }

func (j *job) checkBuiltIns() error {
	flags := slices.Concat(j.BuildFlags, j.TestFlags)
	if len(flags) == 0 {
		return nil
	}
	return fmt.Errorf("the built-in experiments are already compiled, so %s needs a package: name yours, or ./variants in abbench's source", flags[0])
}

// checkNumbers is for callers in Go, whose values no flag has parsed.
func (j *job) checkNumbers() error {
	switch {
	case min(j.Budget, j.BenchTime, j.Timeout) < 0:
		return errors.New("a length of time must not be negative")
	case min(j.Memory, j.Inputs, int64(j.Pool)) < 0:
		return errors.New("the memory, the inputs and the pool must not be negative")
	case !(j.Precision >= 0 && j.Precision < 1):
		return errors.New("the precision must be a share below 1, such as 0.01")
	case j.Margin != nil && !(*j.Margin >= 0 && *j.Margin < 1):
		return errors.New("the margin must be a share below 1, such as 0.15")
	case len(j.CPUs) > 0 && slices.Min(j.CPUs) < 1:
		return errors.New("a number of CPUs must be at least 1")
	}
	return nil
}

// path resolves a path that the user gave.
func (j *job) path(typed string) string {
	if j.Dir == "" || filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(j.Dir, typed)
}

// announce reports work of unknown length.
func (j *job) announce(activity string) { j.report(activity, 0, 0) }

func (j *job) report(activity string, spent, expected time.Duration) {
	if j.Progress != nil {
		j.Progress(Progress{Activity: j.secrets.Name(activity), Spent: spent, Expected: expected})
	}
}

// measuring returns the settings for work that starts once spent has passed of the
// expected time.
func (j *job) measuring(spent, expected time.Duration) measure.Config {
	return measure.Config{
		Supervisor: j.supervisor,
		Precision:  cmp.Or(j.Precision, DefaultPrecision),
		Seed:       j.seed,
		WholeRun:   cmp.Or(j.BenchTime, DefaultBenchTime),
		Pool:       j.Pool,
		Progress:   func(activity string, more time.Duration) { j.report(activity, spent+more, expected) },
	}
}
