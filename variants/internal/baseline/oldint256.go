package baseline

import (
	"math/bits"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/decimal256"
)

// int256 is the old parser's fixed-width integer, lowest word first. arrow-go's
// own parses, divides and prints through math/big, which would be unfairly slow.
type int256 [4]uint64

// wordDigits is how many decimal digits always fit a uint64.
const wordDigits = 19

var powersOfTen = func() (powers [decimal256.MaxPrecision + 1]int256) {
	for n := range powers {
		powers[n] = decimal256.GetScaleMultiplier(n).Array()
	}
	return powers
}()

// parseInt256 reads unsigned digits. No digits at all mean zero.
func parseInt256(digits string) (int256, error) {
	var n int256
	for digits != "" {
		count := min(len(digits), wordDigits)
		var word uint64
		for _, c := range []byte(digits[:count]) {
			if c < '0' || c > '9' {
				return int256{}, errDecimalSyntax
			}
			word = word*10 + uint64(c-'0')
		}
		if carry := n.mulAdd(powersOfTen[count][0], word); carry != 0 || int64(n[3]) < 0 {
			return int256{}, errDecimalRange
		}
		digits = digits[count:]
	}
	return n, nil
}

// String returns the digits of n, taken as unsigned.
func (n int256) String() string {
	var words [5]uint64 // in base 10^wordDigits, lowest first
	count := 0
	for ; n[1]|n[2]|n[3] != 0; count++ {
		words[count] = n.divide(powersOfTen[wordDigits][0])
	}
	text := strconv.AppendUint(make([]byte, 0, 80), n[0], 10)
	for count--; count >= 0; count-- {
		const zeros = "0000000000000000000"
		digits := strconv.AppendUint(make([]byte, 0, wordDigits), words[count], 10)
		text = append(append(text, zeros[len(digits):]...), digits...)
	}
	return string(text)
}

// timesPowerOfTen wraps around on overflow.
func (n int256) timesPowerOfTen(power int) int256 {
	for ; power > 0; power -= wordDigits {
		n.mulAdd(powersOfTen[min(power, wordDigits)][0], 0)
	}
	return n
}

// roundedOff divides by 10^digits, rounding half up.
func (n int256) roundedOff(digits int) int256 {
	for ; digits > wordDigits; digits -= wordDigits {
		n.divide(powersOfTen[wordDigits][0])
	}
	divisor := powersOfTen[digits][0]
	if n.divide(divisor) >= divisor/2 {
		return n.plus(int256{1})
	}
	return n
}

// plus wraps around on overflow.
func (n int256) plus(m int256) int256 {
	var carry uint64
	for i := range n {
		n[i], carry = bits.Add64(n[i], m[i], carry)
	}
	return n
}

func (n int256) negated() int256 {
	return int256{^n[0], ^n[1], ^n[2], ^n[3]}.plus(int256{1})
}

func (n int256) below(m int256) bool {
	i := len(n) - 1
	for i > 0 && n[i] == m[i] {
		i--
	}
	return n[i] < m[i]
}

// mulAdd sets n to n*factor + addend, and returns what did not fit.
func (n *int256) mulAdd(factor, addend uint64) uint64 {
	for i, word := range n {
		high, low := bits.Mul64(word, factor)
		sum, carry := bits.Add64(low, addend, 0)
		n[i], addend = sum, high+carry
	}
	return addend
}

// divide sets n to the quotient, and returns the remainder.
func (n *int256) divide(divisor uint64) (rest uint64) {
	for i := len(n) - 1; i >= 0; i-- {
		if rest|n[i] != 0 {
			n[i], rest = bits.Div64(rest, n[i], divisor)
		}
	}
	return rest
}
