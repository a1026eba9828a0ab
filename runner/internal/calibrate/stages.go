package calibrate

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

const (
	// coarseEnd is the share of a calibration's time at which the coarse sweep ends.
	coarseEnd = 0.32
	// leastCellTime is about the least in which a cell gives a usable point.
	leastCellTime = 600 * time.Millisecond
	// confirmingCellShare is how many times a sweep's cell a fresh shape is given. It
	// may have a third variant, and it is judged alone, without neighbouring points.
	confirmingCellShare = 2
	// fewestFresh is how many fresh shapes are timed even if the budget is spent.
	fewestFresh = 4
	// mostFresh is how many fresh shapes are enough.
	mostFresh = 15
)

// refineEnds are the shares of a calibration's time at which the stages that add points
// end. The rest of the time confirms the gate.
var refineEnds = []float64{0.52, 0.7, 0.74}

// bothPaths are the variants that a gate chooses between: the common and the special.
var bothPaths = []int{0, 1}

// A job is the work on one experiment.
type job struct {
	Subject
	axis   shapes.Axis
	margin float64
	random *rand.Rand

	record results.Record // analysed after every stage
	length time.Duration  // the job's share of the budget
	spent  time.Duration
	// cellTime is the least that a cell has been seen to cost.
	cellTime time.Duration
}

func (j *job) run(ctx context.Context) error {
	if j.Experiment.Tunable != nil {
		return j.tune(ctx)
	}
	if err := j.sweepCoarsely(ctx); err != nil {
		return err
	}
	for _, end := range refineEnds {
		if err := j.refine(ctx, end); err != nil {
			return err
		}
	}
	outcome := analysis.Recommend(j.record, j.sweep(), j.Gate, j.margin)
	var err error
	if outcome.Recommended != nil {
		err = j.confirm(ctx, outcome)
		outcome.Confirmation = analysis.Confirm(j.record, outcome)
	}
	j.record.Calibrations = append(slices.Clip(j.record.Calibrations), outcome)
	return err
}

func (j *job) sweep() analysis.Sweep {
	return analysis.Sweep{Experiment: j.Index, Axis: j.axis, Common: j.Experiment.Variants[0], Special: j.Experiment.Variants[1]}
}

// until returns the time left until a share of the job's length is over.
func (j *job) until(share float64) time.Duration {
	return max(0, time.Duration(share*float64(j.length))-j.spent)
}

// affordable returns how many cells fit until a share of the job's length is over.
func (j *job) affordable(share float64) int { return int(j.until(share) / j.cellTime) }

// A stage is shapes that are timed together.
type stage struct {
	shapes   []shapes.Cell
	variants []int
	gate     *shapes.Gate
	length   time.Duration
	fresh    bool
}

// measure adds a stage's cells to the record, even if it fails part way.
func (j *job) measure(ctx context.Context, s stage) error {
	if len(s.shapes) == 0 {
		return nil
	}
	cells, spent, err := j.Time(ctx, s.shapes, s.variants, s.gate, s.length)
	j.spent += spent
	// A stage may use all the time that it is given, so it only bounds a cell's cost.
	perCell := max(leastCellTime, spent/time.Duration(len(s.shapes)))
	if j.cellTime == 0 || perCell < j.cellTime {
		j.cellTime = perCell
	}
	j.record.Cells = slices.Clip(j.record.Cells)
	for _, c := range cells {
		c.Experiment = j.Index
		c.Fresh = s.fresh
		j.record.Cells = append(j.record.Cells, c)
	}
	j.record = analysis.Analyze(j.record)
	return err
}

// sweepCoarsely covers the range of each setting. What a cell costs is not known
// beforehand, so it times the ends of the ranges first, and then fills in as many points
// as fit.
func (j *job) sweepCoarsely(ctx context.Context) error {
	ranges := rangesOf(j.Cells, j.axis)
	ends := coarsePoints(ranges, j.axis, func(stretch) int { return 1 })
	if len(ranges)*(fewestSteps+1) > shapes.MaxCells {
		return shapes.ErrTooManyCells
	}
	least := min(time.Duration(len(ends))*leastCellTime, j.until(coarseEnd))
	if err := j.measure(ctx, stage{shapes: ends, variants: bothPaths, gate: j.Gate, length: least}); err != nil {
		return err
	}
	inner := min(j.affordable(coarseEnd), shapes.MaxCells-len(ends)) / len(ranges)
	points := j.unmeasured(coarsePoints(ranges, j.axis, func(s stretch) int { return coarseSteps(s, inner) }))
	return j.measure(ctx, stage{shapes: points, variants: bothPaths, gate: j.Gate, length: j.until(coarseEnd)})
}

// refine adds the points that would tell most, as many as fit until end.
func (j *job) refine(ctx context.Context, end float64) error {
	points := j.unmeasured(refinements(j.sweep().Series(j.record), j.Cells[0], j.axis, j.margin))
	points = points[:min(len(points), j.affordable(end))]
	return j.measure(ctx, stage{shapes: points, variants: bothPaths, gate: j.Gate, length: j.until(end)})
}

// unmeasured returns those of the shapes that the record lacks.
func (j *job) unmeasured(all []shapes.Cell) []shapes.Cell {
	return slices.DeleteFunc(shapes.Distinct(all), func(shape shapes.Cell) bool {
		name := j.Experiment.CellName(shape)
		return slices.ContainsFunc(j.record.Cells, func(c results.Cell) bool { return c.Experiment == j.Index && c.Name == name })
	})
}

// confirm times fresh shapes around the gates, where a wrong one would show.
func (j *job) confirm(ctx context.Context, outcome results.Calibration) error {
	count := min(max(j.affordable(1)/confirmingCellShare, fewestFresh), mostFresh)
	s := stage{shapes: j.freshShapes(outcome, count), variants: bothPaths, gate: j.Gate, length: j.until(1), fresh: true}
	if outcome.Current != nil {
		s.gate = &outcome.Recommended.Gate
		if declared := j.Experiment.Gate; declared != nil && declared.Variant != "" {
			s.variants = append(slices.Clone(bothPaths), slices.Index(j.Experiment.Variants, declared.Variant))
		}
	}
	return j.measure(ctx, s)
}

// tune times every value of a tunable on every shape.
func (j *job) tune(ctx context.Context) error {
	s := stage{shapes: j.Cells, gate: j.Gate, length: j.length}
	for v := range j.Experiment.Variants {
		s.variants = append(s.variants, v)
	}
	if err := j.measure(ctx, s); err != nil {
		return err
	}
	tunable := j.Experiment.Tunable
	if t, ok := analysis.Tune(j.record, j.Index, tunable.Name, tunable.Values); ok {
		j.record.Tunings = append(slices.Clip(j.record.Tunings), t)
	}
	return nil
}
