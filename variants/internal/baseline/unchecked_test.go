package baseline

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/dictview/dicttest"
)

// uncheckedDiff says how the unchecked cast of dict differs from the reference.
func uncheckedDiff(t *testing.T, dict *array.Dictionary) string {
	t.Helper()
	mem := memory.NewCheckedAllocator(memory.NewGoAllocator())
	defer mem.AssertSize(t, 0)
	got, err := UncheckedDirect(mem, dict, arrow.BinaryTypes.StringView)
	if err != nil {
		t.Fatal(err)
	}
	defer got.Release()
	if err := array.ValidateFull(got); err != nil {
		t.Fatal(err)
	}
	want, err := dicttest.Reference(mem, dict, arrow.BinaryTypes.StringView, false)
	if err != nil {
		t.Fatal(err)
	}
	defer want.Release()
	return dicttest.Diff(got, want)
}

func generateDict(spec dicttest.Spec) *array.Dictionary {
	return spec.Generate(rand.New(rand.NewPCG(1, 0)))
}

func TestUncheckedDirectIsRightOnCleanInput(t *testing.T) {
	for _, spec := range []dicttest.Spec{
		{}, {Rows: 3, Values: 1}, {Rows: 1000, Values: 5000}, {Rows: 1100, Values: 70, NullKeys: 0.3},
	} {
		dict := generateDict(spec)
		if diff := uncheckedDiff(t, dict); diff != "" {
			t.Errorf("%+v: %s", spec, diff)
		}
	}
}

func TestUncheckedDirectLosesNullValues(t *testing.T) {
	dict := generateDict(dicttest.Spec{Rows: 40, Values: 40, NullValues: 1})
	if diff := uncheckedDiff(t, dict); diff == "" {
		t.Error("null values gave null rows; the baseline should lack that check")
	}
}

func TestUncheckedDirectRefusesOtherTypes(t *testing.T) {
	for dict, to := range map[*array.Dictionary]arrow.DataType{
		generateDict(dicttest.Spec{KeyType: arrow.PrimitiveTypes.Int8}):  arrow.BinaryTypes.StringView,
		generateDict(dicttest.Spec{ValueType: arrow.BinaryTypes.Binary}): arrow.BinaryTypes.StringView,
		generateDict(dicttest.Spec{}):                                    arrow.BinaryTypes.BinaryView,
	} {
		if _, err := UncheckedDirect(memory.DefaultAllocator, dict, to); !errors.Is(err, arrow.ErrNotImplemented) {
			t.Errorf("%v to %v: got error %v, want ErrNotImplemented", dict.DataType(), to, err)
		}
	}
}
