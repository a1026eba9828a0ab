package memtest

import (
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// Edge says which end of a buffer touches an unreadable page.
type Edge int

// The two ends of a buffer.
const (
	End Edge = iota
	Start
)

// GuardedAt returns a copy of data with an unreadable page at the given edge.
func GuardedAt(t testing.TB, edge Edge, data []byte) []byte {
	b := Map(t, edge, len(data))
	copy(b, data)
	return b
}

// GuardedArray returns a copy of a flat or dictionary array in which every
// buffer has an unreadable page at the given edge. It needs no Release.
func GuardedArray(t testing.TB, edge Edge, a arrow.Array) arrow.Array {
	return array.MakeFromData(guardedData(t, edge, a.Data().(*array.Data)))
}

func guardedData(t testing.TB, edge Edge, data *array.Data) *array.Data {
	buffers := make([]*memory.Buffer, len(data.Buffers()))
	for i, buffer := range data.Buffers() {
		if buffer != nil {
			buffers[i] = memory.NewBufferBytes(GuardedAt(t, edge, buffer.Bytes()))
		}
	}
	values := data.Dictionary().(*array.Data)
	if values != nil {
		values = guardedData(t, edge, values)
	}
	return array.NewDataWithDictionary(data.DataType(), data.Len(), buffers, data.NullN(), data.Offset(), values)
}

// GuardedAllocator returns a Garbage allocator whose buffers each end at an
// unreadable page, which catches stores past the end of an output.
func GuardedAllocator(t testing.TB) Garbage { return GarbageOver(mapper{t}) }

type mapper struct{ t testing.TB }

func (m mapper) Allocate(size int) []byte { return Map(m.t, End, size) }

func (m mapper) Reallocate(size int, b []byte) []byte {
	resized := m.Allocate(size)
	copy(resized, b)
	return resized
}

func (mapper) Free([]byte) {}
