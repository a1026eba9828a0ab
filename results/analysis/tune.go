package analysis

import (
	"maps"
	"slices"

	"github.com/abbench/abbench/results"
)

// Tune scores each value of an integer by what it loses against each shape's fastest.
// The values are the experiment's variants in order, and the first is the current one.
// It returns false if the analysed record has no measured cell of the experiment.
func Tune(r results.Record, experiment int, name string, values []int) (results.Tuning, bool) {
	ratios := map[int][]float64{} // by cell, then by variant
	for _, c := range r.Comparisons {
		if r.Cells[c.Cell].Experiment != experiment || !c.Measured() {
			continue
		}
		if ratios[c.Cell] == nil {
			ratios[c.Cell] = []float64{1}
		}
		ratios[c.Cell] = append(ratios[c.Cell], c.Ratio)
	}
	if len(ratios) == 0 {
		return results.Tuning{}, false
	}
	t := results.Tuning{Experiment: experiment, Name: name, Current: values[0]}
	var losses []results.Loss
	for _, value := range slices.Sorted(slices.Values(values)) {
		variant := slices.Index(values, value)
		var byShape []float64
		for _, cell := range slices.Sorted(maps.Keys(ratios)) {
			byShape = append(byShape, ratios[cell][variant]/slices.Min(ratios[cell])-1)
		}
		loss := sumLosses(byShape)
		losses = append(losses, loss)
		t.Values = append(t.Values, results.TunedValue{Value: value, Loss: loss})
	}
	best, from, to := leastLoss(losses)
	t.Best = t.Values[best].Value
	t.Plateau = results.Range{Low: float64(t.Values[from].Value), High: float64(t.Values[to].Value)}
	return t, true
}
