package variants

import (
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/abbench/abbench/kernels/dictview"
	"github.com/abbench/abbench/kernels/dictview/dicttest"
	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/shapes"
	"github.com/abbench/abbench/variants/internal/baseline"
)

type (
	dictExperiment = ab.Experiment[dictInput, arrow.Array]
	dictVariant    = ab.Variant[dictInput, arrow.Array]
)

var (
	rowsAxis  = shapes.Of("rows", 1000)
	ratioAxis = shapes.Log("ratio", 1.0/16, 4)

	gated  = taking("gated", dictview.Auto)
	unpack = taking("unpack", dictview.Unpack)
	direct = taking("direct", dictview.Direct)
)

// taking returns the cast with its path forced, or left to the gate.
func taking(name string, path dictview.Path) dictVariant {
	return dictVariant{Name: name, Try: func(in dictInput) (arrow.Array, error) {
		in.gate.Force = path
		return dictview.Cast(in.mem, in.dict, in.to, dictview.Options{Gate: in.gate})
	}}
}

func newDictExperiment(name string, rows shapes.Axis, m []shapes.Matrix, variants ...dictVariant) dictExperiment {
	return dictExperiment{
		Name: name, Axes: dictAxes(rows), Matrices: m, Variants: variants, Procs: 1,
		Inputs: dictInputs, EvenCost: dictCostsAreEven, Memory: dictMemory, Diff: dicttest.Diff, Release: arrow.Array.Release,
		Gate: &ab.Gate{Name: "dictview", Axis: "ratio", At: 0.5, Size: "values", Product: "rows", GoType: "dictview.Gate"},
	}
}

// choosing marks the cells in which the gate takes the baseline's path.
func choosing(path dictview.Path) func(shapes.Cell) bool {
	return func(c shapes.Cell) bool { return gateOf(c).Choose(dictShape(c)) == path }
}

func cast(from, to string, rows, values int) shapes.Cell {
	return shapes.Cell{shapes.P("from", from), shapes.P("to", to), shapes.P("rows", rows), shapes.P("values", values)}
}

// everyKind varies cells by arm, and by one other property at a time.
func everyKind(cells ...shapes.Cell) []shapes.Cell {
	rest := func(a shapes.Axis) shapes.Axis { return shapes.Of(a.Name, a.Values[1:]...) }
	return slices.Concat(grid(cells, fromAxis, toAxis),
		each(cells, rest(keyAxis), rest(orderAxis), rest(textAxis), shapes.Of("nulls", "keys", "values", "both"), rest(allocatorAxis)))
}

// dense shows what the gate saves where the direct path is the wrong one.
func dense() dictExperiment {
	standard := []shapes.Cell{
		cast("String", "StringView", 8192, 100), cast("Binary", "BinaryView", 8192, 100),
		cast("String", "StringView", 1_000_000, 1000), cast("Binary", "BinaryView", 1_000_000, 1000),
	}
	more := append(everyKind(standard[0]), cast("String", "StringView", 16, 8))
	e := newDictExperiment("dictview-dense", rowsAxis, matrices(standard[:1], standard, more), taking("ungated", dictview.Direct), gated)
	e.Control = choosing(dictview.Direct)
	return e
}

// sparse shows what the gate saves where unpacking is the wrong path, and that it
// costs nothing where it is the right one.
func sparse() dictExperiment {
	wins := []shapes.Cell{
		cast("LargeString", "StringView", 1000, 100_000), cast("LargeBinary", "BinaryView", 1000, 100_000),
		cast("Binary", "StringView", 1000, 100_000), cast("LargeString", "BinaryView", 10_000, 1_000_000),
		cast("String", "BinaryView", 10_000, 1_000_000), cast("LargeBinary", "StringView", 10_000, 1_000_000),
	}
	controls := grid(wins, shapes.Of("rows", 8192), shapes.Of("values", 100))
	more := append(everyKind(cast("String", "StringView", 1000, 100_000)), cast("String", "StringView", 16, 1000))
	quick := []shapes.Cell{wins[0], wins[2], controls[0]}
	e := newDictExperiment("dictview-sparse", rowsAxis, matrices(quick, slices.Concat(wins, controls), more), unpack, gated)
	e.Control = choosing(dictview.Unpack)
	return e
}

// checks shows what checking keys and nulls costs on the direct path.
func checks() dictExperiment {
	unchecked := dictVariant{Name: "unchecked", Try: func(in dictInput) (arrow.Array, error) {
		return baseline.UncheckedDirect(in.mem, in.dict, in.to)
	}}
	standard := []shapes.Cell{cast("String", "StringView", 1000, 100_000)}
	more := grid(append(standard, cast("String", "StringView", 10_000, 1_000_000)), shapes.Of("nulls", "none", "unused"))
	e := newDictExperiment("dictview-checks", rowsAxis, matrices(standard, standard, more), unchecked, gated)
	// The baseline is right for no other input.
	for i, a := range e.Axes {
		switch a.Name {
		case "from", "to", "key":
			e.Axes[i].Values = a.Values[:1]
		case "nulls":
			e.Axes[i] = shapes.Of("nulls", "none", "unused")
		}
	}
	return e
}

// paths shows where the two paths cross.
func paths() dictExperiment {
	quick := shapes.Cross(shapes.Of("values", 16_000), shapes.Of("ratio", 1.0/16, 0.25, 1, 4))
	standard := shapes.Cross(shapes.Of("values", 1000, 16_000, 256_000), ratioAxis)
	more := grid([]shapes.Cell{{shapes.P("values", 16_000), shapes.P("nulls", "both")}}, ratioAxis)
	return newDictExperiment("dictview-paths", ratioAxis, matrices(quick, standard, more), unpack, direct)
}

// gate is what `abbench calibrate` sweeps: dictionaries from the first cache to
// beyond the last, and each other property at a middling size.
func gate() dictExperiment {
	middling := shapes.Cross(shapes.Of("values", 16_000), shapes.Of("ratio", 1.0/8, 4))
	cells := slices.Concat(
		grid(middling, shapes.Of("values", 512, 16_000)),
		// Large dictionaries cross early, and are slow to measure far beyond that.
		shapes.Cross(shapes.Of("values", 256_000, 2_000_000), shapes.Of("ratio", 1.0/16, 1)),
		each(middling, shapes.Of("from", "LargeBinary"), shapes.Of("nulls", "both"), shapes.Of("alloc", "go")))
	sweep := shapes.Matrix{Name: "calibrate", Cells: cells, Budget: 75 * time.Second}
	e := newDictExperiment("dictview-gate", ratioAxis, only(sweep), unpack, direct, gated)
	e.Gate.Variant = gated.Name
	return e
}
