package dictview

import (
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// integers is a buffer of keys or offsets. All are read as unsigned, so one
// comparison with a limit rejects the negative ones too.
type integers struct {
	bytes []byte
	width int
}

// integersOf returns the count integers at the offset of data, and whether its
// buffer is long enough.
func integersOf(data *array.Data, width, count int) (n integers, ok bool) {
	if data.Len() == 0 {
		return integers{width: width}, true
	}
	bytes := bufferBytes(data, 1)
	start, end := data.Offset()*width, (data.Offset()+count)*width
	if end > len(bytes) {
		return integers{}, false
	}
	return integers{bytes: bytes[start:end], width: width}, true
}

func (n integers) from(first int) integers {
	return integers{bytes: n.bytes[first*n.width:], width: n.width}
}

func (n integers) at(i int) uint64 {
	switch n.width {
	case 1:
		return uint64(n.bytes[i])
	case 2:
		return uint64(reinterpret[uint16](n.bytes)[i])
	case 4:
		return uint64(reinterpret[uint32](n.bytes)[i])
	}
	return reinterpret[uint64](n.bytes)[i]
}

func bufferBytes(data *array.Data, i int) []byte {
	if buffers := data.Buffers(); i < len(buffers) && buffers[i] != nil {
		return buffers[i].Bytes()
	}
	return nil
}

func shortBuffersError(what string, data *array.Data) error {
	return fmt.Errorf("%w: dictview: the buffers are too short for %d %s at offset %d",
		arrow.ErrInvalid, data.Len(), what, data.Offset())
}

// keys is the index side of a dictionary array.
type keys struct {
	integers
	count    int
	signed   bool
	validity bitmap
}

func (k *keys) open(data *array.Data, keyType arrow.DataType) error {
	id := keyType.ID()
	if !arrow.IsInteger(id) {
		return fmt.Errorf("%w: dictview: keys of type %v; want integers", arrow.ErrNotImplemented, keyType)
	}
	k.count, k.signed = data.Len(), arrow.IsSignedInteger(id)
	var keysFit, validityFits bool
	k.integers, keysFit = integersOf(data, keyType.(arrow.FixedWidthDataType).Bytes(), k.count)
	k.validity, validityFits = validityOf(data)
	if !keysFit || !validityFits {
		return shortBuffersError("keys", data)
	}
	return nil
}

// reach returns how many values keys of this type can name, up to MaxInt32.
func (k *keys) reach() int {
	switch {
	case k.width >= 4:
		return math.MaxInt32
	case k.signed:
		return 1 << (8*k.width - 1)
	}
	return 1 << (8 * k.width)
}

// areIndices reports whether the loops can read the keys where they are.
func (k *keys) areIndices() bool { return k.width == 4 && !k.validity.present() }

// signExtended returns the key of a row as its type reads it, in 64 bits.
func (k *keys) signExtended(row int) uint64 {
	key := k.at(row)
	if k.signed {
		unused := 64 - 8*k.width
		return uint64(int64(key<<unused) >> unused)
	}
	return key
}

// values is the dictionary itself.
type values struct {
	offsets  integers // count+1 of them, or none if count is zero
	count    int
	validity bitmap
	bytes    []byte // the whole buffer, which the offsets are relative to

	// buffers are the data buffers of the result, and head is the contents of
	// the first, which starts where bytes does. Usually that is all of them.
	buffers []*memory.Buffer
	head    []byte
	windows []window // one per buffer if bytes had to be divided, else nil
}

// open reads data, which is nil in an empty array that has no dictionary.
// After it succeeds the caller calls release.
func (v *values) open(data *array.Data) error {
	if data == nil {
		return nil
	}
	width := 4
	if arrow.IsLargeBinaryLike(data.DataType().ID()) {
		width = 8
	}
	v.count = data.Len()
	var offsetsFit, validityFits bool
	v.offsets, offsetsFit = integersOf(data, width, v.count+1)
	v.validity, validityFits = validityOf(data)
	if !offsetsFit || !validityFits {
		return shortBuffersError("values", data)
	}
	v.bytes = bufferBytes(data, 2)
	switch {
	case len(v.bytes) > maxWindowBytes:
		v.divide(data.Buffers()[2])
	case len(v.bytes) > 0:
		v.buffers, v.head = data.Buffers()[2:3], v.bytes
	}
	return nil
}

// span returns the offsets of value i, which may be out of range.
func (v *values) span(i int) (start, end uint64) { return v.offsets.at(i), v.offsets.at(i + 1) }
