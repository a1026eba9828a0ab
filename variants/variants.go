// Package variants holds the built-in experiments: the two kernels against their
// baselines, on seeded inputs. They are ordinary [ab.Experiment] values.
package variants

import (
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/recycle"
	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/shapes"
)

// Peers names the matrix whose experiments are in this package's tests, so that
// abbench itself need not link arrow-go's compute package.
const Peers = "peers"

// All returns the built-in experiments.
func All() []ab.Declared {
	return []ab.Declared{dense(), sparse(), checks(), paths(), gate(), decimalParse(), decimalCast(), decimalOracle()}
}

// matrices returns the three standard matrices. The full one adds to the default.
func matrices(quick, standard, more []shapes.Cell) []shapes.Matrix {
	return []shapes.Matrix{
		{Name: "quick", Cells: quick, Budget: 9 * time.Second},
		{Name: shapes.DefaultMatrix, Cells: standard, Budget: time.Minute},
		{Name: "full", Cells: append(standard[:len(standard):len(standard)], more...), Budget: 4 * time.Minute},
	}
}

// only returns the matrices of an experiment that has no part in the default run.
func only(m shapes.Matrix) []shapes.Matrix { return []shapes.Matrix{{Name: shapes.DefaultMatrix}, m} }

// each returns every cell with each value of each axis in turn, the other axes
// staying as they are.
func each(cells []shapes.Cell, axes ...shapes.Axis) (varied []shapes.Cell) {
	for _, a := range axes {
		varied = append(varied, grid(cells, a)...)
	}
	return varied
}

// grid returns every cell at every combination of the axes.
func grid(cells []shapes.Cell, axes ...shapes.Axis) (varied []shapes.Cell) {
	for _, c := range cells {
		for _, setting := range shapes.Cross(axes...) {
			varied = append(varied, c.With(setting...))
		}
	}
	return varied
}

var allocatorAxis = shapes.Of("alloc", "recycle", "go")

// recycles reports a cell whose outputs are no garbage, so that it has no rare cost.
func recycles(c shapes.Cell) bool { return c.String(allocatorAxis.Name) == "recycle" }

func allocator(c shapes.Cell) memory.Allocator {
	if recycles(c) {
		return recycle.New()
	}
	return memory.NewGoAllocator()
}

// types are the Arrow types that axes can name.
var types = map[string]arrow.DataType{
	"String": arrow.BinaryTypes.String, "LargeString": arrow.BinaryTypes.LargeString, "StringView": arrow.BinaryTypes.StringView,
	"Binary": arrow.BinaryTypes.Binary, "LargeBinary": arrow.BinaryTypes.LargeBinary, "BinaryView": arrow.BinaryTypes.BinaryView,
	"int8": arrow.PrimitiveTypes.Int8, "int16": arrow.PrimitiveTypes.Int16, "int32": arrow.PrimitiveTypes.Int32, "int64": arrow.PrimitiveTypes.Int64,
	"uint8": arrow.PrimitiveTypes.Uint8, "uint16": arrow.PrimitiveTypes.Uint16, "uint32": arrow.PrimitiveTypes.Uint32, "uint64": arrow.PrimitiveTypes.Uint64,
}
