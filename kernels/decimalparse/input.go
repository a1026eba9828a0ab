package decimalparse

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// input is a text array's buffers. It is read from the array's Data, because
// the accessors of arrays write to them lazily.
type input struct {
	rows int
	// index has an entry of stride bytes for each row: an int32 or int64 offset,
	// with one more at the end, or a view. The stride thus names the layout.
	index  []byte
	stride int
	// buffers has the text: the one that offsets point into, or for views the
	// index itself, where short rows are, followed by the data buffers.
	buffers [][]byte

	validity []byte // empty if all rows are valid
	firstBit int
}

const (
	offsetStride      = arrow.Int32SizeBytes
	largeOffsetStride = arrow.Int64SizeBytes
	viewStride        = int(unsafe.Sizeof(arrow.ViewHeader{}))

	inlineStart = 4 // where in its view a short row is
)

// openInput checks the type and size of data. It lists the text buffers in
// spare if they fit, which saves an allocation.
func openInput(data arrow.ArrayData, spare [][]byte) (input, error) {
	in := input{rows: data.Len(), firstBit: data.Offset()}
	entries := in.rows + 1
	switch data.DataType().ID() {
	case arrow.STRING:
		in.stride = offsetStride
	case arrow.LARGE_STRING:
		in.stride = largeOffsetStride
	case arrow.STRING_VIEW:
		in.stride, entries = viewStride, in.rows
	default:
		return input{}, fmt.Errorf("%w: decimalparse: cannot cast from %v; want String, LargeString or StringView",
			arrow.ErrNotImplemented, data.DataType())
	}
	if in.rows == 0 {
		return in, nil
	}
	buffers := data.Buffers()
	index := contents(buffers[1])
	in.validity = contents(buffers[0])
	if len(index) < (in.firstBit+entries)*in.stride || len(in.validity) > 0 && 8*len(in.validity) < in.firstBit+in.rows {
		return input{}, fmt.Errorf("%w: decimalparse: the buffers are too short for %d rows at offset %d",
			arrow.ErrInvalid, in.rows, in.firstBit)
	}
	index = index[in.firstBit*in.stride:]

	// Appending a field of in to another would move spare to the heap.
	texts := spare[:0]
	if len(buffers) > cap(spare) {
		texts = make([][]byte, 0, len(buffers))
	}
	if in.stride == viewStride {
		texts = append(texts, index)
	}
	for _, buffer := range buffers[2:] {
		texts = append(texts, contents(buffer))
	}
	in.index, in.buffers = index, texts
	return in, nil
}

func contents(buffer *memory.Buffer) []byte {
	if buffer == nil {
		return nil
	}
	return buffer.Bytes()
}

// text returns a row, or false if its entry points outside the buffers.
func (in *input) text(row int) (string, bool) {
	var buffer, start, end uint64 // unsigned, so that a negative one is too large
	switch entry := in.index[row*in.stride:]; in.stride {
	case offsetStride:
		start, end = uint64(int32(binary.NativeEndian.Uint32(entry))), uint64(int32(binary.NativeEndian.Uint32(entry[4:])))
	case largeOffsetStride:
		start, end = binary.NativeEndian.Uint64(entry), binary.NativeEndian.Uint64(entry[8:])
	default:
		length := uint64(binary.NativeEndian.Uint32(entry))
		start = uint64(row*viewStride + inlineStart)
		if length > uint64(viewStride-inlineStart) {
			buffer, start = uint64(binary.NativeEndian.Uint32(entry[8:]))+1, uint64(binary.NativeEndian.Uint32(entry[12:]))
		}
		end = start + length
	}
	if buffer >= uint64(len(in.buffers)) || start > end || end > uint64(len(in.buffers[buffer])) {
		return "", false
	}
	text := in.buffers[buffer][start:end]
	return unsafe.String(unsafe.SliceData(text), len(text)), true
}

// valid returns the validity bits of the block that starts at this row. Those
// past the last row may be anything.
func (in *input) valid(first int) rowSet {
	if len(in.validity) == 0 {
		return fullBlock
	}
	bit := uint(in.firstBit + first)
	bytes := in.validity[bit/8:]
	if len(bytes) < 9 {
		var padded [9]byte
		copy(padded[:], bytes)
		bytes = padded[:]
	}
	return rowSet(binary.LittleEndian.Uint64(bytes)>>(bit%8) | uint64(bytes[8])<<(64-bit%8))
}
