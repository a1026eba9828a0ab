package decimaltest

import (
	"math/rand/v2"
	"strconv"
)

// A Generator makes one row of text. The same seed gives the same rows.
type Generator func(r *rand.Rand) string

// Rows returns n rows from generate.
func Rows(r *rand.Rand, n int, generate Generator) []string {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = generate(r)
	}
	return rows
}

// Mixed makes everyday numbers: 30% negative, with 1-12 integer digits and 0-6
// fraction digits.
func Mixed(r *rand.Rand) string { return plain(r, between(r, 1, 12), between(r, 0, 6)) }

// Short makes numbers like [Mixed] with only 1-5 integer digits, so that they
// fit a Decimal32 at scale 3.
func Short(r *rand.Rand) string { return plain(r, between(r, 1, 5), between(r, 0, 6)) }

// Long returns a generator of numbers that nearly fill the precision and still
// fit. About half have digits to round away. The scale must not be negative.
func Long(precision, scale int32) Generator {
	room := int(precision - scale)
	return func(r *rand.Rand) string {
		// One digit is left free, for rounding to carry into.
		whole := between(r, max(room-4, 0), max(room-1, 0))
		fraction := between(r, max(int(scale)-2, 1), int(scale)+3)
		if room == 0 {
			fraction = min(fraction, int(scale))
		}
		return plain(r, whole, fraction)
	}
}

// Padded makes [Mixed] numbers with 1-4 spaces before them and 0-3 after.
func Padded(r *rand.Rand) string {
	const spaces = "    "
	return spaces[:between(r, 1, 4)] + Mixed(r) + spaces[:between(r, 0, 3)]
}

// Exponent makes numbers in scientific notation: one integer digit, 0-9
// fraction digits and an exponent from -6 to 11.
func Exponent(r *rand.Rand) string {
	return plain(r, 1, between(r, 0, 9)) + pick(r, "e", "E") + strconv.Itoa(between(r, -6, 11))
}

// Invalid makes text that is no number: the markers for a missing value that
// real files hold, and [Mixed] numbers with one character too many.
func Invalid(r *rand.Rand) string {
	if r.IntN(2) == 0 {
		return pick(r, "", "-", ".", "N/A", "NaN", "null", "inf", "#VALUE!")
	}
	s := Mixed(r)
	at := r.IntN(len(s) + 1)
	return s[:at] + pick(r, ",", "_", "$", "%", "x") + s[at:]
}

// Blend returns a generator that takes a share of its rows from rare and the
// rest from usual.
func Blend(usual, rare Generator, share float64) Generator {
	return func(r *rand.Rand) string {
		if r.Float64() < share {
			return rare(r)
		}
		return usual(r)
	}
}

// plain returns a number with these counts of digits and no leading zero,
// negative three times in ten.
func plain(r *rand.Rand, whole, fraction int) string {
	b := make([]byte, 0, 96)
	if r.IntN(10) < 3 {
		b = append(b, '-')
	}
	if whole > 1 {
		b = append(b, byte(between(r, '1', '9')))
		whole--
	}
	b = appendDigits(r, b, whole)
	if fraction > 0 {
		b = appendDigits(r, append(b, '.'), fraction)
	}
	return string(b)
}

func appendDigits(r *rand.Rand, b []byte, n int) []byte {
	const perDraw = 18
	for ; n > 0; n -= perDraw {
		draw := r.Uint64N(1e18)
		for range min(n, perDraw) {
			b = append(b, '0'+byte(draw%10))
			draw /= 10
		}
	}
	return b
}

// between returns a number from low to high, both included.
func between(r *rand.Rand, low, high int) int { return low + r.IntN(high-low+1) }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
