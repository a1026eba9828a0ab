package dictview

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/dictview/dicttest"
	"github.com/abbench/abbench/kernels/internal/memtest"
)

var (
	stringView = arrow.BinaryTypes.StringView
	binaryView = arrow.BinaryTypes.BinaryView
	int32Keys  = arrow.PrimitiveTypes.Int32
)

// null marks a null among the values given to newValues.
const null = "<null>"

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func newValues(valueType arrow.DataType, values ...string) arrow.Array {
	builder := array.NewBinaryBuilder(memory.DefaultAllocator, valueType.(arrow.BinaryDataType))
	for _, value := range values {
		if value == null {
			builder.AppendNull()
		} else {
			builder.AppendString(value)
		}
	}
	built := builder.NewArray()
	return array.MakeFromData(array.NewData(valueType, len(values), built.Data().Buffers(), nil, built.NullN(), 0))
}

// newDict makes keys from a JSON list. It checks nothing.
func newDict(t testing.TB, keyType arrow.DataType, keys string, values arrow.Array) *array.Dictionary {
	t.Helper()
	indices, _, err := array.FromJSON(memory.DefaultAllocator, keyType, strings.NewReader(keys))
	if err != nil {
		t.Fatal(err)
	}
	return join(indices, values)
}

func join(keys, values arrow.Array) *array.Dictionary {
	return array.NewDictionaryArray(&arrow.DictionaryType{IndexType: keys.DataType(), ValueType: values.DataType()}, keys, values)
}

// countingKeys returns rows Int32 keys that cycle through the values.
func countingKeys(rows, values int) arrow.Array {
	builder := array.NewInt32Builder(memory.DefaultAllocator)
	for row := range rows {
		builder.Append(int32(row % values))
	}
	return builder.NewArray()
}

// outcome is everything observable about a cast, down to the bytes under nulls.
type outcome struct {
	validity, views, err string
}

// everyWay casts dict by both paths and the default gate, with and without
// assembly. It requires one outcome of them all, and no leak. If that is an
// array, it is validated and passed to inspect.
func everyWay(t testing.TB, mem memtest.Garbage, dict *array.Dictionary, to arrow.DataType, nullOnError bool, inspect func(arrow.Array)) (err error) {
	t.Helper()
	defer mem.AssertSize(t, 0)
	var outcomes []outcome
	forEachForm(func(string) {
		for _, path := range []Path{Unpack, Direct, Auto} {
			var got arrow.Array
			if got, err = Cast(mem, dict, to, Options{NullOnError: nullOnError, Gate: Gate{Force: path}}); err != nil {
				outcomes = append(outcomes, outcome{err: err.Error()})
				continue
			}
			if len(outcomes) == 0 {
				if err := array.ValidateFull(got); err != nil {
					t.Fatalf("%v to %v: %v", dict.DataType(), to, err)
				}
				inspect(got)
			}
			outcomes = append(outcomes, outcome{validity: string(got.NullBitmapBytes()), views: string(got.Data().Buffers()[1].Bytes())})
			got.Release()
		}
	})
	if i := slices.IndexFunc(outcomes, func(o outcome) bool { return o != outcomes[0] }); i >= 0 {
		t.Fatalf("%v to %v: way %d differs from the first:\n%.300q\n%.300q", dict.DataType(), to, i, outcomes[i], outcomes[0])
	}
	return err
}

// checkWith requires every way of casting dict to agree with the reference:
// the same rows, or an error at the same row, which it returns.
func checkWith(t testing.TB, mem memtest.Garbage, dict *array.Dictionary, to arrow.DataType, nullOnError bool) error {
	t.Helper()
	want, wantErr := dicttest.Reference(memory.DefaultAllocator, dict, to, nullOnError)
	err := everyWay(t, mem, dict, to, nullOnError, func(got arrow.Array) {
		if wantErr != nil {
			t.Fatalf("%v to %v succeeded; want %v", dict.DataType(), to, wantErr)
		}
		if diff := dicttest.Diff(got, want); diff != "" {
			t.Fatalf("%v to %v, %d rows: %s", dict.DataType(), to, dict.Len(), diff)
		}
	})
	if err != nil {
		bad, ok := errors.AsType[*dicttest.RowError](wantErr)
		if !ok {
			t.Fatalf("%v to %v: %v", dict.DataType(), to, err)
		}
		requireInvalid(t, err, fmt.Sprintf("row %d to %v", bad.Row, to))
	}
	return err
}

func check(t testing.TB, dict *array.Dictionary, to arrow.DataType, nullOnError bool) error {
	t.Helper()
	return checkWith(t, memtest.NewGarbage(), dict, to, nullOnError)
}

// requireRows requires the cast to succeed, and to agree with the reference.
func requireRows(t testing.TB, dict *array.Dictionary, to arrow.DataType, nullOnError bool) {
	t.Helper()
	if err := check(t, dict, to, nullOnError); err != nil {
		t.Fatal(err)
	}
}

func requireInvalid(t testing.TB, err error, mention string) {
	t.Helper()
	if !errors.Is(err, arrow.ErrInvalid) || !strings.Contains(err.Error(), mention) {
		t.Fatalf("got error %v; want an ErrInvalid that mentions %q", err, mention)
	}
}
