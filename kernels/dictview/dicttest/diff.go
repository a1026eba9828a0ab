package dicttest

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
)

// Diff returns "" if two view arrays have the same type, nulls and values,
// however their buffers are laid out. Otherwise it describes the first
// difference, giving a's side first.
func Diff(a, b arrow.Array) string {
	if !arrow.TypeEqual(a.DataType(), b.DataType()) {
		return fmt.Sprintf("type: %v != %v", a.DataType(), b.DataType())
	}
	valueOfA, valueOfB := valuesOf(a), valuesOf(b)
	for row := range min(a.Len(), b.Len()) {
		null := a.IsNull(row)
		if null != b.IsNull(row) || !null && valueOfA(row) != valueOfB(row) {
			return fmt.Sprintf("row %d: %s != %s", row, describe(a, row), describe(b, row))
		}
	}
	if a.Len() != b.Len() {
		return fmt.Sprintf("length: %d != %d", a.Len(), b.Len())
	}
	return ""
}

func describe(a arrow.Array, row int) string {
	if a.IsNull(row) {
		return "null"
	}
	const longest = 200
	value := valuesOf(a)(row)
	if len(value) > longest {
		return fmt.Sprintf("%q... (%d bytes)", value[:longest], len(value))
	}
	return fmt.Sprintf("%q", value)
}

// valuesOf returns a reader for any string or binary array. It does not copy.
func valuesOf(a arrow.Array) func(i int) string {
	if binary, ok := a.(interface{ ValueString(int) string }); ok {
		return binary.ValueString
	}
	return a.(arrow.TypedArray[string]).Value
}
