package calibrate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/crossover"
	"github.com/abbench/abbench/shapes"
)

// confirm times count fresh shapes around the gates, where a wrong one would show.
func (c *calibration) confirm(ctx context.Context, model shapes.Cell, out *results.Calibration, count int) error {
	gate := out.Recommended.Gate
	variants := []int{0, 1}
	if out.Current != nil && c.entry.Gate.Variant != "" {
		variants = append(variants, slices.Index(c.entry.Variants, c.entry.Gate.Variant))
	}
	if out.Current != nil {
		c.entry.Threshold = &gate
	}
	if err := c.measure(ctx, c.freshShapes(model, out, count), 1, true, variants...); err != nil {
		return err
	}
	out.Confirmation = judge(c.Record, out)
	return nil
}

// A stretch is part of the axis in one setting.
type stretch struct {
	setting   shapes.Cell
	low, high float64
}

// spread picks count points evenly over the stretches, laid end to end on a log scale.
func spread(stretches []stretch, count int, random *rand.Rand, pick func(setting shapes.Cell, x float64)) {
	var length float64
	for _, s := range stretches {
		length += math.Log(s.high / s.low)
	}
	if length == 0 || count == 0 {
		return
	}
	step := length / float64(count)
	next := step * random.Float64()
	for _, s := range stretches {
		for ; next < math.Log(s.high/s.low); next += step {
			pick(s.setting, s.low*math.Exp(next))
		}
		next -= math.Log(s.high / s.low)
	}
}

// freshShapes puts half the shapes where the recommended and the current gate
// disagree, evenly so that neither is favoured, and the rest on both sides of that.
func (c *calibration) freshShapes(model shapes.Cell, out *results.Calibration, count int) (fresh []shapes.Cell) {
	const reach = 2
	within := func(setting shapes.Cell, a, b float64) stretch {
		clamp := func(x float64) float64 { return min(max(x, out.Swept.Low), out.Swept.High) }
		return stretch{setting, clamp(a), clamp(b)}
	}
	var around, disputed []stretch
	for _, setting := range c.freshSettings() {
		at := out.Recommended.Gate.Threshold(setting)
		current := at
		if out.Current != nil {
			current = out.Current.Gate.Threshold(setting)
		}
		low, high := min(at, current), max(at, current)
		around = append(around, within(setting, low/reach, low), within(setting, high, high*reach))
		disputed = append(disputed, within(setting, low, high))
	}
	used := map[string]bool{}
	for _, cell := range c.Record.Cells {
		used[cell.Name] = used[cell.Name] || cell.Experiment == c.entry.Index
	}
	pick := func(setting shapes.Cell, x float64) {
		cell := at(model, setting, c.axis.At(x))
		if name := c.entry.CellName(cell); !used[name] {
			used[name], fresh = true, append(fresh, cell)
		}
	}
	spread(disputed, count/2, c.random, pick)
	spread(around, count-len(fresh), c.random, pick)
	return fresh
}

// freshSettings returns the measured settings. If the experiment has declared its
// size axis, each comes at a few sizes up to a doubling away, within those measured.
func (c *calibration) freshSettings() (fresh []shapes.Cell) {
	const sizesEach = 4
	var settings []shapes.Cell
	for _, s := range c.series() {
		settings = append(settings, s.Setting)
	}
	if c.entry.Gate == nil {
		return settings
	}
	axis, _ := c.entry.Axis(c.entry.Gate.Size)
	low, high := span(settings, axis.Name)
	for _, setting := range settings {
		size, _ := span([]shapes.Cell{setting}, axis.Name)
		if low >= high || size > high {
			return settings
		}
		for i := range sizesEach {
			share := (float64(i) + c.random.Float64()) / sizesEach
			fresh = append(fresh, setting.With(axis.At(between(max(low, size/2), min(high, size*2), share))))
		}
	}
	return fresh
}

// judge scores the gates on the record's fresh shapes. Where the experiment has
// a variant that applies the gate, that is what must not regress.
func judge(r *results.Record, cal *results.Calibration) *results.Confirmation {
	special := func(g results.Gate, cell results.Cell) bool {
		return crossover.Field{Above: g.Above}.Special(g.Threshold(cell.Params), cell.Params.Float(g.Axis))
	}
	out := &results.Confirmation{Tolerance: crossover.Tolerance}
	var paths []results.Comparison
	for _, c := range r.Comparisons {
		cell := r.Cells[c.Cell]
		if !cell.Fresh || cell.Experiment != cal.Experiment || !c.HasInterval() {
			continue
		}
		gated := c.Variant != cal.Special || len(cell.Variants) == 2 && special(cal.Recommended.Gate, cell)
		if gated && c.Low > 1+out.Tolerance {
			out.Regressions++
		}
		if c.Variant == cal.Special {
			paths = append(paths, c)
		}
	}
	if out.Shapes = len(paths); out.Shapes == 0 {
		return nil
	}
	loss := func(s *results.Score) *results.Loss {
		if s == nil {
			return nil
		}
		regrets := make([]float64, len(paths))
		for i, c := range paths {
			regrets[i] = crossover.Regret(c.Ratio, special(s.Gate, r.Cells[c.Cell]))
		}
		return new(results.Loss(crossover.LossOf(regrets)))
	}
	out.Recommended, out.Current, out.Stepped, out.Single = *loss(cal.Recommended), loss(cal.Current), loss(cal.Stepped), loss(cal.Single)
	return out
}
