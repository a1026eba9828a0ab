package baseline

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/dictview"
)

// UncheckedDirect is the direct cast as it was before it had a gate, a check for
// null values or a check on the keys' bounds: String to StringView, with Int32
// keys. A null key gives a null row, but a null value gives whatever bytes lie
// under it, and a key out of range is a stray read.
//
// It runs the kernel's own loops. A second set would differ from them in more
// than the checks, and that difference would drown the one being measured.
func UncheckedDirect(mem memory.Allocator, dict *array.Dictionary, to arrow.DataType) (arrow.Array, error) {
	from := dict.DataType().(*arrow.DictionaryType)
	if from.IndexType.ID() != arrow.INT32 || from.ValueType.ID() != arrow.STRING || to.ID() != arrow.STRING_VIEW {
		return nil, fmt.Errorf("%w: the unchecked cast takes int32 keys and string values to string_view, not %v to %v",
			arrow.ErrNotImplemented, from, to)
	}
	return dictview.UnsafeDirect(mem, dict, to)
}
