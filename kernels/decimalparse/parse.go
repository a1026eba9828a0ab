package decimalparse

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"
)

// Parse32 is [Parse128] for precisions up to 9.
func Parse32(s string, precision, scale int32) (decimal.Decimal32, error) {
	var n uint256
	to := target{precision, scale, arrow.Decimal32SizeBytes}
	if to.valid() && parseVector(&n, s, precision, scale) {
		return n.decimal32(), nil
	}
	err := parseOrExplain(&n, s, to)
	return n.decimal32(), err
}

// Parse64 is [Parse128] for precisions up to 18.
func Parse64(s string, precision, scale int32) (decimal.Decimal64, error) {
	var n uint256
	to := target{precision, scale, arrow.Decimal64SizeBytes}
	if to.valid() && parseVector(&n, s, precision, scale) {
		return n.decimal64(), nil
	}
	err := parseOrExplain(&n, s, to)
	return n.decimal64(), err
}

// Parse128 returns the number in s times 10^scale, rounded half away from zero.
// The precision is from 1 to 38, and the scale at most the precision.
//
// Every error is an [arrow.ErrInvalid], and one about s is also an [ErrSyntax]
// or an [ErrRange]. Only an error allocates.
func Parse128(s string, precision, scale int32) (decimal128.Num, error) {
	var n uint256
	to := target{precision, scale, arrow.Decimal128SizeBytes}
	if to.valid() && parseVector(&n, s, precision, scale) {
		return n.decimal128(), nil
	}
	err := parseOrExplain(&n, s, to)
	return n.decimal128(), err
}

// Parse256 is [Parse128] for precisions up to 76.
func Parse256(s string, precision, scale int32) (decimal256.Num, error) {
	var n uint256
	to := target{precision, scale, arrow.Decimal256SizeBytes}
	if to.valid() && parseVector(&n, s, precision, scale) {
		return n.decimal256(), nil
	}
	err := parseOrExplain(&n, s, to)
	return n.decimal256(), err
}

// parseOrExplain sets n with the portable parser, or leaves it alone on an error.
// Its callers try the vector parser themselves, since one more call on the way
// there would add a tenth to the time.
func parseOrExplain(n *uint256, s string, to target) error {
	if !to.valid() {
		return to.invalidError()
	}
	if problem := parsePortable(n, s, to); problem != none {
		return textError(s, to, problem)
	}
	return nil
}

// target is a decimal type, in a form that fits in registers.
type target struct {
	precision, scale int32
	width            int // in bytes
}

func targetOf(t arrow.DecimalType) target {
	return target{t.GetPrecision(), t.GetScale(), t.BitWidth() / 8}
}

const maxPrecision = decimal256.MaxPrecision

// maxPrecision returns 9, 18, 38 or 76.
func (t target) maxPrecision() int32 { return int32(t.width/4*9 + t.width/16*2) }

func (t target) valid() bool {
	return t.precision >= 1 && t.precision <= t.maxPrecision() && t.scale <= t.precision
}
