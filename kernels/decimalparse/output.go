package decimalparse

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"

	"github.com/abbench/abbench/kernels/internal/alloc"
)

// output is the array that a cast is writing, a block at a time and in order.
type output struct {
	alloc.Output
	rows, nulls int
}

// store writes the low bytes of n to slot, whose length is the decimal's width.
func store(slot []byte, n *uint256) {
	switch p := unsafe.Pointer(&slot[0]); len(slot) {
	case arrow.Decimal32SizeBytes:
		*(*decimal.Decimal32)(p) = n.decimal32()
	case arrow.Decimal64SizeBytes:
		*(*decimal.Decimal64)(p) = n.decimal64()
	case arrow.Decimal128SizeBytes:
		*(*decimal128.Num)(p) = n.decimal128()
	default:
		*(*decimal256.Num)(p) = n.decimal256()
	}
}

// setValidity records which of all the rows in a block are valid. The bitmap is
// made at the first null, so a result without any never pays for one.
func (out *output) setValidity(first int, all, valid rowSet) {
	const blockBytes = blockRows / 8
	if out.Validity == nil {
		if valid == all {
			return
		}
		out.Validity = alloc.Bytes(out.Mem, (out.rows+blockRows-1)/blockRows*blockBytes)
		for i := 0; i < first/8; i += blockBytes {
			binary.LittleEndian.PutUint64(out.Validity[i:], uint64(fullBlock))
		}
	}
	binary.LittleEndian.PutUint64(out.Validity[first/8:], uint64(valid))
	out.nulls += bits.OnesCount64(uint64(all &^ valid))
}

func (out *output) finish(dtype arrow.DecimalType) arrow.Array {
	data := out.Finish(dtype, out.rows, out.nulls)
	defer data.Release()
	return array.MakeFromData(data)
}
