package decimaltest

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
)

// RandomType returns a valid decimal type of any width. It favours the largest
// precisions and small scales, and reaches every other, absurd ones included.
func RandomType(r *rand.Rand) arrow.DecimalType {
	width := r.IntN(4)
	widest := [...]int{9, 18, 38, 76}[width]
	precision := pick(r, widest, between(r, 1, widest))
	scale := pick(r, between(r, 0, precision), between(r, 0, min(precision, 6)))
	switch r.IntN(32) {
	case 0, 1, 2, 3:
		scale = -between(r, 1, 6)
	case 4:
		scale = -between(r, 1, 100)
	case 5:
		scale = pick(r, precision, math.MinInt32)
	}
	p, s := int32(precision), int32(scale)
	return [...]arrow.DecimalType{
		&arrow.Decimal32Type{Precision: p, Scale: s},
		&arrow.Decimal64Type{Precision: p, Scale: s},
		&arrow.Decimal128Type{Precision: p, Scale: s},
		&arrow.Decimal256Type{Precision: p, Scale: s},
	}[width]
}

// Hostile returns a generator of text meant to trip a parser at this precision
// and scale: ties, carries into the limit, values at which a fixed-width integer
// wraps, every way to spell a number, every length up to about 100 bytes, and
// near misses of the syntax. More than half of its rows are valid.
func Hostile(precision, scale int32) Generator {
	return func(r *rand.Rand) string {
		if r.IntN(16) == 0 {
			return soup(r)
		}
		dropped := droppedDigits(r)
		s := spell(r, keptDigits(r, int(precision))+dropped, -int64(scale)-int64(len(dropped)))
		if r.IntN(6) == 0 {
			s = space(r) + s + space(r)
		}
		if r.IntN(6) == 0 {
			s = damage(r, s)
		}
		return s
	}
}

// keptDigits returns the digits of an unscaled value, which may be too large.
func keptDigits(r *rand.Rand, precision int) string {
	n := pick(r, between(r, 0, min(precision, 12)), between(r, 0, precision), between(r, precision-1, precision+1))
	switch r.IntN(12) {
	case 0, 1:
		return strings.Repeat("9", n)
	case 2:
		return "1" + strings.Repeat("0", max(n-1, 0))
	case 3, 4: // ends in zeros, so that it can be spelled with fewer digits
		zeros := between(r, 0, n)
		return randomDigits(r, n-zeros) + strings.Repeat("0", zeros)
	case 5:
		wrap := new(big.Int).Lsh(big.NewInt(1), pick[uint](r, 31, 32, 63, 64, 127, 128, 192, 255, 256))
		return wrap.Add(wrap, big.NewInt(int64(between(r, -2, 2)))).String()
	default:
		return randomDigits(r, n)
	}
}

// droppedDigits returns digits for rounding to remove.
func droppedDigits(r *rand.Rand) string {
	n := pick(r, 0, between(r, 0, 4), between(r, 0, 40))
	switch r.IntN(6) {
	case 0:
		return "5" + strings.Repeat("0", n)
	case 1:
		return "4" + strings.Repeat("9", n)
	case 2:
		return randomDigits(r, n+1)
	default:
		return ""
	}
}

// spell writes digits times 10^power in one of the many ways there are.
func spell(r *rand.Rand, digits string, power int64) string {
	if r.IntN(2) == 0 {
		trimmed := strings.TrimRight(digits, "0")
		digits, power = trimmed, power+int64(len(digits)-len(trimmed))
	}
	var exponent int64
	if power < -120 || power > 120 || r.IntN(4) == 0 {
		exponent = power + int64(pick(r, between(r, 0, len(digits)), between(r, -12, 12), between(r, -110, 110)))
	}
	point := len(digits) + int(power-exponent)
	digits = strings.Repeat("0", max(-point, 0)) + digits + strings.Repeat("0", max(point-len(digits), 0))
	whole, fraction := digits[:max(point, 0)], digits[max(point, 0):]

	s := pick(r, "", "", "-", "-", "+") + leadingZeros(r) + whole
	if fraction != "" || r.IntN(8) == 0 {
		s += "." + fraction
	}
	if exponent != 0 || r.IntN(16) == 0 {
		s += spellExponent(r, exponent)
	}
	return s
}

func spellExponent(r *rand.Rand, exponent int64) string {
	sign := pick(r, "", "+")
	if exponent < 0 {
		sign, exponent = "-", -exponent
	}
	size := strconv.FormatInt(exponent, 10)
	if r.IntN(12) == 0 { // near where an integer would wrap, or anywhere
		size = pick(r, "127", "256", "65536", "2147483648", "4294967296", "9223372036854775808",
			"18446744073709551617", randomDigits(r, between(r, 1, 3)), randomDigits(r, between(r, 1, 30)))
	}
	return pick(r, "e", "E") + sign + leadingZeros(r) + size
}

func leadingZeros(r *rand.Rand) string {
	return strings.Repeat("0", pick(r, 0, 0, 0, 0, 0, 1, 1, between(r, 0, 40)))
}

// space returns white space, mostly ASCII, or nothing.
func space(r *rand.Rand) string {
	one := pick(r, " ", " ", " ", " ", "\t", "\n", "\v", "\f", "\r", "\u0085", "\u00a0", "\u2003", "\u2028", "\u3000")
	return strings.Repeat(one, pick(r, 0, 1, 1, 2, between(r, 0, 20)))
}

// damage inserts, replaces or deletes one character. The result is often still
// a number.
func damage(r *rand.Rand, s string) string {
	at := pick(r, 0, len(s), r.IntN(len(s)+1), r.IntN(len(s)+1))
	return s[:at] + pick(r, token(r), token(r), "") + s[min(at+r.IntN(2), len(s)):]
}

// soup strings a few tokens together with no regard for the syntax.
func soup(r *rand.Rand) string {
	return strings.Join(Rows(r, r.IntN(7), token), "")
}

// token returns a piece of the syntax, something that resembles one, or any byte.
func token(r *rand.Rand) string {
	switch r.IntN(8) {
	case 0:
		return string([]byte{byte(r.Uint32())})
	case 1:
		return pick(r, "/", ":", ",", "_", "d", "f", "\x00", "\x08", "\x0e", "\x1c", "\x85", "\xa0", "\xae", "\xb5",
			"\u200b", "\ufeff", "\u2212", "\u0663", "\uff11", "NaN", "Inf", "0x")
	default:
		return pick(r, "0", "1", "5", "9", ".", ".", "-", "+", "e", "E", " ")
	}
}

func randomDigits(r *rand.Rand, n int) string {
	return string(appendDigits(r, make([]byte, 0, 96), n))
}
