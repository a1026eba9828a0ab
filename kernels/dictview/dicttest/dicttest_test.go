package dicttest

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
)

func generate(s Spec) *array.Dictionary { return s.Generate(rand.New(rand.NewPCG(1, 0))) }

func fromJSON(t *testing.T, dtype arrow.DataType, text string) arrow.Array {
	t.Helper()
	a, _, err := array.FromJSON(memory.DefaultAllocator, dtype, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestMixedValuesFollowTheirFormat(t *testing.T) {
	values := generate(Spec{Values: 1200}).Dictionary()
	for i := range values.Len() {
		if want := fmt.Sprintf([]string{"val %d", "dictionary value %07d"}[i%2], i); values.ValueStr(i) != want {
			t.Fatalf("value %d is %q, want %q", i, values.ValueStr(i), want)
		}
	}
}

func TestKeysFollowTheirOrder(t *testing.T) {
	keysIn := func(order Order) []int32 {
		return generate(Spec{Rows: 1000, Values: 1000, Order: order}).Indices().(*array.Int32).Int32Values()
	}
	if !slices.IsSorted(keysIn(Sorted)) || slices.IsSorted(keysIn(Uniform)) {
		t.Error("want ascending keys from Sorted, and not from Uniform")
	}
	for order, want := range map[Order][2]int32{Uniform: {450, 550}, Sorted: {450, 550}, Skewed: {15, 60}} {
		keys := slices.Sorted(slices.Values(keysIn(order)))
		if median := keys[500]; median < want[0] || median > want[1] || keys[0] < 0 || keys[999] > 999 {
			t.Errorf("%s keys run from %d to %d with median %d; want the median in %v", order, keys[0], keys[999], median, want)
		}
	}
}

func TestReferenceKeepsNullsAndNamesTheBadRow(t *testing.T) {
	cast := func(keys string) (arrow.Array, error) {
		dictType := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}
		dict := array.NewDictionaryArray(dictType, fromJSON(t, dictType.IndexType, keys), fromJSON(t, dictType.ValueType, `["aa", null]`))
		return Reference(memory.DefaultAllocator, dict, arrow.BinaryTypes.StringView, false)
	}
	if got, err := cast("[0, 1, null]"); err != nil || fmt.Sprint(got) != `["aa" (null) (null)]` {
		t.Errorf("got %v, %v; want aa and two nulls", got, err)
	}
	_, err := cast("[0, -1, 2]")
	if bad, ok := errors.AsType[*RowError](err); !ok || bad.Row != 1 || !errors.Is(err, arrow.ErrInvalid) {
		t.Errorf("got error %v; want an ErrInvalid at row 1", err)
	}
}

func TestDiffNamesTheFirstDifference(t *testing.T) {
	stringView := arrow.BinaryTypes.StringView
	a := fromJSON(t, stringView, `["a", null]`)
	for other, want := range map[string]string{
		`["a", null]`: "",
		`["b", "c"]`:  `row 0: "a" != "b"`,
		`["a", ""]`:   `row 1: null != ""`,
		`["a"]`:       "length: 2 != 1",
	} {
		if got := Diff(a, fromJSON(t, stringView, other)); got != want {
			t.Errorf("against %s: got %q, want %q", other, got, want)
		}
	}
	if got := Diff(a, fromJSON(t, arrow.BinaryTypes.BinaryView, "[]")); !strings.HasPrefix(got, "type:") {
		t.Errorf("against another type: got %q", got)
	}
}
