package decimalparse

import (
	"math"
	"strings"
)

// parsePortable sets n to the value of any text, or leaves it alone and says what
// is wrong with the text.
func parsePortable(n *uint256, s string, to target) fault {
	if s != "" && (mayBeSpace(s[0]) || mayBeSpace(s[len(s)-1])) {
		s = strings.TrimSpace(s)
	}
	if s == "" {
		return badSyntax
	}
	sign := signs[s[0]]
	start := int(sign & 1)
	magnitude, end, problem := readMantissa(s, start, int64(to.scale))
	if end < len(s) {
		// An exponent changes which digits count, so they are read once more.
		exponent, ok := readExponent(s[end:])
		if !ok {
			return badSyntax
		}
		magnitude, _, problem = readMantissa(s, start, int64(to.scale)+exponent)
	}
	if problem != none {
		return problem
	}
	if !magnitude.less(&powersOfTen[to.precision]) {
		return outOfRange
	}
	*n = magnitude.withSign(uint64(sign >> 7))
	return none
}

// signs is 1 or -1 for the bytes that are signs, and 0 for the rest.
var signs = [256]int8{'+': 1, '-': -1}

// mayBeSpace is true of every byte in any Unicode white space.
func mayBeSpace(c byte) bool { return int8(c) <= ' ' }

// readMantissa reads digits with at most one point from s[start:]. It returns
// their value times 10^shift, rounded, and where they end.
func readMantissa(s string, start int, shift int64) (magnitude uint256, end int, problem fault) {
	// wanted counts the digits that still belong to the result. The digit at
	// which it is zero decides the rounding, and later ones are only skipped.
	wanted := int64(math.MaxInt64)
	if shift < 0 {
		wanted = int64(countDigits(s, start)) + shift
	}
	var (
		gathered uint64 // the digits not yet folded into magnitude
		count    int    // how many they are
		roundUp  uint64
		overflow uint64
		points   int
	)
	for end = start; ; {
		w := wordAt(s, end)
		digits := w.leadingDigits()
		taken := int(min(int64(digits), max(wanted, 0)))
		if count+taken > wordDigits {
			var lost uint64
			magnitude, lost = magnitude.mulAdd(powersOfTen[count].w0, gathered)
			gathered, count, overflow = 0, 0, overflow|lost
		}
		gathered = gathered*powersOfTen[taken].w0 + w.first(taken).value()
		count += taken
		if uint64(wanted) < uint64(digits) && w.byteAt(taken) >= 5 {
			roundUp = 1
		}
		wanted -= int64(digits)
		end += digits
		if digits == wordBytes {
			continue
		}
		if points > 0 {
			break
		}
		wanted = shift
		if w.byteAt(digits) != '.'^'0' {
			break
		}
		points++
		end++
	}
	if end-start == points {
		return uint256{}, end, badSyntax
	}
	magnitude, lost := magnitude.mulAdd(powersOfTen[count].w0, gathered+roundUp)
	overflow |= lost
	// The digits that the text lacks are zeros. More of them than this would
	// only overflow again, or leave zero as it is.
	for wanted = min(wanted, maxPrecision); wanted > 0; wanted -= wordDigits {
		magnitude, lost = magnitude.mulAdd(powersOfTen[min(wanted, wordDigits)].w0, 0)
		overflow |= lost
	}
	if overflow != 0 {
		return uint256{}, end, outOfRange
	}
	return magnitude, end, none
}

// countDigits returns how many digits s[start:] starts with.
func countDigits(s string, start int) int {
	for i := start; ; i += wordBytes {
		if digits := wordAt(s, i).leadingDigits(); digits < wordBytes {
			return i + digits - start
		}
	}
}

// readExponent reads all of s, which is not empty, as an exponent with its e.
func readExponent(s string) (exponent int64, ok bool) {
	if len(s) < 2 || s[0]|0x20 != 'e' {
		return 0, false
	}
	sign := signs[s[1]]
	digits := s[1+sign&1:]
	// No scale and no text in memory can make up for an exponent of this size,
	// so larger ones need not be told apart.
	const saturated = 1 << 56
	for _, c := range []byte(digits) {
		if c-'0' > 9 {
			return 0, false
		}
		exponent = min(exponent*10+int64(c-'0'), saturated)
	}
	return exponent * int64(sign|1), digits != ""
}
