package calibrate

import (
	"context"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/crossover"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

func (c *calibration) tune(ctx context.Context, cells []shapes.Cell) error {
	if err := c.measure(ctx, cells, 1, false); err != nil {
		return err
	}
	if t, ok := tuning(c.Record, c.entry.Index, *c.entry.Tunable); ok {
		c.Record.Tunings = append(c.Record.Tunings, t)
	}
	return nil
}

// tuning scores each value by what it loses against each shape's fastest.
func tuning(r *results.Record, experiment int, tunable spec.Tunable) (results.Tuning, bool) {
	ratios := map[int][]float64{} // by cell, then by variant
	var cells []int
	for _, c := range r.Comparisons {
		if r.Cells[c.Cell].Experiment != experiment || !c.Measured() {
			continue
		}
		if ratios[c.Cell] == nil {
			ratios[c.Cell], cells = []float64{1}, append(cells, c.Cell)
		}
		ratios[c.Cell] = append(ratios[c.Cell], c.Ratio)
	}
	t := results.Tuning{Experiment: experiment, Name: tunable.Name, Current: tunable.Values[0]}
	var losses []crossover.Loss
	for _, value := range slices.Sorted(slices.Values(tunable.Values)) {
		var regrets []float64
		for _, cell := range cells {
			regrets = append(regrets, ratios[cell][slices.Index(tunable.Values, value)]/slices.Min(ratios[cell])-1)
		}
		loss := crossover.LossOf(regrets)
		losses, t.Values = append(losses, loss), append(t.Values, results.TunedValue{Value: value, Loss: results.Loss(loss)})
	}
	best, from, to := crossover.Best(losses)
	t.Best, t.Plateau = t.Values[best].Value, results.Range{Low: float64(t.Values[from].Value), High: float64(t.Values[to].Value)}
	return t, len(cells) > 0
}
