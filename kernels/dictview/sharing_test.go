package dictview

import (
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/dictview/dicttest"
	"github.com/abbench/abbench/kernels/internal/memtest"
	"github.com/abbench/abbench/kernels/recycle"
)

func TestResultSharesAndOutlivesTheDictionary(t *testing.T) {
	const value = "a value that is not inline"
	for _, path := range []Path{Unpack, Direct} {
		mem := memtest.NewGarbage()
		builder := array.NewDictionaryBuilder(mem, &arrow.DictionaryType{IndexType: int32Keys, ValueType: arrow.BinaryTypes.String})
		if err := builder.AppendValueFromString(value); err != nil {
			t.Fatal(err)
		}
		dict := builder.NewDictionaryArray()
		builder.Release()
		text := dict.Data().Dictionary().Buffers()[2]
		got, err := Cast(mem, dict, stringView, Options{Gate: Gate{Force: path}})
		if err != nil {
			t.Fatal(err)
		}
		dict.Release()
		if got.Data().Buffers()[2] != text || got.ValueStr(0) != value {
			t.Errorf("%v: got %v; want %q in the dictionary's own buffer", path, got, value)
		}
		got.Release()
		mem.AssertSize(t, 0)
	}
}

// Slices have unknown null counts, which their accessors would fill in.
func TestConcurrentCastsOfOneArray(t *testing.T) {
	fresh := func() *array.Dictionary {
		whole := dicttest.Spec{ValueType: arrow.BinaryTypes.Binary, Rows: 1500, Values: 600, NullKeys: 0.1, NullValues: 0.1}.Generate(seeded(1))
		values := array.NewSliceData(whole.Data().Dictionary(), 0, 600).(*array.Data)
		return array.NewDictionaryData(array.NewDataWithDictionary(whole.DataType(), 1490, whole.Data().Buffers(), array.UnknownNullCount, 3, values))
	}
	want, err := dicttest.Reference(memory.DefaultAllocator, fresh(), stringView, false)
	if err != nil {
		t.Fatal(err)
	}
	dict, mem := fresh(), recycle.New()
	var casts sync.WaitGroup
	for i := range 8 {
		casts.Go(func() {
			for range 20 {
				got, err := Cast(mem, dict, stringView, Options{Gate: Gate{Force: Path(i % 3)}})
				if err != nil {
					t.Error(err)
					return
				}
				if diff := dicttest.Diff(got, want); diff != "" {
					t.Error(diff)
				}
				got.Release()
			}
		})
	}
	casts.Wait()
	if dict.Data().NullN() != array.UnknownNullCount || dict.Data().Dictionary().NullN() != array.UnknownNullCount {
		t.Error("the cast wrote a null count to its input")
	}
}
