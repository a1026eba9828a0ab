package decimaltest

import (
	"fmt"
	"math/big"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// Diff returns "" if two decimal arrays have the same type, nulls and values.
// Otherwise it describes the first difference, giving values unscaled.
func Diff(a, b arrow.Array) string {
	switch {
	case !arrow.TypeEqual(a.DataType(), b.DataType()):
		return fmt.Sprintf("type: %s != %s", a.DataType(), b.DataType())
	case a.Len() != b.Len():
		return fmt.Sprintf("length: %d != %d", a.Len(), b.Len())
	case array.Equal(a, b): // spares equal arrays the big integers
		return ""
	}
	for i := range a.Len() {
		if x, y := Value(a, i), Value(b, i); !same(x, y) {
			return fmt.Sprintf("row %d: %s != %s", i, show(x), show(y))
		}
	}
	return fmt.Sprintf("null count: %d != %d", a.NullN(), b.NullN())
}

// DiffExact returns "" if got is the cast of text according to [Exact], with
// nulls for the bad rows. Otherwise it describes the first difference.
func DiffExact(text array.StringLike, got arrow.Array) string {
	if got.Len() != text.Len() {
		return fmt.Sprintf("length: got %d, want %d", got.Len(), text.Len())
	}
	to := got.DataType().(arrow.DecimalType)
	for i := range text.Len() {
		var want *big.Int
		if text.IsValid(i) {
			want, _ = Exact(text.Value(i), to.GetPrecision(), to.GetScale()) // nil stands for null
		}
		if value := Value(got, i); !same(value, want) {
			return fmt.Sprintf("row %d, %q as %s: got %s, want %s", i, text.Value(i), to, show(value), show(want))
		}
	}
	return ""
}

// Value returns the unscaled value in row i of a decimal array, or nil if the
// row is null.
func Value(a arrow.Array, i int) *big.Int {
	if a.IsNull(i) {
		return nil
	}
	switch a := a.(type) {
	case *array.Decimal32:
		return big.NewInt(int64(a.Value(i)))
	case *array.Decimal64:
		return big.NewInt(int64(a.Value(i)))
	case *array.Decimal128:
		return a.Value(i).BigInt()
	case *array.Decimal256:
		return a.Value(i).BigInt()
	default:
		panic(fmt.Sprintf("decimaltest: %s is not a decimal type", a.DataType()))
	}
}

func same(x, y *big.Int) bool {
	if x == nil || y == nil {
		return x == y
	}
	return x.Cmp(y) == 0
}

func show(value *big.Int) string {
	if value == nil {
		return "null"
	}
	return value.String()
}
