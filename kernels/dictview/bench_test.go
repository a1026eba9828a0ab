package dictview

import (
	"context"
	"fmt"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"

	"github.com/abbench/abbench/kernels/dictview/dicttest"
	"github.com/abbench/abbench/kernels/recycle"
)

func shapeName(s dicttest.Spec) string { return fmt.Sprintf("shape=%dx%d", s.Rows, s.Values) }

// timeCasts casts the batches in turn, releasing each result.
func timeCasts(b *testing.B, batches []*array.Dictionary, cast func(*array.Dictionary) (arrow.Array, error)) {
	next := 0
	for b.Loop() {
		result, err := cast(batches[next])
		if err != nil {
			b.Fatal(err)
		}
		result.Release()
		if next++; next == len(batches) {
			next = 0
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*batches[0].Len()), "ns/row")
}

func kernel(opts Options) func(*array.Dictionary) (arrow.Array, error) {
	mem := recycle.New()
	return func(dict *array.Dictionary) (arrow.Array, error) { return Cast(mem, dict, stringView, opts) }
}

// BenchmarkPeer times each form of the loops beside arrow-go's cast and beside
// clearing the output. One hot batch lets the CPU learn the keys; a million rows
// of them in rotation do not.
func BenchmarkPeer(b *testing.B) {
	for _, spec := range []dicttest.Spec{
		{Rows: 16, Values: 10}, {Rows: 8192, Values: 100}, {Rows: 1_000_000, Values: 1000},
		{Rows: 16, Values: 100_000}, {Rows: 1000, Values: 100_000}, {Rows: 10_000, Values: 1_000_000},
	} {
		b.Run(shapeName(spec), func(b *testing.B) {
			pool := spec.Batches(seeded(1), min(max(1_000_000/spec.Rows, 2), 1000))
			for _, batches := range [][]*array.Dictionary{pool[:1], pool} {
				forEachForm(func(form string) {
					b.Run(fmt.Sprintf("batches=%d/by=%s", len(batches), form), func(b *testing.B) { timeCasts(b, batches, kernel(Options{})) })
				})
				b.Run(fmt.Sprintf("batches=%d/by=arrow-go", len(batches)), func(b *testing.B) {
					timeCasts(b, batches, func(dict *array.Dictionary) (arrow.Array, error) {
						return compute.CastArray(context.Background(), dict, compute.SafeCastOptions(stringView))
					})
				})
			}
			b.Run("batches=1/by=clear", func(b *testing.B) {
				output := make([]view, spec.Rows)
				for b.Loop() {
					clear(output)
				}
			})
		})
	}
}

// BenchmarkWide changes one thing at a time about tiny, dense, square and sparse
// casts, in each form of the loops.
func BenchmarkWide(b *testing.B) {
	types, keyTypes := arrow.BinaryTypes, arrow.PrimitiveTypes
	for _, shape := range [][2]int{{16, 10}, {16, 10_000}, {8192, 100}, {8192, 8192}, {1000, 100_000}} {
		for _, c := range []struct {
			name string
			spec dicttest.Spec
		}{
			{"plain", dicttest.Spec{}},
			{"large", dicttest.Spec{ValueType: types.LargeString}},
			{"binary", dicttest.Spec{ValueType: types.Binary}},
			{"binary-long", dicttest.Spec{ValueType: types.Binary, Text: dicttest.Long}},
			{"binary-non-ascii", dicttest.Spec{ValueType: types.Binary, Text: dicttest.NonASCII}},
			{"uint8", dicttest.Spec{KeyType: keyTypes.Uint8}},
			{"uint16", dicttest.Spec{KeyType: keyTypes.Uint16}},
			{"int64", dicttest.Spec{KeyType: keyTypes.Int64}},
			{"null-keys", dicttest.Spec{NullKeys: 0.3}},
			{"null-values", dicttest.Spec{NullValues: 0.3}},
			{"skewed", dicttest.Spec{Order: dicttest.Skewed}},
			{"sorted", dicttest.Spec{Order: dicttest.Sorted}},
			{"short", dicttest.Spec{Text: dicttest.Short}},
			{"long", dicttest.Spec{Text: dicttest.Long}},
		} {
			c.spec.Rows, c.spec.Values = shape[0], shape[1]
			forEachForm(func(form string) {
				b.Run(fmt.Sprintf("%s/case=%s/form=%s", shapeName(c.spec), c.name, form), func(b *testing.B) {
					timeCasts(b, c.spec.Batches(seeded(1), 32), kernel(Options{}))
				})
			})
		}
	}
}
