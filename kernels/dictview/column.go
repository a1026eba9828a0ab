package dictview

import (
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/bitutil"
)

// blockRows keeps a block's scratch and views in the L1 cache. It is a multiple
// of 8, so every block starts at a whole byte of the validity bitmap.
const blockRows = 512

// inlineBytes is the longest value that a view holds in itself.
const inlineBytes = 12

// view is an arrow.ViewHeader in words. After the length, a short value fills
// all three, padded with zeros. A long one has its first four bytes there, then
// its buffer and its offset.
type view struct {
	length, prefix, buffer, offset uint32
}

// bytes lets a view be moved in wider pieces than its fields.
func (v *view) bytes() *[16]byte { return (*[16]byte)(unsafe.Pointer(v)) }

// newView describes value, which lies at the given offset of a data buffer.
func newView(value []byte, buffer, offset uint32) view {
	v := view{length: uint32(len(value))}
	copy(v.bytes()[4:], value)
	if len(value) > inlineBytes {
		v.buffer, v.offset = buffer, offset
	}
	return v
}

// column is a run of views being written: the result, a block of it, or the
// unpacked dictionary. The view of a null is zero.
type column struct {
	views []view
	valid []byte // a bit per view; nil if none can be null
}

// block returns up to rows views from first, a multiple of 8.
func (c column) block(first, rows int) column {
	end := min(first+rows, len(c.views))
	if c.valid == nil {
		return column{views: c.views[first:end]}
	}
	return column{views: c.views[first:end], valid: c.valid[first/8 : bitmapBytes(end)]}
}

func (c column) isNull(i int) bool { return c.valid != nil && bitutil.BitIsNotSet(c.valid, i) }

func (c column) setNull(i int) {
	c.views[i] = view{}
	bitutil.ClearBit(c.valid, i)
}

func (c column) nulls() int {
	if c.valid == nil {
		return 0
	}
	return len(c.views) - bitutil.CountSetBits(c.valid, 0, len(c.views))
}

// reinterpret returns the whole Ts in b, without copying.
func reinterpret[T view | unsigned](b []byte) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(element)))
}
