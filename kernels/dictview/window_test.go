package dictview

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/internal/memtest"
)

// hugeValues returns LargeBinary values of the given lengths in memory that is
// untouched, but for each value's index at its start. A huge value is not UTF-8,
// so that validation need not read it all.
func hugeValues(t *testing.T, lengths ...int64) *array.LargeBinary {
	if bits.UintSize < 64 {
		t.Skip("needs a 64-bit address space")
	}
	offsets := []int64{0}
	for i, length := range lengths {
		offsets = append(offsets, offsets[i]+length)
	}
	text := memtest.Map(t, memtest.End, int(offsets[len(lengths)]))
	for i, length := range lengths {
		copy(text[offsets[i]:offsets[i+1]], fmt.Sprint("#", i))
		if length >= 1<<30 {
			text[offsets[i]] = 0xFF
		}
	}
	buffers := []*memory.Buffer{nil, memory.NewBufferBytes(arrow.GetBytes(offsets)), memory.NewBufferBytes(text)}
	return array.NewLargeBinaryData(array.NewData(arrow.BinaryTypes.LargeBinary, len(lengths), buffers, nil, 0, 0))
}

// requireSameMemory compares addresses, since reading gigabytes would be slow.
func requireSameMemory(t *testing.T, dict *array.Dictionary) {
	t.Helper()
	values := dict.Dictionary().(*array.LargeBinary)
	err := everyWay(t, memtest.NewGarbage(), dict, binaryView, false, func(result arrow.Array) {
		for row := range dict.Len() {
			got, want := result.(*array.BinaryView).Value(row), values.Value(dict.GetValueIndex(row))
			if len(got) != len(want) || len(got) > inlineBytes && &got[0] != &want[0] || len(got) <= inlineBytes && string(got) != string(want) {
				t.Errorf("row %d: got %d bytes at %p, want %d at %p", row, len(got), got, len(want), want)
			}
		}
		for _, buffer := range result.Data().Buffers()[2:] {
			if buffer.Len() > math.MaxInt32 {
				t.Errorf("a data buffer has %d bytes", buffer.Len())
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestValuesOver2GiBAreWindowed(t *testing.T) {
	values := hugeValues(t, 20, math.MaxInt32-40, 20, 0, 20, 5, math.MaxInt32, 0, 13, 1<<30, 1<<30, 12, 40)
	for first := range int64(values.Len() + 1) {
		rest := array.NewSlice(values, first, int64(values.Len()))
		requireSameMemory(t, join(countingKeys(3*rest.Len(), rest.Len()), rest))
	}
	requireSameMemory(t, join(countingKeys(40, 4), values)) // all in the first window
	// Cut to 32 bits, the offsets of value 8 would be in the first window too.
	requireSameMemory(t, newDict(t, int32Keys, "[8"+strings.Repeat(",8", 15)+"]", values))
	requireRows(t, newDict(t, int32Keys, "[12, 0, null, 4, 8, 11]", values), stringView, true)
}

func TestValueOver2GiBIsAnErrorOnlyWhenReferredTo(t *testing.T) {
	values := hugeValues(t, math.MaxInt32+1, 20, math.MaxInt32+1, 30)
	requireSameMemory(t, newDict(t, int32Keys, "[1, 3, 1]", values))
	for _, keys := range []string{"[1, 0]", "[3, 2]"} {
		for _, nullOnError := range []bool{false, true} {
			err := everyWay(t, memtest.NewGarbage(), newDict(t, int32Keys, keys, values), binaryView, nullOnError, func(arrow.Array) {})
			requireInvalid(t, err, "row 1 to binary_view")
			requireInvalid(t, err, "(2147483648 bytes) is longer than")
		}
	}
}

// The block loops accept any span within the first window, whichever value it is.
func TestOffsetsThatTurnBackDoNotDependOnTheirNeighbours(t *testing.T) {
	values := hugeValues(t, 20, math.MaxInt32, 20, 20, 20, 20)
	copy(values.ValueOffsets()[5:], []int64{0, 20})
	for _, keys := range []string{"[5]", "[5, 1]"} {
		requireSameMemory(t, newDict(t, int32Keys, keys, values))
	}
}

func TestWindowsAreReleased(t *testing.T) {
	values := hugeValues(t, 1<<30, 1<<30, 20)
	owner := memory.NewCheckedAllocator(memory.NewGoAllocator())
	buffers := values.Data().Buffers()
	buffers[2] = memory.NewBufferWithAllocator(buffers[2].Bytes(), owner)
	requireSameMemory(t, join(countingKeys(3, 3), values))
	requireInvalid(t, check(t, newDict(t, int32Keys, "[3]", values), binaryView, false), "key 3")
	buffers[2].Release()
	if freed := int64(-owner.CurrentAlloc()); freed != 1<<31+20 {
		t.Errorf("releasing the last reference freed %d bytes; a window still holds the buffer", freed)
	}
}
