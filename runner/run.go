package runner

import (
	"context"
	"errors"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/runner/internal/measure"
)

// Run checks and times experiments, or times Go benchmarks if Bench or By is set.
// With several sides, it sets those against each other.
func Run(ctx context.Context, c Config) (Result, error) {
	if err := c.checkChoice(); err != nil {
		return Result{}, err
	}
	return do(ctx, runJob, c, func(j *job) (Result, error) {
		var p plan
		var err error
		if j.wantsBenchmarks() {
			p, err = j.planBenchmarks(ctx)
		} else {
			p, err = j.planExperiments(ctx, everyPackage)
		}
		if err != nil {
			return Result{}, err
		}
		return j.measure(ctx, results.KindRun, p)
	})
}

// Compare times Go benchmarks on several sides. It takes a package's experiments
// instead if it has no benchmark, or if Matrix, Axes, Gate or Pool is set.
func Compare(ctx context.Context, c Config) (Result, error) {
	if len(c.Revisions) == 0 && len(c.Sides) < 2 {
		return Result{}, errors.New("compare needs a revision, as in `abbench compare main`, or two of --side")
	}
	if err := c.checkChoice(); err != nil {
		return Result{}, err
	}
	return do(ctx, compareJob, c, func(j *job) (Result, error) {
		p, err := j.planComparison(ctx)
		if err != nil {
			return Result{}, err
		}
		return j.measure(ctx, results.KindCompare, p)
	})
}

// Selftest times the built-in experiments, which are to have known answers. Conclude
// says how near a whole record came to them.
func Selftest(ctx context.Context, c Config, conclude func(results.Record) (string, []results.Warning)) (Result, error) {
	return do(ctx, selftestJob, c, func(j *job) (Result, error) {
		p, err := j.planExperiments(ctx, everyPackage)
		if err != nil {
			return Result{}, err
		}
		p.preferredBudget = selftestTime
		result, err := j.measure(ctx, results.KindSelftest, p)
		if err == nil {
			conclusion, warnings := conclude(*result.Record)
			result.Record.Conclusion = conclusion
			result.Record.Warnings = append(result.Record.Warnings, warnings...)
		}
		return result, err
	})
}

// checkChoice refuses settings of which one would have to be ignored.
func (c Config) checkChoice() error {
	switch {
	case c.wantsBenchmarks() && c.wantsExperiments():
		return errors.New("--bench and --by choose Go benchmarks, which have no --matrix, --axis, --gate or --pool")
	case c.By != "" && (len(c.Revisions) > 0 || len(c.Sides) > 1):
		return errors.New("--by compares siblings in one build, so it cannot go with several sides")
	}
	return nil
}

// measure carries out a plan, and analyses whatever came of it.
func (j *job) measure(ctx context.Context, kind results.Kind, p plan) (Result, error) {
	if err := p.check(j.Along); err != nil {
		return Result{}, err
	}
	budget, err := budgetFor(len(p.Cells), p.usersBudget, p.preferredBudget)
	if err != nil {
		return Result{}, err
	}
	record, err := j.newRecord(kind, binaryOf(p.Cells))
	if err != nil {
		return Result{}, err
	}
	measured, stopped := measure.Cells(ctx, j.measuring(0, budget.Target), p.Cells, budget)

	record.Experiments = p.Experiments
	record.Unpaired = p.Unpaired
	record.Cells = cellsOf(measured)
	record.Seconds = measured.Spent.Seconds()
	record.Warnings = withWarnings(record.Warnings, p.Warnings, measured.Warnings)
	result, err := j.finish(analysis.Analyze(record), stopped)
	if stopped != nil || j.ProfileDir == "" {
		return result, err
	}
	profiles, profileErr := j.profile(ctx, measured.Rows)
	result.Profiles = profiles
	return result, errors.Join(err, profileErr)
}
