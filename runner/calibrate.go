package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/calibrate"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/measure"
	"github.com/abbench/abbench/shapes"
)

// Calibrate finds where each experiment's first two variants cross and recommends
// a gate, or finds the best value of its tunable.
func Calibrate(ctx context.Context, c Config) (Result, error) {
	switch {
	case len(c.CPUs) > 1:
		return Result{}, errors.New("a gate holds for one number of CPUs, so calibrate takes one value of --cpu")
	case len(c.Revisions) > 0 || len(c.Sides) > 1:
		return Result{}, errors.New("a gate holds for one build, so calibrate takes no more than one side")
	}
	return do(ctx, calibrateJob, c, func(j *job) (Result, error) { return j.calibrate(ctx) })
}

func (j *job) calibrate(ctx context.Context) (Result, error) {
	chosen, err := j.choose(ctx, calibrate.Matrix, everyPackage)
	if err != nil {
		return Result{}, err
	}
	var listed []shapes.Cell
	for _, p := range chosen.parts {
		listed = append(listed, p.Cells...)
	}
	if err := checkAlong(j.Along, listed); err != nil {
		return Result{}, err
	}
	preferred := cmp.Or(chosen.matrixBudget(), time.Duration(len(chosen.parts))*calibrationTime)
	budget, err := budgetFor(len(listed), chosen.selection.Budget, preferred)
	if err != nil {
		return Result{}, err
	}
	record, err := j.newRecord(results.KindCalibrate, chosen.parts[0].Binary)
	if err != nil {
		return Result{}, err
	}

	timer := stageTimer{job: j, budget: budget}
	var subjects []calibrate.Subject
	for i, p := range chosen.parts {
		entry := p.Entry(chosen.settings)
		record.Experiments = append(record.Experiments, entry)
		subjects = append(subjects, calibrate.Subject{
			Index: i, Experiment: p.Experiment.Experiment, Cells: p.Cells, Gate: entry.Gate,
			Time: func(ctx context.Context, all []shapes.Cell, variants []int, gate *shapes.Gate, length time.Duration) ([]results.Cell, time.Duration, error) {
				return timer.time(ctx, p.Experiment, discover.CellRequest{Index: i, Shapes: all, Variants: variants, Gate: gate, CPUs: j.CPUs}, length)
			},
		})
	}
	options := calibrate.Options{Along: j.Along, Margin: DefaultMargin, Budget: budget.Target}
	if j.Margin != nil {
		options.Margin = *j.Margin
	}
	record, stopped := calibrate.Run(ctx, record, subjects, options)
	record.Warnings = withWarnings(record.Warnings, chosen.warnings, timer.warnings)
	return j.finish(record, stopped)
}

// A stageTimer measures the stages of a calibration, which share one budget.
type stageTimer struct {
	job      *job
	budget   measure.Budget
	spent    time.Duration
	warnings []results.Warning
}

func (t *stageTimer) time(ctx context.Context, e *discover.Experiment, r discover.CellRequest, length time.Duration) ([]results.Cell, time.Duration, error) {
	cells, err := e.Plan(ctx, t.job.supervisor, r)
	if err != nil {
		return nil, 0, err
	}
	stage := measure.Budget{Target: length, Limit: measure.NoLimit}
	if t.budget.Limit != measure.NoLimit {
		stage.Limit = max(length, t.budget.Limit-t.spent)
	}
	cfg := t.job.measuring(t.spent, t.budget.Target)
	cfg.Curves = true
	measured, err := measure.Cells(ctx, cfg, cells, stage)
	// The user knows nothing of one stage's share.
	var short *BudgetError
	if errors.As(err, &short) {
		err = &BudgetError{Cells: short.Cells, Budget: t.budget.Target, Need: t.spent + short.Need}
	}
	t.spent += measured.Spent
	t.warnings = append(t.warnings, measured.Warnings...)
	return cellsOf(measured), measured.Spent, err
}
