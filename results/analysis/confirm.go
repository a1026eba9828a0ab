package analysis

import (
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// Confirm scores a calibration's gates on the fresh shapes of an analysed record. It
// returns nil if there are none. The calibration must recommend a gate.
func Confirm(r results.Record, cal results.Calibration) *results.Confirmation {
	out := &results.Confirmation{Tolerance: tolerance}
	var paths []results.Comparison // of the special path against the common one
	for _, c := range r.Comparisons {
		cell := r.Cells[c.Cell]
		if !cell.Fresh || cell.Experiment != cal.Experiment || !c.HasInterval() {
			continue
		}
		// Where a third variant applies the gate itself, that is what must not regress.
		gated := c.Variant != cal.Special || len(cell.Variants) == 2 && specialOn(cal.Recommended.Gate, cell.Params)
		if gated && c.Low > 1+tolerance {
			out.Regressions++
		}
		if c.Variant == cal.Special {
			paths = append(paths, c)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	lossOf := func(s *results.Score) *results.Loss {
		if s == nil {
			return nil
		}
		losses := make([]float64, len(paths))
		for i, c := range paths {
			losses[i] = pathLoss(c.Ratio, specialOn(s.Gate, r.Cells[c.Cell].Params))
		}
		return new(sumLosses(losses))
	}
	out.Shapes = len(paths)
	out.Recommended = *lossOf(cal.Recommended)
	out.Current = lossOf(cal.Current)
	out.Stepped = lossOf(cal.Stepped)
	out.Single = lossOf(cal.Single)
	return out
}

// specialOn reports whether a gate takes the special path on a shape.
func specialOn(g shapes.Gate, shape shapes.Cell) bool {
	return takesSpecial(g.Above, g.Threshold(shape), shape.Float(g.Axis))
}
