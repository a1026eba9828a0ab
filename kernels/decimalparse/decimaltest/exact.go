// Package decimaltest is what it takes to check and time a string -> decimal
// cast: an exact oracle, seeded text, and a way to build and compare arrays.
//
// It shares no code with the kernel, and works differently: the oracle makes one
// big integer of all the digits and divides, where the kernel drops digits
// unread. It does not import testing, so any program can use it.
package decimaltest

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// The ways in which [Exact] fails.
var (
	ErrType   = errors.New("no decimal type has this precision and scale")
	ErrSyntax = errors.New("not a decimal number")
	ErrRange  = errors.New("too many digits for the precision")
)

// maxPrecision is that of the widest decimal type.
const maxPrecision = 76

// Exact returns s times 10^scale, rounded half away from zero. It fails unless
// the magnitude of the result is below 10^precision.
func Exact(s string, precision, scale int32) (*big.Int, error) {
	if precision < 1 || precision > maxPrecision || scale > precision {
		return nil, ErrType
	}
	negative, digits, exponent, ok := split(s)
	if !ok {
		return nil, ErrSyntax
	}
	value, _ := new(big.Int).SetString(digits, 10) // split has checked them
	// Beyond these bounds the outcome no longer changes: anything but zero is
	// too large, or everything is far below one half.
	shift := int(min(max(exponent+int64(scale), -int64(len(digits))-2), maxPrecision+2))
	if shift >= 0 {
		value.Mul(value, powerOfTen(shift))
	} else {
		divisor := powerOfTen(-shift)
		var rest big.Int
		value.QuoRem(value, divisor, &rest)
		if rest.Lsh(&rest, 1).Cmp(divisor) >= 0 {
			value.Add(value, powerOfTen(0))
		}
	}
	if value.Cmp(powerOfTen(int(precision))) >= 0 {
		return nil, ErrRange
	}
	if negative {
		value.Neg(value)
	}
	return value, nil
}

// split takes s apart into a sign, digits and a power of ten.
func split(s string) (negative bool, digits string, exponent int64, ok bool) {
	s = strings.TrimFunc(s, func(c rune) bool { return unicode.Is(unicode.White_Space, c) })
	if e := strings.IndexAny(s, "eE"); e >= 0 {
		down, magnitude := cutSign(s[e+1:])
		if !isDigits(magnitude) {
			return false, "", 0, false
		}
		// The only error left is that of range, which comes with the largest
		// value. No text is long enough to make up for even that.
		size, _ := strconv.ParseUint(magnitude, 10, 60)
		if exponent = int64(size); down {
			exponent = -exponent
		}
		s = s[:e]
	}
	negative, s = cutSign(s)
	whole, fraction, _ := strings.Cut(s, ".")
	digits = whole + fraction
	return negative, digits, exponent - int64(len(fraction)), isDigits(digits)
}

func cutSign(s string) (negative bool, rest string) {
	if rest, negative = strings.CutPrefix(s, "-"); negative {
		return true, rest
	}
	return false, strings.TrimPrefix(s, "+")
}

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(c rune) bool { return c < '0' || c > '9' })
}

// powerOfTen returns 10^n, which the caller must not change.
func powerOfTen(n int) *big.Int {
	if small := smallPowers(); n < len(small) {
		return small[n]
	}
	return computePower(n)
}

var smallPowers = sync.OnceValue(func() []*big.Int {
	powers := make([]*big.Int, 256)
	for n := range powers {
		powers[n] = computePower(n)
	}
	return powers
})

func computePower(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}
