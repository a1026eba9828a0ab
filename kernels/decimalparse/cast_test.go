package decimalparse

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
	"github.com/abbench/abbench/kernels/internal/memtest"
	"github.com/abbench/abbench/kernels/recycle"
)

// eachLayout runs a test for each parser and text type. The allocator hands out
// garbage, and must have everything back at the end.
func eachLayout(t *testing.T, test func(t *testing.T, mem memory.Allocator, dtype arrow.DataType)) {
	eachParser(t, func(t *testing.T) {
		for _, dtype := range decimaltest.TextTypes() {
			t.Run(dtype.Name(), func(t *testing.T) {
				mem := memtest.NewGarbage()
				test(t, mem, dtype)
				mem.AssertSize(t, 0)
			})
		}
	})
}

func TestCastHostileSlices(t *testing.T) {
	eachLayout(t, func(t *testing.T, mem memory.Allocator, dtype arrow.DataType) {
		r := seeded()
		for round := range 300 {
			to := decimaltest.RandomType(r)
			rows := decimaltest.Rows(r, r.IntN(260), hostileFor(to))
			text := decimaltest.Array(r, dtype, rows, []float64{0, 0, 0.1, 0.9, 1}[round%5])
			start := r.IntN(len(rows)/2 + 1)
			checkCast(t, mem, array.NewSlice(text, int64(start), int64(len(rows)-r.IntN(start+1))), to)
		}
	})
}

func TestCastEveryShapeOfRow(t *testing.T) {
	eachLayout(t, func(t *testing.T, mem memory.Allocator, dtype arrow.DataType) {
		r := seeded()
		for _, to := range append(widestTypes(3), decimalType(128, 38, 18), decimalType(256, 76, 38)) {
			for _, generate := range []decimaltest.Generator{
				decimaltest.Mixed, decimaltest.Short, decimaltest.Padded, decimaltest.Exponent, decimaltest.Invalid,
				decimaltest.Long(to.GetPrecision(), to.GetScale()),
			} {
				checkCast(t, mem, decimaltest.Array(r, dtype, decimaltest.Rows(r, 300, generate), 0), to)
			}
		}
	})
}

// The output's bitmap is made at the first null, wherever that is.
func TestCastOneBadRowAnywhere(t *testing.T) {
	eachLayout(t, func(t *testing.T, mem memory.Allocator, dtype arrow.DataType) {
		for _, length := range []int{1, 63, 64, 65, 128, 200} {
			for _, bad := range []int{0, length / 2, length - 1} {
				rows := slices.Repeat([]string{"1.5"}, length)
				rows[bad] = "?"
				checkCast(t, mem, decimaltest.Array(nil, dtype, rows, 0), decimalType(128, 38, 3))
			}
		}
	})
}

func TestCastArraysFromArrowBuilders(t *testing.T) {
	eachLayout(t, func(t *testing.T, mem memory.Allocator, dtype arrow.DataType) {
		r := seeded()
		builder := array.NewBuilder(mem, dtype).(array.StringLikeBuilder)
		defer builder.Release()
		for _, length := range []int{0, 1, 12_000} { // the last needs many data buffers
			for i, s := range decimaltest.Rows(r, length, decimaltest.Long(24, 3)) {
				if i%7 == 0 {
					builder.AppendNull()
				} else {
					builder.Append(s)
				}
			}
			text := builder.NewArray()
			checkCast(t, mem, text, decimalType(128, 38, 3))
			text.Release()
		}
	})
}

func TestCastEmptyArrayWithoutBuffers(t *testing.T) {
	eachLayout(t, func(t *testing.T, mem memory.Allocator, dtype arrow.DataType) {
		text := array.MakeFromData(array.NewData(dtype, 0, make([]*memory.Buffer, 3), nil, 0, 0))
		checkCast(t, mem, text, decimalType(64, 18, 3))
	})
}

