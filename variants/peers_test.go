package variants

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/decimalparse"
	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/shapes"
)

func peers(cells []shapes.Cell) []shapes.Matrix {
	return only(shapes.Matrix{Name: Peers, Cells: cells, Budget: time.Minute})
}

// checkedOn gives plain `go test`, which sees no cell of these experiments, one to check.
func checkedOn[In, Out any](e ab.Experiment[In, Out], c ...shapes.Param) ab.Experiment[In, Out] {
	cell := shapes.Complete(c, e.Axes).With(shapes.P("gate", 0.5))
	e.EdgeCases = func() []In { return e.Inputs(cell, rand.New(rand.NewPCG(1, 1))) }
	return e
}

var (
	denseCasts  = []shapes.Cell{cast("String", "StringView", 8192, 100), cast("String", "StringView", 1_000_000, 1000)}
	sparseCasts = []shapes.Cell{cast("String", "StringView", 1000, 100_000), cast("String", "StringView", 10_000, 1_000_000)}
)

func TestPeerCast(t *testing.T) {
	arrowGo := dictVariant{Name: "arrow-go", Try: func(in dictInput) (arrow.Array, error) {
		return compute.CastArray(context.Background(), in.dict, compute.SafeCastOptions(in.to))
	}}
	cells := grid(append(denseCasts, sparseCasts...), shapes.Of("batches", "hot"))
	cells = append(cells, grid(append(sparseCasts, denseCasts[0]), shapes.Of("batches", "rotating"))...)
	ab.Run(t, checkedOn(newDictExperiment("peers-cast", rowsAxis, peers(cells), arrowGo, gated), shapes.P("batches", "hot")))
}

// Writing the output is the least that a dense cast can take.
func TestPeerClear(t *testing.T) {
	type job struct {
		dictInput
		output []byte `ab:"scratch"`
	}
	ab.Run(t, ab.Experiment[job, int]{
		Name: "peers-clear", Axes: dictAxes(rowsAxis), Matrices: peers(grid(denseCasts, shapes.Of("batches", "hot"))),
		Input: func(c shapes.Cell, r *rand.Rand) job {
			in := dictInputs(c.With(shapes.P("gate", 0.5)), r)[0]
			return job{in, make([]byte, in.dict.Len()*arrow.ViewHeaderSizeBytes)}
		},
		Variants: []ab.Variant[job, int]{
			{Name: "clear", Run: func(j job) int {
				clear(j.output)
				return len(j.output)
			}},
			{Name: "cast", Try: func(j job) (int, error) {
				out, err := gated.Try(j.dictInput)
				if err != nil {
					return 0, err
				}
				defer out.Release()
				return out.Len() * arrow.ViewHeaderSizeBytes, nil
			}},
		},
	})
}

// The same bytes, cast as String and as Binary, show what checking UTF-8 costs.
func TestPeerUTF8(t *testing.T) {
	type twins struct{ text, binary dictInput }
	ab.Run(t, ab.Experiment[twins, arrow.Array]{
		Name: "peers-utf8", Axes: dictAxes(rowsAxis), Matrices: peers(grid(sparseCasts[:1], batchesAxis)),
		Inputs: func(c shapes.Cell, r *rand.Rand) (pool []twins) {
			seed := r.Uint64()
			as := func(from string) []dictInput {
				return dictInputs(c.With(shapes.P("from", from), shapes.P("gate", 0.5)), rand.New(rand.NewPCG(seed, 1)))
			}
			binary := as("Binary")
			for i, text := range as("String") {
				pool = append(pool, twins{text, binary[i]})
			}
			return pool
		},
		Variants: []ab.Variant[twins, arrow.Array]{
			{Name: "String", Try: func(in twins) (arrow.Array, error) { return gated.Try(in.text) }},
			{Name: "Binary", Try: func(in twins) (arrow.Array, error) { return gated.Try(in.binary) }},
		},
		Diff: dense().Diff, Release: arrow.Array.Release,
	})
}

func fromString(in column) (arrow.Array, error) {
	text, out := in.text.(*array.String), array.NewDecimal128Builder(memory.DefaultAllocator, in.to.(*arrow.Decimal128Type))
	defer out.Release()
	out.Reserve(text.Len())
	for i := range text.Len() {
		value, err := decimal128.FromString(text.Value(i), in.to.GetPrecision(), in.to.GetScale())
		if err != nil {
			return nil, err
		}
		out.UnsafeAppend(value)
	}
	return out.NewArray(), nil
}

// mixedAndAgreed redraws the rare rows, all ties, that FromString rounds wrongly.
func mixedAndAgreed(to arrow.DecimalType) decimaltest.Generator {
	return func(r *rand.Rand) string {
		for {
			text := decimaltest.Mixed(r)
			if !isTie(text, to.GetScale()) {
				return text
			}
		}
	}
}

func isTie(text string, scale int32) bool {
	_, fraction, _ := strings.Cut(text, ".")
	return len(fraction) > int(scale) && strings.TrimRight(fraction[scale:], "0") == "5"
}

func TestPeerDecimals(t *testing.T) {
	e := newColumnExperiment("peers-decimals", shapes.Of("to", "Decimal128"), peers(shapes.Cross(shapes.Of("rows", 65_536))),
		columnVariant{Name: "FromString", Try: fromString}, columnVariant{Name: "Cast", Try: castColumn})
	e.Axes = []shapes.Axis{shapes.Of("from", "String"), shapes.Of("to", "Decimal128"), shapes.Of("rows", 512), allocatorAxis}
	e.Inputs = func(c shapes.Cell, r *rand.Rand) []column { return columns(c, r, 0, mixedAndAgreed) }
	ab.Run(t, checkedOn(e))
}

func TestPeerLiterals(t *testing.T) {
	e := decimalParse()
	e.Name, e.Matrices = "peers-literals", peers(shapes.Cross(e.Axes[0]))
	e.Variants = []ab.Variant[literal, parsed]{
		parsing("FromString", decimal128.FromString, decimal256.FromString), parsing("Parse", decimalparse.Parse128, decimalparse.Parse256),
	}
	e.EdgeCases = func() []literal { return literals }
	ab.Run(t, e)
}
