package baseline

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
)

func TestOldParserRejectsALongFraction(t *testing.T) {
	s := "0." + strings.Repeat("1", 80)
	if right, err := decimaltest.Exact(s, 38, 4); err != nil || right.Int64() != 1111 {
		t.Fatalf("the oracle gives %v, %v", right, err)
	}
	if got, err := Parse128(s, 38, 4); err == nil {
		t.Errorf("got %v: the defect is gone", got.BigInt())
	}
}

func TestOldParserWrapsAround(t *testing.T) {
	s := new(big.Int).Lsh(big.NewInt(1), 254).String() + ".123"
	if right, err := decimaltest.Exact(s, 38, 2); !errors.Is(err, decimaltest.ErrRange) {
		t.Fatalf("the oracle gives %v, %v", right, err)
	}
	if got, err := Parse128(s, 38, 2); err != nil || got.BigInt().String() != "12" {
		t.Errorf("got %v, %v: the defect is gone", got.BigInt(), err)
	}
}

func TestOldParserKnowsNoExponents(t *testing.T) {
	if got, err := Parse256("1e3", 76, 0); err == nil {
		t.Errorf("got %v, want an error", got.BigInt())
	}
}

func TestOldCastIsRightOnOrdinaryText(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	mem := memory.NewCheckedAllocator(memory.NewGoAllocator())
	defer mem.AssertSize(t, 0)
	for _, to := range []arrow.DecimalType{
		&arrow.Decimal128Type{Precision: 38, Scale: 3},
		&arrow.Decimal128Type{Precision: 10, Scale: 0},
		&arrow.Decimal256Type{Precision: 76, Scale: 3},
		&arrow.Decimal256Type{Precision: 76, Scale: 40},
	} {
		rows := []string{".5", "5.", "+007", "-0.0005", "--1", "1.-2", "1.2.3", "0." + strings.Repeat("49", 30),
			strings.Repeat("9", 69) + ".9995", strings.Repeat("9", 90)}
		for _, generate := range []decimaltest.Generator{
			decimaltest.Mixed, decimaltest.Padded, decimaltest.Invalid, decimaltest.Long(to.GetPrecision(), to.GetScale()),
		} {
			rows = append(rows, decimaltest.Rows(r, 1000, generate)...)
		}
		for _, dtype := range decimaltest.TextTypes() {
			text := decimaltest.Array(r, dtype, rows, 0.1)
			got, err := CastDecimal(mem, text, to)
			if err != nil {
				t.Fatal(err)
			}
			if diff := decimaltest.DiffExact(text.(array.StringLike), got); diff != "" {
				t.Errorf("%s: %s", dtype, diff)
			}
			got.Release()
		}
	}
}

func TestOldCastRejectsTypesItCannotHandle(t *testing.T) {
	text := decimaltest.Array(nil, arrow.BinaryTypes.String, []string{"1"}, 0)
	for _, to := range []arrow.DecimalType{
		&arrow.Decimal64Type{Precision: 9},
		&arrow.Decimal128Type{Precision: 39},
		&arrow.Decimal128Type{Precision: 38, Scale: -1},
	} {
		if _, err := CastDecimal(memory.DefaultAllocator, text, to); err == nil {
			t.Errorf("no error for %s", to)
		}
	}
}
