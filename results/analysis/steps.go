package analysis

import (
	"maps"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

const (
	// largeStep is the factor between two thresholds beyond which a gate gets from one
	// to the other in two steps.
	largeStep = 1.4
	// earlyStep places a step soon after a measured size, as a share of the way to the next.
	earlyStep = 1.0 / 3
	// lateStep places a step shortly before the next measured size.
	lateStep = 2.0 / 3
	// sizeDigits is how many digits the size of a step has.
	sizeDigits = 2
)

// stepped gives each size its own threshold, with a step between sizes whose
// thresholds differ. It returns nil if that makes no step.
func (c gateCurves) stepped(margin float64, current *shapes.Gate) *results.Score {
	bySize := map[float64][]Series{}
	for _, s := range c.series {
		p, _ := s.Setting.Lookup(c.model.Size)
		size, _ := p.Number()
		if size <= 0 {
			return nil
		}
		bySize[size] = append(bySize[size], s)
	}
	sizes := slices.Sorted(maps.Keys(bySize))
	var gate shapes.Gate
	for i, size := range sizes {
		own := c
		own.series = bySize[size]
		best, plateau, ok := own.grid().bestSafe(own.candidates(), margin)
		if !ok {
			return nil
		}
		at := best.Gate.At
		if current != nil && own.worthKeeping(current.ThresholdAt(size), best) {
			at = current.ThresholdAt(size)
			plateau = results.Range{Low: at, High: at}
		}
		last := gate.ThresholdAt(size)
		switch {
		case i == 0:
			gate = c.gateAt(at)
		case last < plateau.Low || last > plateau.High:
			steps := stepsBetween(c.axis, gate.Above, shapes.Step{From: sizes[i-1], At: last}, shapes.Step{From: size, At: at})
			gate.Steps = append(gate.Steps, steps...)
		}
	}
	if len(gate.Steps) == 0 {
		return nil
	}
	return c.score(gate)
}

// stepsBetween leads from one measured size's threshold to the next. A large change
// is made in two steps. Otherwise the more cautious threshold covers most of the way.
func stepsBetween(axis shapes.Axis, above bool, from, to shapes.Step) []shapes.Step {
	step := func(share, at float64) shapes.Step {
		return shapes.Step{From: shapes.Round(LogBetween(from.From, to.From, share), sizeDigits), At: at}
	}
	switch {
	case max(from.At/to.At, to.At/from.At) > largeStep:
		halfway := Snap(axis, shapes.Round(LogBetween(from.At, to.At, 0.5), thresholdDigits))
		return []shapes.Step{step(earlyStep, halfway), step(lateStep, to.At)}
	case (to.At < from.At) != above:
		return []shapes.Step{step(earlyStep, to.At)}
	}
	return []shapes.Step{step(lateStep, to.At)}
}
