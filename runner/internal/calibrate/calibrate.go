// Package calibrate finds the gate that suits this machine.
//
// It sweeps an axis coarsely, adds points where the curves cross and where the
// special path's lead runs out, recommends a gate from those curves, and then
// tries the gate on shapes that had no part in choosing it. It only chooses what to
// time next: the caller does the timing, and package analysis draws the conclusions.
package calibrate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

// Matrix names the matrix that calibration prefers to the default one.
const Matrix = "calibrate"

// NotCalibrated is the code of a warning about an experiment that has nothing to sweep.
const NotCalibrated results.WarningCode = "not_calibrated"

// A Subject is an experiment to calibrate.
type Subject struct {
	Index      int // into Record.Experiments
	Experiment spec.Experiment
	Cells      []shapes.Cell
	Gate       *shapes.Gate // in force, or nil
	// Time measures the variants at the given indexes on some shapes, under a gate that
	// may be nil. It aims to take length, and returns how long it really took. The
	// cells are valid even with an error.
	Time func(ctx context.Context, shapes []shapes.Cell, variants []int, gate *shapes.Gate, length time.Duration) (cells []results.Cell, spent time.Duration, err error)
}

// Options are what a calibration is asked for.
type Options struct {
	// Along names the axis to sweep. If it is empty, [AxisOf] chooses.
	Along string
	// Margin is the lead that the special path must keep at the gate.
	Margin float64
	// Budget is the time for all subjects together.
	Budget time.Duration
}

// Run calibrates each subject that has an axis to sweep or an integer to tune. It
// returns r with their cells and outcomes, analysed, and with the time spent added.
// With an error, the record still has all that was measured, and is marked partial.
func Run(ctx context.Context, r results.Record, subjects []Subject, o Options) (results.Record, error) {
	var jobs []*job
	var unfit []error
	for _, s := range subjects {
		axis, err := AxisOf(s.Experiment, s.Cells, o.Along)
		if err != nil {
			unfit = append(unfit, fmt.Errorf("%s cannot be calibrated: %w", s.Experiment.Name, err))
			continue
		}
		jobs = append(jobs, &job{Subject: s, axis: axis, margin: o.Margin, random: rand.New(rand.NewPCG(r.Seed, 1))})
	}
	if len(jobs) == 0 {
		return r, errors.Join(unfit...)
	}
	r.Experiments = slices.Clone(r.Experiments)
	for _, err := range unfit {
		r.Warnings = append(slices.Clip(r.Warnings), results.Warning{Code: NotCalibrated, Text: err.Error() + "."})
	}
	left := o.Budget
	for i, j := range jobs {
		r.Experiments[j.Index].Along = j.axis.Name
		j.record = r
		j.length = max(left, 0) / time.Duration(len(jobs)-i)
		err := j.run(ctx)
		r = j.record
		r.Seconds += j.spent.Seconds()
		if err != nil {
			r.Partial = true
			return r, err
		}
		left -= j.spent
	}
	return r, nil
}

// AxisOf returns the axis that was asked for, or the gate's, or the only numeric
// one that varies among cells. A tunable needs none, and gets the zero Axis.
func AxisOf(e spec.Experiment, cells []shapes.Cell, along string) (shapes.Axis, error) {
	if e.Tunable != nil {
		return shapes.Axis{}, nil
	}
	varying := analysis.VaryingAxes(cells)
	var names []string
	for _, a := range varying {
		names = append(names, a.Name)
	}
	if along == "" && e.Gate != nil {
		along = e.Gate.Axis
	}
	if i := slices.Index(names, along); i >= 0 {
		return varying[i], nil
	}
	switch {
	case len(names) == 0:
		return shapes.Axis{}, errors.New("no numeric axis has two positive values")
	case along != "":
		return shapes.Axis{}, suggest.Unknown("numeric axis", along, names)
	case len(names) > 1:
		return shapes.Axis{}, fmt.Errorf("choose one of the axes %s with --along", strings.Join(names, ", "))
	}
	return varying[0], nil
}
