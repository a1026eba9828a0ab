package alloc_test

import (
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/internal/alloc"
	"github.com/abbench/abbench/kernels/internal/memtest"
)

func TestBytesSkipsZeroingWhereOffered(t *testing.T) {
	mem := memtest.NewGarbage()
	defer mem.AssertSize(t, 0)
	for want, from := range map[byte]memory.Allocator{memtest.GarbageByte: mem, 0: mem.CheckedAllocator} {
		got := alloc.Bytes(from, 5)
		if len(got) != 5 || got[4] != want {
			t.Errorf("%T gave %v, want five of %d", from, got, want)
		}
		from.Free(got)
	}
}

func TestOutputOwnsItsMemory(t *testing.T) {
	mem := memtest.NewGarbage()
	defer mem.AssertSize(t, 0)
	newOutput := func() *alloc.Output {
		return &alloc.Output{Mem: mem, Values: alloc.Bytes(mem, 8), Validity: alloc.Bytes(mem, 1)}
	}
	newOutput().Free()
	for nulls, validity := range []byte{0b11, 0b01} {
		out := newOutput()
		out.Validity[0] = validity
		data := out.Finish(arrow.PrimitiveTypes.Int32, 2, nulls)
		got := array.MakeFromData(data)
		data.Release()
		if err := array.ValidateFull(got); err != nil || got.IsNull(1) != (nulls > 0) || mem.CurrentAlloc() != 8+nulls {
			t.Errorf("with %d nulls: got %v in %d bytes, error %v", nulls, got, mem.CurrentAlloc(), err)
		}
		got.Release()
	}
}