func TestStrictCastNamesTheFirstBadRow(t *testing.T) {
	eachLayout(t, func(t *testing.T, mem memory.Allocator, dtype arrow.DataType) {
		rows := slices.Repeat([]string{"1.5"}, 200)
		rows[10], rows[70], rows[71], rows[150] = "under a null", "999.995", "n/a", "12 kg"
		text := decimaltest.Array(seeded(), dtype, rows, math.SmallestNonzeroFloat64)
		bitutil.ClearBit(text.NullBitmapBytes(), 10)
		text.Data().(*array.Data).SetNullN(1)
		to := decimalType(64, 5, 2)
		for _, c := range []struct {
			start   int64
			kind    error
			message string
		}{
			{0, ErrRange, `row 70: cannot cast "999.995" to decimal64(5, 2): too many digits for the precision`},
			{71, ErrSyntax, `row 0: cannot cast "n/a" to decimal64(5, 2): not a decimal number`},
			{72, ErrSyntax, `row 78: cannot cast "12 kg" to decimal64(5, 2): not a decimal number`},
		} {
			got, err := Cast(mem, array.NewSlice(text, c.start, 200), to, Options{})
			if got != nil || !errors.Is(err, arrow.ErrInvalid) || !errors.Is(err, c.kind) || !strings.HasSuffix(err.Error(), c.message) {
				t.Errorf("from row %d: got %v, want %s", c.start, err, c.message)
			}
		}

		good := array.NewSlice(text, 0, 70)
		got, err := Cast(mem, good, to, Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer got.Release()
		if diff := decimaltest.DiffExact(good.(array.StringLike), got); diff != "" {
			t.Error(diff)
		}
	})
}

// checkRefused expects the same kind of error in both modes.
func checkRefused(t *testing.T, mem memory.Allocator, text arrow.Array, to arrow.DecimalType, want error) {
	t.Helper()
	for _, opts := range []Options{{}, {NullOnError: true}} {
		if got, err := Cast(mem, text, to, opts); got != nil || !errors.Is(err, want) || errors.Is(err, ErrSyntax) {
			t.Errorf("to %v with %+v: got %v, want %v", to, opts, err, want)
		}
	}
}

func TestCastRefusesImpossibleTypes(t *testing.T) {
	mem, to := memory.DefaultAllocator, decimalType(128, 38, 3)
	empty := decimaltest.Array(nil, arrow.BinaryTypes.String, nil, 0)
	for _, impossible := range append(impossibleTypes(), nil) {
		checkRefused(t, mem, empty, impossible, arrow.ErrInvalid)
	}
	checkRefused(t, mem, nil, to, arrow.ErrInvalid)
	checkRefused(t, mem, array.MakeArrayOfNull(mem, arrow.BinaryTypes.Binary, 1), to, arrow.ErrNotImplemented)
}

func TestCastRefusesRowsOutsideTheBuffers(t *testing.T) {
	eachLayout(t, func(t *testing.T, mem memory.Allocator, dtype arrow.DataType) {
		rows := slices.Repeat([]string{"1234567890.12345"}, 10)
		size := int32(len(rows) * len(rows[0]))
		// Each entry puts a value in one int32 of the offsets or views.
		damage := map[arrow.Type][][2]int32{
			arrow.STRING:       {{0, -4}, {5, 60}, {5, math.MinInt32}, {9, size + 1}},
			arrow.LARGE_STRING: {{1, -1}, {10, 60}, {11, 1}, {18, size + 1}},
			arrow.STRING_VIEW:  {{0, -1}, {0, size + 1}, {2, 1}, {2, -1}, {3, -1}, {3, size - 15}, {3, math.MaxInt32}},
		}[dtype.ID()]
		for _, d := range damage {
			text := memtest.GuardedArray(t, memtest.End, decimaltest.Array(nil, dtype, rows, 0))
			arrow.GetData[int32](text.Data().Buffers()[1].Bytes())[d[0]] = d[1]
			if _, err := Cast(mem, text, decimalType(256, 76, 3), Options{NullOnError: true}); !errors.Is(err, arrow.ErrInvalid) {
				t.Errorf("with %d at %d: got %v", d[1], d[0], err)
			}
		}
		for buffer := range 2 {
			text := decimaltest.Array(seeded(), dtype, rows, 0.5)
			buffers := text.Data().Buffers()
			buffers[buffer] = memory.NewBufferBytes(buffers[buffer].Bytes()[1:])
			checkRefused(t, mem, text, decimalType(128, 38, 3), arrow.ErrInvalid)
		}
	})
}

func TestCastStaysInsideItsBuffers(t *testing.T) {
	eachLayout(t, func(t *testing.T, _ memory.Allocator, dtype arrow.DataType) {
		r := seeded()
		mem := memtest.GuardedAllocator(t)
		for round := range 140 {
			to := decimaltest.RandomType(r)
			rows := decimaltest.Rows(r, 1+round/2, decimaltest.Blend(decimaltest.Short, hostileFor(to), r.Float64()))
			text := decimaltest.Array(r, dtype, rows, float64(round%2)/10)
			for _, edge := range []memtest.Edge{memtest.Start, memtest.End} {
				guarded := memtest.GuardedArray(t, edge, text)
				checkCast(t, mem, array.NewSlice(guarded, int64(round%3/2), int64(len(rows))), to)
			}
		}
	})
}

func TestCastAllocatesNothingPerBadRow(t *testing.T) {
	eachLayout(t, func(t *testing.T, _ memory.Allocator, dtype arrow.DataType) {
		r, mem, to := seeded(), recycle.New(), decimalType(32, 4, 3)
		allocs := func(rows int) float64 {
			text := decimaltest.Array(r, dtype, decimaltest.Rows(r, rows, decimaltest.Blend(decimaltest.Invalid, decimaltest.Mixed, 0.5)), 0)
			return testing.AllocsPerRun(10, func() {
				got, err := Cast(mem, text, to, Options{NullOnError: true})
				if err != nil {
					t.Fatal(err)
				}
				got.Release()
			})
		}
		if few, many := allocs(16), allocs(2000); many > few {
			t.Errorf("%v allocations for 16 rows, %v for 2000", few, many)
		}
	})
}

// The race detector is the judge of this one. A slice does not know its null
// count, and arrow-go's NullN stores it on first use.
func TestConcurrentCastsOfOneArray(t *testing.T) {
	eachLayout(t, func(t *testing.T, _ memory.Allocator, dtype arrow.DataType) {
		r, mem, to := seeded(), recycle.New(), decimalType(128, 38, 3)
		text := array.NewSlice(decimaltest.Array(r, dtype, decimaltest.Rows(r, 1000, hostileFor(to)), 0.2), 3, 999)
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				got, err := Cast(mem, text, to, Options{NullOnError: true})
				if err != nil {
					t.Error(err)
					return
				}
				defer got.Release()
				if diff := decimaltest.DiffExact(text.(array.StringLike), got); diff != "" {
					t.Error(diff)
				}
			})
		}
		group.Wait()
		if nulls := text.Data().NullN(); nulls != array.UnknownNullCount {
			t.Errorf("a cast wrote the null count %d to its input", nulls)
		}
	})
}
