// Package calibrate finds the gate that suits this machine.
//
// It sweeps an axis coarsely, adds points where the curves cross and where the
// special path's lead runs out, recommends a gate from those curves, and then
// tries the gate on shapes that had no part in choosing it.
package calibrate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/suite"
	"github.com/abbench/abbench/shapes"
)

// Matrix names the matrix that calibration prefers to the default one.
const Matrix = "calibrate"

// Options are what a calibration is asked for.
type Options struct {
	suite.Settings
	// Margin is the lead that the special path must keep at the gate.
	Margin float64
	Budget runner.Budget
}

// Run calibrates each part that has an axis to sweep or an integer to tune, and
// adds the outcome to the session's record.
func Run(ctx context.Context, s runner.Session, parts []suite.Part, o Options) error {
	type job struct {
		suite.Part
		axis shapes.Axis
	}
	var jobs []job
	var unfit []error
	for _, p := range parts {
		axis, err := axisOf(p, o.Along)
		if err != nil && p.Tunable == nil {
			unfit = append(unfit, fmt.Errorf("%s cannot be calibrated: %w", p.Name, err))
			continue
		}
		jobs = append(jobs, job{p, axis})
	}
	if len(jobs) == 0 {
		return errors.Join(unfit...)
	}
	for _, err := range unfit {
		s.Record.Notes = append(s.Record.Notes, err.Error()+".")
	}
	for i, j := range jobs {
		with := o.Settings
		with.Along = j.axis.Name
		start := s.Spent()
		c := calibration{
			Session: s, entry: j.Declare(s, with), axis: j.axis, margin: o.Margin, random: rand.New(rand.NewPCG(s.Seed, 1)),
			start: start, length: (o.Budget.Total - start) / time.Duration(len(jobs)-i), firm: o.Budget.Firm,
		}
		work := c.sweep
		if j.Tunable != nil {
			work = c.tune
		}
		err := work(ctx, j.Cells)
		if short := new(runner.BudgetError); errors.As(err, &short) {
			short.Budget, short.Need = o.Budget.Total, time.Duration(float64(o.Budget.Total)*float64(short.Need)/float64(short.Budget))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// axisOf returns the axis that was asked for, or the gate's, or the only numeric
// one that varies.
func axisOf(p suite.Part, along string) (shapes.Axis, error) {
	if p.Tunable != nil {
		return shapes.Axis{}, nil
	}
	var names []string
	var varying []shapes.Axis
	for _, a := range shapes.Domain(nil, []shapes.Matrix{{Cells: p.Cells}}) {
		if low, high := span(p.Cells, a.Name); low < high {
			names, varying = append(names, a.Name), append(varying, a)
		}
	}
	if along == "" && p.Gate != nil {
		along = p.Gate.Axis
	}
	switch i := slices.Index(names, along); {
	case i >= 0:
		return varying[i], nil
	case len(names) == 0:
		return shapes.Axis{}, errors.New("no numeric axis has two positive values")
	case along != "":
		return shapes.Axis{}, shapes.Unknown("numeric axis", along, names)
	case len(names) > 1:
		return shapes.Axis{}, fmt.Errorf("choose one of the axes %s with --along", strings.Join(names, ", "))
	}
	return varying[0], nil
}

// A calibration is the work on one experiment.
type calibration struct {
	runner.Session
	entry  *suite.Entry
	axis   shapes.Axis
	margin float64
	random *rand.Rand

	// start and length place it on the budget's clock.
	start, length time.Duration
	firm          bool
}

// until returns the time left until a share of the calibration is over.
func (c *calibration) until(share float64) time.Duration {
	return c.start + time.Duration(share*float64(c.length)) - c.Spent()
}

// measure takes until a share of the calibration is over. Only the first stage
// may refuse the budget: after it, there is something to lose.
func (c *calibration) measure(ctx context.Context, all []shapes.Cell, share float64, fresh bool, variants ...int) error {
	cells, err := c.entry.Cells(ctx, all, variants...)
	if err != nil {
		return err
	}
	for _, cell := range cells {
		cell.Fresh = fresh
	}
	budget := runner.Budget{Total: c.Spent() + c.until(share), Firm: true, Spare: c.until(1) - c.until(share)}
	if !c.firm {
		budget.Spare = 1000 * time.Hour
	}
	c.firm = false
	return c.Add(ctx, cells, budget)
}

// The shares of a calibration at which its stages end. The rest confirms.
const coarseEnd = 0.32

var refineEnds = []float64{0.52, 0.7, 0.74}

func (c *calibration) sweep(ctx context.Context, cells []shapes.Cell) error {
	// leastCell is about the least in which a cell gives a usable point.
	const leastCell = 600 * time.Millisecond
	coarse := coarsePoints(cells, c.axis, int(c.until(coarseEnd)/leastCell))
	if len(coarse) > shapes.MaxCells {
		return shapes.ErrTooManyCells
	}
	if err := c.measure(ctx, coarse, coarseEnd, false, 0, 1); err != nil {
		return err
	}
	for _, end := range refineEnds {
		next := refinements(c.series(), cells[0], c.axis, c.margin)
		if len(next) == 0 || c.until(end) < time.Duration(len(next))*leastCell/2 {
			continue
		}
		if err := c.measure(ctx, next, end, false, 0, 1); err != nil {
			return err
		}
	}
	outcome := c.recommend()
	var err error
	if outcome.Recommended != nil {
		err = c.confirm(ctx, cells[0], &outcome, min(max(int(c.until(1)/leastCell/2), 4), 15))
	}
	c.Record.Calibrations = append(c.Record.Calibrations, outcome)
	return err
}

// at returns the cell of a setting at one point, with its axes in the model's order.
func at(model, setting shapes.Cell, point shapes.Param) shapes.Cell {
	return model.With(setting...).With(point)
}

func (c *calibration) series() []results.Series {
	return seriesOf(c.Record, c.entry.Index, c.axis.Name, c.entry.Variants[1])
}

func seriesOf(r *results.Record, experiment int, axis, special string) []results.Series {
	return slices.DeleteFunc(r.Series(), func(s results.Series) bool {
		return s.Experiment != experiment || s.Axis != axis || s.Variant != special || s.Points[0].X <= 0
	})
}
