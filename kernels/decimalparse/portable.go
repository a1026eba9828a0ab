package decimalparse

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// parsePortable sets n to the value of any text, or leaves it alone and says what
// is wrong with the text.
//
// Lengths, signs and points vary from row to row too much for branches, so the
// first two words before the point and the first after it are read without any.
func parsePortable(n *uint256, s string, to target) fault {
	if s != "" && (mayBeSpace(s[0]) || mayBeSpace(s[len(s)-1])) {
		s = strings.TrimSpace(s)
	}
	if s == "" {
		return badSyntax
	}
	text := wordsOf(s)
	if len(s) < wordBytes {
		var padded [wordBytes]byte
		binary.LittleEndian.PutUint64(padded[:], shortBytes(s))
		text = words{first: &padded[0]}
	}
	sign := signs[s[0]]
	signBytes := int(sign & 1)

	// A sign is read as a leading zero, so that no load has to wait for it.
	first := text.inside(0) &^ word(-signBytes&0xFF)
	point := first.leadingDigits()
	integer := first.value(point) // of use only up to wordDigits
	if len(s) >= wordBytes {
		second := text.at(wordBytes)
		digits := second.leadingDigits() & -(point / wordBytes)
		integer, point = second.appendTo(integer, digits), point+digits
		if digits == wordBytes {
			third := text.at(2 * wordBytes)
			if digits = third.leadingDigits(); digits < wordBytes {
				integer, point = third.appendTo(integer, digits), point+digits
			} else {
				point = 3*wordBytes + text.countDigits(3*wordBytes)
			}
		}
	}
	whole := point - signBytes
	points := oneIf(s[point-oneIf(point == len(s))] == '.')
	afterPoint := text.at(point + 1)
	fraction := afterPoint.leadingDigits() & -points
	afterPoint = afterPoint.keep(fraction)
	if fraction == wordBytes {
		fraction += text.countDigits(point + 1 + fraction)
	}
	if whole+fraction == 0 {
		return badSyntax
	}
	shift := int64(to.scale)
	if end := point + points + fraction; end < len(s) {
		exponent, ok := readExponent(s[end:])
		if !ok {
			return badSyntax
		}
		shift += exponent
	}

	var (
		magnitude uint256
		overflow  uint64
		kept      int // how many places after the point magnitude has
	)
	if whole <= wordDigits && (uint64(shift) < wordBytes || shift > 0 && fraction < wordBytes) {
		// Every digit that counts has been read.
		kept = int(min(shift, wordBytes-1))
		high, low := bits.Mul64(integer, wordPowers[kept])
		low, carry := bits.Add64(low, afterPoint.value(kept)+roundingOf(afterPoint.byteAt(kept)), 0)
		magnitude = uint256{w0: low, w1: high + carry}
	} else if shift >= -int64(whole) {
		kept = int(min(shift, int64(fraction)))
		magnitude, overflow = roundedDigits(text, point, whole, fraction, kept)
	}
	// The digits that the text lacks are zeros. More of them than this would
	// only overflow again, or leave zero as it is.
	for zeros := min(shift-int64(kept), maxPrecision); zeros > 0; zeros -= wordDigits {
		var lost uint64
		magnitude, lost = magnitude.mulAdd(wordPowers[min(zeros, wordDigits)], 0)
		overflow |= lost
	}
	if overflow != 0 || !magnitude.less(&powersOfTen[to.precision]) {
		return outOfRange
	}
	*n = magnitude.withSign(uint64(sign >> 7))
	return none
}

// signs is 1 or -1 for the bytes that are signs, and 0 for the rest.
var signs = [256]int8{'+': 1, '-': -1}

// mayBeSpace is true of every byte in any Unicode white space.
func mayBeSpace(c byte) bool { return int8(c) <= ' ' }

// roundingOf returns what the first dropped digit adds to a magnitude.
func roundingOf(digit byte) uint64 { return uint64(oneIf(digit >= 5)) }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// roundedDigits returns the number spelled by the digits up to kept places after
// the point, or before it if kept is negative. The overflow is zero if it fits.
func roundedDigits(text words, point, whole, fraction, kept int) (magnitude uint256, overflow uint64) {
	firstDropped := text.at(point + kept + oneIf(kept >= 0)).byteAt(0)
	roundUp := roundingOf(firstDropped) & -uint64(oneIf(kept < fraction))

	var (
		gathered uint64 // the digits not yet folded into magnitude
		count    int    // how many they are
	)
	fold := func() {
		var lost uint64
		magnitude, lost = magnitude.mulAdd(wordPowers[count], gathered)
		gathered, count, overflow = 0, 0, overflow|lost
	}
	// One turn for the digits before the point, and one for any after it.
	next, left := point-whole, whole+min(kept, 0)
	for {
		for ; left >= 2*wordBytes; next, left = next+2*wordBytes, left-2*wordBytes {
			if count > 0 {
				fold()
			}
			gathered, count = text.inside(next).eightDigits()*1e8+text.inside(next+wordBytes).eightDigits(), 2*wordBytes
		}
		if count+left > wordDigits {
			fold()
		}
		count += left
		if left > wordBytes {
			gathered = gathered*1e8 + text.inside(next).eightDigits()
			next, left = next+wordBytes, left-wordBytes
		}
		gathered = text.at(next).appendTo(gathered, left)
		if kept <= 0 || next > point {
			break
		}
		next, left = point+1, kept
	}
	gathered += roundUp
	fold()
	return magnitude, overflow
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
