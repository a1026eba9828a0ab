package baseline

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// CastDecimal casts String, LargeString or StringView rows to Decimal128 or
// Decimal256 with the old parser. Rows that it rejects become null.
func CastDecimal(mem memory.Allocator, text arrow.Array, to arrow.DecimalType) (arrow.Array, error) {
	rows, ok := text.(array.StringLike)
	if !ok {
		return nil, fmt.Errorf("%w: the old parser cannot read %s", arrow.ErrType, text.DataType())
	}
	switch to := to.(type) {
	case *arrow.Decimal128Type:
		return parseRows(array.NewDecimal128Builder(mem, to), rows, to, decimal128.MaxPrecision, Parse128)
	case *arrow.Decimal256Type:
		return parseRows(array.NewDecimal256Builder(mem, to), rows, to, decimal256.MaxPrecision, Parse256)
	default:
		return nil, fmt.Errorf("%w: the old parser cannot write %s", arrow.ErrType, to)
	}
}

type wideDecimal interface {
	decimal128.Num | decimal256.Num
}

type decimalBuilder[T wideDecimal] interface {
	array.Builder
	UnsafeAppend(T)
}

// parseRows fills the builder and releases it.
func parseRows[T wideDecimal](out decimalBuilder[T], rows array.StringLike, to arrow.DecimalType, maxPrecision int32,
	parse func(s string, precision, scale int32) (T, error),
) (arrow.Array, error) {
	defer out.Release()
	precision, scale := to.GetPrecision(), to.GetScale()
	if err := checkDecimalType(precision, scale, maxPrecision); err != nil {
		return nil, err
	}
	out.Reserve(rows.Len())
	for i := range rows.Len() {
		if rows.IsValid(i) {
			if value, err := parse(rows.Value(i), precision, scale); err == nil {
				out.UnsafeAppend(value)
				continue
			}
		}
		out.UnsafeAppendBoolToBitmap(false)
	}
	return out.NewArray(), nil
}
