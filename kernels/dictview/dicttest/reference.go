package dicttest

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// RowError is how [Reference] fails. It is an [arrow.ErrInvalid].
type RowError struct {
	Row    int
	Reason string
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %s", e.Row, e.Reason) }

func (e *RowError) Unwrap() error { return arrow.ErrInvalid }

// Reference casts dict to a view type in the plainest way: it copies each row
// into a builder. It is slow, and unlike the kernel it writes to dict lazily.
func Reference(mem memory.Allocator, dict *array.Dictionary, to arrow.DataType, nullOnError bool) (arrow.Array, error) {
	builder := array.NewBinaryViewBuilder(mem)
	defer builder.Release()
	keys, values := dict.Indices(), dict.Dictionary()
	valueAt := valuesOf(values)
	checkUTF8 := to.ID() == arrow.STRING_VIEW && !values.DataType().(arrow.BinaryDataType).IsUtf8()
	for row := range dict.Len() {
		if keys.IsNull(row) {
			builder.AppendNull()
			continue
		}
		// Going through text keeps the sign and size of a key of any type.
		key, err := strconv.Atoi(keys.ValueStr(row))
		if err != nil || key < 0 || key >= values.Len() {
			return nil, &RowError{row, "key " + keys.ValueStr(row) + " is out of range"}
		}
		switch value := valueAt(key); {
		case values.IsNull(key):
			builder.AppendNull()
		case !checkUTF8 || utf8.ValidString(value):
			builder.AppendString(value)
		case nullOnError:
			builder.AppendNull()
		default:
			return nil, &RowError{row, fmt.Sprintf("%q is not valid UTF-8", value)}
		}
	}
	built := builder.NewArray()
	defer built.Release()
	data := array.NewData(to, built.Len(), built.Data().Buffers(), nil, built.NullN(), 0)
	defer data.Release()
	return array.MakeFromData(data), nil
}
