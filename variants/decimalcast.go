package variants

import (
	"math/rand/v2"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/decimalparse"
	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/shapes"
	"github.com/abbench/abbench/variants/internal/baseline"
)

// A column is one call of the decimal cast.
type column struct {
	text arrow.Array
	to   arrow.DecimalType
	mem  memory.Allocator `ab:"scratch"`
}

type (
	columnExperiment = ab.Experiment[column, arrow.Array]
	columnVariant    = ab.Variant[column, arrow.Array]
)

const columnScale = 3

var (
	textTypeAxis = shapes.Of("from", "String", "LargeString", "StringView")
	decimalTypes = map[string]arrow.DecimalType{
		"Decimal32":  &arrow.Decimal32Type{Precision: 9, Scale: columnScale},
		"Decimal64":  &arrow.Decimal64Type{Precision: 18, Scale: columnScale},
		"Decimal128": &arrow.Decimal128Type{Precision: 38, Scale: columnScale},
		"Decimal256": &arrow.Decimal256Type{Precision: 76, Scale: columnScale},
	}
)

func generator(text string, to arrow.DecimalType) decimaltest.Generator {
	switch text {
	case "short":
		return decimaltest.Short
	case "long":
		return decimaltest.Long(to.GetPrecision(), to.GetScale())
	case "padded":
		return decimaltest.Padded
	case "invalid":
		return decimaltest.Blend(decimaltest.Mixed, decimaltest.Invalid, 0.25)
	case "hostile":
		return decimaltest.Hostile(to.GetPrecision(), to.GetScale())
	}
	return decimaltest.Mixed
}

// columns makes enough batches that the branch predictor cannot learn their rows.
func columns(c shapes.Cell, r *rand.Rand, nullShare float64, generate func(arrow.DecimalType) decimaltest.Generator) []column {
	const enoughRows, mostBatches = 1 << 14, 256
	rows, to, mem := c.Int("rows"), decimalTypes[c.String("to")], allocator(c)
	pool := make([]column, min(max(enoughRows/max(rows, 1), 1), mostBatches))
	for i := range pool {
		pool[i] = column{decimaltest.Array(r, types[c.String("from")], decimaltest.Rows(r, rows, generate(to)), nullShare), to, mem}
	}
	return pool
}

func castColumn(in column) (arrow.Array, error) {
	return decimalparse.Cast(in.mem, in.text, in.to, decimalparse.Options{NullOnError: true})
}

func newColumnExperiment(name string, to shapes.Axis, m []shapes.Matrix, variants ...columnVariant) columnExperiment {
	const bytesPerRow = 200
	return columnExperiment{
		Name: name, Matrices: m, Variants: variants, Procs: 1, EvenCost: recycles, Diff: decimaltest.Diff, Release: arrow.Array.Release,
		Axes: []shapes.Axis{textTypeAxis, to, shapes.Of("rows", 512), shapes.Of("text", "mixed", "short", "long", "padded", "invalid"), allocatorAxis},
		Inputs: func(c shapes.Cell, r *rand.Rand) []column {
			return columns(c, r, 0.1, func(to arrow.DecimalType) decimaltest.Generator { return generator(c.String("text"), to) })
		},
		Items:  func(in column) int { return in.text.Len() },
		Memory: func(c shapes.Cell) int64 { return int64(min(bytesPerRow*c.Float("rows"), 1<<62)) },
	}
}

// decimalCast times the old cast against the new on columns with 10% nulls.
func decimalCast() columnExperiment {
	to := shapes.Of("to", "Decimal128", "Decimal256")
	standard := shapes.Cross(to, shapes.Of("rows", 512))
	more := slices.Concat(
		each(standard, shapes.Of("text", "long", "padded", "invalid"), shapes.Of("rows", 16, 65_536)),
		each(standard[:1], textTypeAxis, allocatorAxis))
	old := columnVariant{Name: "old", Try: func(in column) (arrow.Array, error) { return baseline.CastDecimal(in.mem, in.text, in.to) }}
	return newColumnExperiment("decimal-cast", to, matrices(standard[:1], standard, more), old, columnVariant{Name: "new", Try: castColumn})
}

func (c column) row(i int) string { return c.text.(array.StringLike).Value(i) }
