// Package dicttest supplies what tests and experiments on the dictionary cast
// need: seeded inputs, a naive cast to check against, and a comparison that
// names the first differing row. It shares no code with the kernel.
//
// Generated arrays live on the Go heap, so releasing them is optional.
package dicttest

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// The types that the cast accepts.
var (
	ValueTypes = []arrow.DataType{
		arrow.BinaryTypes.String, arrow.BinaryTypes.LargeString,
		arrow.BinaryTypes.Binary, arrow.BinaryTypes.LargeBinary,
	}
	ViewTypes = []arrow.DataType{arrow.BinaryTypes.StringView, arrow.BinaryTypes.BinaryView}
	KeyTypes  = []arrow.DataType{
		arrow.PrimitiveTypes.Int8, arrow.PrimitiveTypes.Uint8,
		arrow.PrimitiveTypes.Int16, arrow.PrimitiveTypes.Uint16,
		arrow.PrimitiveTypes.Int32, arrow.PrimitiveTypes.Uint32,
		arrow.PrimitiveTypes.Int64, arrow.PrimitiveTypes.Uint64,
	}
)

// Order is how keys are drawn.
type Order string

// The orders of keys.
const (
	Uniform Order = "uniform"
	Skewed  Order = "skewed" // value i is drawn in proportion to about 1/(i+1)
	Sorted  Order = "sorted" // spread evenly and ascending
)

// Spec describes a dictionary array. A field left zero takes the default given
// beside it.
type Spec struct {
	ValueType  arrow.DataType // String
	KeyType    arrow.DataType // Int32; a narrow type refers only to the values it can name
	Rows       int
	Values     int
	NullKeys   float64 // the chance that a key is null; its slot then holds random bits
	NullValues float64 // the chance that a value is null; its bytes stay in the buffer
	Order      Order   // Uniform
	Text       Text    // Mixed
}

// Generate returns one array. It panics if the spec is impossible.
func (s Spec) Generate(r *rand.Rand) *array.Dictionary { return s.Batches(r, 1)[0] }

// Batches returns count arrays, each with its own keys, that share one
// dictionary. It panics if the spec is impossible.
func (s Spec) Batches(r *rand.Rand, count int) []*array.Dictionary {
	if s.ValueType == nil {
		s.ValueType = arrow.BinaryTypes.String
	}
	if s.KeyType == nil {
		s.KeyType = arrow.PrimitiveTypes.Int32
	}
	if s.Values == 0 {
		s.NullKeys = 1 // no other key is in range
	}
	values := s.values(r)
	dictType := &arrow.DictionaryType{IndexType: s.KeyType, ValueType: s.ValueType}
	batches := make([]*array.Dictionary, count)
	for i := range batches {
		validity, nulls := randomValidity(r, s.Rows, s.NullKeys)
		buffers := []*memory.Buffer{validity, s.keys(r, validity)}
		batches[i] = array.NewDictionaryData(array.NewDataWithDictionary(dictType, s.Rows, buffers, nulls, 0, values))
	}
	return batches
}

func (s Spec) values(r *rand.Rand) *array.Data {
	width := 4
	if arrow.IsLargeBinaryLike(s.ValueType.ID()) {
		width = 8
	}
	offsets := newIntegers(s.Values+1, width)
	text := s.Text.generate(r, s.Values, offsets)
	if width == 4 && len(text) > math.MaxInt32 {
		panic(fmt.Sprintf("dicttest: %d bytes of values do not fit %v", len(text), s.ValueType))
	}
	validity, nulls := randomValidity(r, s.Values, s.NullValues)
	buffers := []*memory.Buffer{validity, memory.NewBufferBytes(offsets.bytes), memory.NewBufferBytes(text)}
	return array.NewData(s.ValueType, s.Values, buffers, nil, nulls, 0)
}

func (s Spec) keys(r *rand.Rand, validity *memory.Buffer) *memory.Buffer {
	bits := s.KeyType.(arrow.FixedWidthDataType).BitWidth()
	keys := newIntegers(s.Rows, bits/8)
	if arrow.IsSignedInteger(s.KeyType.ID()) {
		bits--
	}
	draw := s.Order.drawer(r, s.Rows, min(uint64(s.Values), 1<<min(bits, 63)))
	for row := range s.Rows {
		if validity != nil && bitutil.BitIsNotSet(validity.Bytes(), row) {
			keys.set(row, r.Uint64())
		} else {
			keys.set(row, draw(row))
		}
	}
	return memory.NewBufferBytes(keys.bytes)
}

// drawer returns a function that gives a row its key, below limit.
func (o Order) drawer(r *rand.Rand, rows int, limit uint64) func(row int) uint64 {
	switch o {
	case Uniform, "":
		return func(int) uint64 { return r.Uint64N(limit) }
	case Skewed:
		logRange := math.Log(float64(limit + 1))
		return func(int) uint64 { return min(uint64(math.Exp(r.Float64()*logRange)), limit) - 1 }
	case Sorted:
		// Each row draws from its own share of the range, so nothing needs sorting.
		return func(row int) uint64 { return (uint64(row)*limit + r.Uint64N(limit)) / uint64(rows) }
	}
	panic(fmt.Sprintf("dicttest: unknown key order %q", o))
}

// randomValidity returns a bitmap and its null count, or nil if share is zero.
func randomValidity(r *rand.Rand, length int, share float64) (validity *memory.Buffer, nulls int) {
	if share == 0 {
		return nil, 0
	}
	bits := make([]byte, bitutil.BytesForBits(int64(length)))
	for i := range length {
		if r.Float64() < share {
			nulls++
		} else {
			bitutil.SetBit(bits, i)
		}
	}
	return memory.NewBufferBytes(bits), nulls
}

// integers is a buffer of keys or offsets being written.
type integers struct {
	bytes []byte
	width int
}

func newIntegers(count, width int) integers {
	return integers{bytes: memory.NewGoAllocator().Allocate(count * width), width: width}
}

func (n integers) set(i int, value uint64) {
	switch at := n.bytes[i*n.width:]; n.width {
	case 1:
		at[0] = byte(value)
	case 2:
		binary.NativeEndian.PutUint16(at, uint16(value))
	case 4:
		binary.NativeEndian.PutUint32(at, uint32(value))
	default:
		binary.NativeEndian.PutUint64(at, value)
	}
}
