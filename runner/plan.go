package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/shapes"
)

// A plan is the cells to measure, and the times that were asked for. A time of 0 is not set.
type plan struct {
	discover.Plan
	usersBudget     time.Duration
	preferredBudget time.Duration
}

func (j *job) planExperiments(ctx context.Context, keep func(compile.Package) bool) (plan, error) {
	chosen, err := j.choose(ctx, shapes.DefaultMatrix, keep)
	if err != nil {
		return plan{}, err
	}
	p := plan{usersBudget: chosen.selection.Budget, preferredBudget: chosen.matrixBudget()}
	if j.comparesSides() {
		p.Plan, err = j.finder().PlanSides(ctx, chosen.parts, chosen.selection, chosen.settings)
	} else {
		p.Plan, err = discover.PlanExperiments(ctx, j.supervisor, chosen.parts, chosen.settings)
	}
	p.Warnings = append(p.Warnings, chosen.warnings...)
	return p, err
}

func (j *job) benchmarkQuery() discover.BenchmarkQuery {
	return discover.BenchmarkQuery{
		Bench: cmp.Or(j.Bench, "."), Filter: j.Filter, CPUs: j.CPUs, Along: j.Along, By: j.By,
		TestArgs: j.testArgs, Progress: j.announce,
	}
}

func (j *job) planBenchmarks(ctx context.Context) (plan, error) {
	found, err := discover.Benchmarks(ctx, j.supervisor, j.builder, j.benchmarkQuery())
	return plan{Plan: found, usersBudget: j.Budget}, err
}

// planComparison takes what the flags ask for. If they do not say, it takes each
// package's benchmarks, or its experiments if it has no benchmark.
func (j *job) planComparison(ctx context.Context) (plan, error) {
	switch {
	case j.wantsBenchmarks():
		return j.planBenchmarks(ctx)
	case j.wantsExperiments():
		return j.planExperiments(ctx, everyPackage)
	}
	benchmarks, noBenchmarks := j.planBenchmarks(ctx)
	if noBenchmarks != nil && !foundNothing(noBenchmarks) {
		return plan{}, noBenchmarks
	}
	experiments, noExperiments := j.planExperiments(ctx, lacksBenchmarks)
	switch {
	case noExperiments == nil && noBenchmarks == nil:
		return merge(benchmarks, experiments), nil
	case noExperiments == nil:
		return experiments, nil
	case !foundNothing(noExperiments):
		return plan{}, noExperiments
	case errors.Is(noBenchmarks, discover.ErrNoBenchmarks) && !errors.As(noExperiments, new(*noExperimentsError)):
		return plan{}, noExperiments
	}
	return benchmarks, noBenchmarks
}

// lacksBenchmarks passes over a broken package, which need not stop the comparison of others.
func lacksBenchmarks(p compile.Package) bool {
	return p.Error == nil && len(p.Functions("Benchmark")) == 0
}

// foundNothing tells a search that came up empty from one that failed.
func foundNothing(err error) bool {
	return errors.Is(err, discover.ErrNoBenchmarks) ||
		errors.As(err, new(*noExperimentsError)) ||
		errors.As(err, new(*discover.EmptyMatrixError)) ||
		errors.As(err, new(*suggest.NoMatchError))
}

// merge returns one plan with the cells of both. A matrix's budget is not meant for
// other cells than its own, so the result has none.
func merge(first, second plan) plan {
	merged := plan{usersBudget: cmp.Or(first.usersBudget, second.usersBudget)}
	merged.Experiments = slices.Concat(first.Experiments, second.Experiments)
	merged.Unpaired = slices.Concat(first.Unpaired, second.Unpaired)
	merged.Warnings = slices.Concat(first.Warnings, second.Warnings)
	merged.Cells = slices.Clone(first.Cells)
	for _, c := range second.Cells {
		c.Experiment += len(first.Experiments)
		merged.Cells = append(merged.Cells, c)
	}
	return merged
}

// check refuses a plan that is too large, or that lacks the axis of --along.
func (p plan) check(along string) error {
	if len(p.Cells) > shapes.MaxCells {
		return fmt.Errorf("there are more than %d cells, the most that one run measures", shapes.MaxCells)
	}
	var params []shapes.Cell
	for _, c := range p.Cells {
		params = append(params, c.Params)
	}
	return checkAlong(along, params)
}

// checkAlong refuses an axis that is numeric in none of the cells.
func checkAlong(along string, cells []shapes.Cell) error {
	var numeric []string
	for _, a := range shapes.Domain(nil, []shapes.Matrix{{Cells: cells}}) {
		if a.Numeric() {
			numeric = append(numeric, a.Name)
		}
	}
	if along != "" && !slices.Contains(numeric, along) {
		return suggest.Unknown("numeric axis", along, numeric)
	}
	return nil
}
