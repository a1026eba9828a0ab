package decimalparse

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(7, 11)) }

// decimalType makes even the types that arrow.NewDecimalType refuses.
func decimalType(bits int, precision, scale int32) arrow.DecimalType {
	switch bits {
	case 32:
		return &arrow.Decimal32Type{Precision: precision, Scale: scale}
	case 64:
		return &arrow.Decimal64Type{Precision: precision, Scale: scale}
	case 128:
		return &arrow.Decimal128Type{Precision: precision, Scale: scale}
	default:
		return &arrow.Decimal256Type{Precision: precision, Scale: scale}
	}
}

// widestTypes returns each width at its largest precision.
func widestTypes(scale int32) []arrow.DecimalType {
	return []arrow.DecimalType{
		decimalType(32, 9, scale), decimalType(64, 18, scale), decimalType(128, 38, scale), decimalType(256, 76, scale),
	}
}

func hostileFor(to arrow.DecimalType) decimaltest.Generator {
	return decimaltest.Hostile(to.GetPrecision(), to.GetScale())
}

// parseAs calls the Parse function for the width of to.
func parseAs(s string, to arrow.DecimalType) (*big.Int, error) {
	switch precision, scale := to.GetPrecision(), to.GetScale(); to.BitWidth() {
	case 32:
		n, err := Parse32(s, precision, scale)
		return big.NewInt(int64(n)), err
	case 64:
		n, err := Parse64(s, precision, scale)
		return big.NewInt(int64(n)), err
	case 128:
		n, err := Parse128(s, precision, scale)
		return n.BigInt(), err
	default:
		n, err := Parse256(s, precision, scale)
		return n.BigInt(), err
	}
}

// checkParse compares the value, or the kind of error, with the oracle's.
func checkParse(t *testing.T, s string, to arrow.DecimalType) {
	got, err := parseAs(s, to)
	want, wantErr := decimaltest.Exact(s, to.GetPrecision(), to.GetScale())
	if wantErr != nil {
		want = new(big.Int)
	}
	if got.Cmp(want) != 0 ||
		errors.Is(err, arrow.ErrInvalid) != (wantErr != nil) ||
		errors.Is(err, ErrSyntax) != errors.Is(wantErr, decimaltest.ErrSyntax) ||
		errors.Is(err, ErrRange) != errors.Is(wantErr, decimaltest.ErrRange) {
		t.Helper()
		t.Fatalf("%.300q as %s: got %v, %v; want %v, %v", s, to, got, err, want, wantErr)
	}
}

// checkCast casts with NullOnError, and compares every row with the oracle's.
func checkCast(t *testing.T, mem memory.Allocator, text arrow.Array, to arrow.DecimalType) {
	t.Helper()
	got, err := Cast(mem, text, to, Options{NullOnError: true})
	if err != nil {
		t.Fatalf("%s to %s: %v", text.DataType(), to, err)
	}
	defer got.Release()
	if !arrow.TypeEqual(got.DataType(), to) {
		t.Fatalf("got type %s, want %s", got.DataType(), to)
	}
	if err := array.ValidateFull(got); err != nil {
		t.Fatalf("%s to %s: %v", text.DataType(), to, err)
	}
	if diff := decimaltest.DiffExact(text.(array.StringLike), got); diff != "" {
		t.Fatalf("from %s: %s", text.DataType(), diff)
	}
	nulls, values, width := 0, got.Data().Buffers()[1].Bytes(), to.BitWidth()/8
	for i := range got.Len() {
		if got.IsNull(i) {
			nulls++
			if slot := values[i*width:][:width]; new(big.Int).SetBytes(slot).Sign() != 0 {
				t.Fatalf("%s to %s: null row %d holds % x", text.DataType(), to, i, slot)
			}
		}
	}
	if got.NullN() != nulls {
		t.Fatalf("%s to %s: the null count is %d, want %d", text.DataType(), to, got.NullN(), nulls)
	}
}
