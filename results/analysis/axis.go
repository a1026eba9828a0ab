package analysis

import (
	"math"

	"github.com/abbench/abbench/shapes"
)

// Span returns the least and greatest positive value of an axis among cells. Low is
// less than high only if the axis has two such values.
func Span(cells []shapes.Cell, axis string) (low, high float64) {
	low = math.Inf(1)
	for _, c := range cells {
		p, _ := c.Lookup(axis)
		if x, ok := p.Number(); ok && x > 0 {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// VaryingAxes returns the axes that have two positive values among cells.
func VaryingAxes(cells []shapes.Cell) []shapes.Axis {
	return keep(shapes.Domain(nil, []shapes.Matrix{{Cells: cells}}), func(a shapes.Axis) bool {
		low, high := Span(cells, a.Name)
		return low < high
	})
}

// LogBetween returns the point a share of the way from low to high on a log scale.
func LogBetween(low, high, share float64) float64 { return low * math.Pow(high/low, share) }

// Snap returns the value of the axis that is nearest to x.
func Snap(axis shapes.Axis, x float64) float64 {
	x, _ = axis.At(x).Number()
	return x
}
