package alloc

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// Output is the memory of an array that a kernel is writing. It ends in either
// Finish or Free.
type Output struct {
	Mem      memory.Allocator
	Values   []byte // from [Bytes]
	Validity []byte // from [Bytes], or nil if no row can be null
}

// header is everything that describes an array. On small batches, allocating
// its parts one by one would cost more than the kernel's loop.
type header struct {
	data    array.Data
	values  memory.Buffer
	buffers [3]*memory.Buffer
}

// Finish turns the output into array data, which the caller releases. The data
// retains the shared buffers and lists them after the values. It has a validity
// bitmap only if it has nulls.
func (o *Output) Finish(dtype arrow.DataType, length, nulls int, shared ...*memory.Buffer) *array.Data {
	h := &header{}
	h.data.Retain()
	h.data.Reset(dtype, length, append(h.buffers[:2], shared...), nil, nulls, 0)
	// Added after Reset, the new buffers hand their one reference to the data,
	// which saves two atomic operations each.
	buffers := h.data.Buffers()
	h.values = *memory.NewBufferWithAllocator(o.Values, o.Mem)
	buffers[1] = &h.values
	if nulls > 0 {
		buffers[0] = memory.NewBufferWithAllocator(o.Validity, o.Mem)
	} else if o.Validity != nil {
		o.Mem.Free(o.Validity)
	}
	return &h.data
}

// Free gives the memory back after a failure.
func (o *Output) Free() {
	o.Mem.Free(o.Values)
	if o.Validity != nil {
		o.Mem.Free(o.Validity)
	}
}
