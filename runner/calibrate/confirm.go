package calibrate

import (
	"context"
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

func (c *calibration) freshShapes(model shapes.Cell, out *results.Calibration, count int) (fresh []shapes.Cell) {
	const reach, tries = 3, 8
	gate := out.Recommended.Gate
	low, high := gate.At, gate.At
	if out.Current != nil {
		low, high = min(low, out.Current.Gate.At), max(high, out.Current.Gate.At)
	}
	low, high = max(low/reach, out.Swept.Low), min(high*reach, out.Swept.High)

	var settings []shapes.Cell
	for _, s := range c.series() {
		settings = append(settings, s.Setting)
	}
	c.random.Shuffle(len(settings), func(i, j int) { settings[i], settings[j] = settings[j], settings[i] })
	used := map[string]bool{}
	for _, cell := range c.Record.Cells {
		used[cell.Name] = used[cell.Name] || cell.Experiment == c.entry.Index
	}
	for i := range count {
		for range tries {
			setting := c.nearby(settings[i%len(settings)], settings)
			cell := at(model, setting, c.axis.At(between(low, high, (float64(i)+c.random.Float64())/float64(count))))
			if name := c.entry.CellName(cell); !used[name] {
				used[name], fresh = true, append(fresh, cell)
				break
			}
		}
	}
	return fresh
}

// nearby moves a setting's size by up to a doubling, within the measured sizes,
// if the experiment has declared which axis that is.
func (c *calibration) nearby(setting shapes.Cell, all []shapes.Cell) shapes.Cell {
	if c.entry.Gate == nil {
		return setting
	}
	axis, _ := c.entry.Axis(c.entry.Gate.Size)
	size, _ := span([]shapes.Cell{setting}, axis.Name)
	low, high := span(all, axis.Name)
	if low >= high || size > high {
		return setting
	}
	return setting.With(axis.At(between(max(low, size/2), min(high, size*2), c.random.Float64())))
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
	out.Recommended, out.Current, out.Stepped = *loss(cal.Recommended), loss(cal.Current), loss(cal.Stepped)
	return out
}
