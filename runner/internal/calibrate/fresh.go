package calibrate

import (
	"math"
	"math/rand/v2"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

const (
	// freshFactor is how far fresh shapes lie from the gates, and from the measured sizes.
	freshFactor = 2
	// freshSizes is how many fresh sizes each measured setting stands for.
	freshSizes = 4
)

// freshShapes puts half the shapes where the recommended and the current gate
// disagree, evenly so that neither is favoured, and the rest on both sides of that.
func (j *job) freshShapes(outcome results.Calibration, count int) []shapes.Cell {
	clamp := func(x float64) float64 { return min(max(x, outcome.Swept.Low), outcome.Swept.High) }
	var around, disputed []stretch
	for _, setting := range j.freshSettings() {
		recommended := outcome.Recommended.Gate.Threshold(setting)
		current := recommended
		if outcome.Current != nil {
			current = outcome.Current.Gate.Threshold(setting)
		}
		low, high := min(recommended, current), max(recommended, current)
		model := j.Cells[0].With(setting...)
		around = append(around, stretch{model, clamp(low / freshFactor), clamp(low)}, stretch{model, clamp(high), clamp(high * freshFactor)})
		disputed = append(disputed, stretch{model, clamp(low), clamp(high)})
	}
	fresh := j.unmeasured(spread(disputed, j.axis, count/2, j.random))
	return j.unmeasured(append(fresh, spread(around, j.axis, count-len(fresh), j.random)...))
}

// spread picks count shapes evenly over the stretches, laid end to end on a log scale.
func spread(stretches []stretch, axis shapes.Axis, count int, random *rand.Rand) []shapes.Cell {
	var length float64
	for _, s := range stretches {
		length += s.logLength()
	}
	if length == 0 || count == 0 {
		return nil
	}
	var picked []shapes.Cell
	step := length / float64(count)
	next := step * random.Float64()
	for _, s := range stretches {
		for ; next < s.logLength(); next += step {
			picked = append(picked, s.model.With(axis.At(s.low*math.Exp(next))))
		}
		next -= s.logLength()
	}
	return picked
}

// freshSettings returns the measured settings. If the experiment has declared its
// size axis, each comes at a few sizes near its own, within those measured.
func (j *job) freshSettings() []shapes.Cell {
	var settings []shapes.Cell
	for _, s := range j.sweep().Series(j.record) {
		settings = append(settings, s.Setting)
	}
	if j.Experiment.Gate == nil {
		return settings
	}
	axis, _ := j.Experiment.Axis(j.Experiment.Gate.Size)
	low, high := analysis.Span(settings, axis.Name)
	var fresh []shapes.Cell
	for _, setting := range settings {
		size, _ := analysis.Span([]shapes.Cell{setting}, axis.Name)
		if low >= high || size > high {
			return settings
		}
		for i := range freshSizes {
			share := (float64(i) + j.random.Float64()) / freshSizes
			x := analysis.LogBetween(max(low, size/freshFactor), min(high, size*freshFactor), share)
			fresh = append(fresh, setting.With(axis.At(x)))
		}
	}
	return fresh
}
