package decimalparse

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// A word is eight bytes of text, the first in its lowest bits. Each byte is
// XORed with '0', so a digit is its own value and anything else is above 9.
type word uint64

const (
	wordBytes      = 8
	everyByte word = 0x0101010101010101
)

// words is a text of at least eight bytes, to be read a word at a time.
type words struct {
	first *byte
	last  int // where the last whole word starts
}

func wordsOf(s string) words { return words{unsafe.StringData(s), len(s) - wordBytes} }

// at returns the word that starts at byte i. Bytes past the end read as NUL, and
// are not touched.
func (t words) at(i int) word {
	beyond := i - t.last
	beyond &^= beyond >> (bits.UintSize - 1) // max(beyond, 0), for which the compiler would branch
	return word(t.load(i-beyond)>>(8*uint(beyond))) ^ '0'*everyByte
}

// inside is at for a word that the caller knows to end within the text.
func (t words) inside(i int) word { return word(t.load(i)) ^ '0'*everyByte }

func (t words) load(i int) uint64 {
	return binary.LittleEndian.Uint64((*[wordBytes]byte)(unsafe.Add(unsafe.Pointer(t.first), i))[:])
}

// countDigits returns how many digits follow one another from byte start.
func (t words) countDigits(start int) int {
	i := start
	for i <= t.last && t.inside(i).nonDigits() == 0 {
		i += wordBytes
	}
	return i + t.at(i).leadingDigits() - start
}

// shortBytes loads a string of one to seven bytes, in pieces that overlap.
func shortBytes(s string) uint64 {
	b, last := unsafe.Slice(unsafe.StringData(s), len(s)), uint(len(s)-1)
	if len(b) >= 4 {
		return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[last-3:]))<<(8*(last-3)&63)
	}
	return uint64(b[0]) | uint64(b[last/2])<<(8*(last/2)&63) | uint64(b[last])<<(8*last&63)
}

// nonDigits is zero if w is all digits. Otherwise its lowest set bit is in the
// first byte that is not one.
func (w word) nonDigits() word { return (w + (0x80-10)*everyByte | w) & (0x80 * everyByte) }

// leadingDigits returns how many digits w starts with.
func (w word) leadingDigits() int { return bits.TrailingZeros64(uint64(w.nonDigits())) / 8 }

// byteAt returns byte i of w, for i from 0 to 7.
func (w word) byteAt(i int) byte { return byte(w >> (8 * uint(i) & 63)) }

// Multiplying by toEnd[n] moves the first n bytes of a word to its end. It beats
// a shift, which Go has to guard against reaching 64.
var toEnd = [wordBytes + 1]word{0, 1 << 56, 1 << 48, 1 << 40, 1 << 32, 1 << 24, 1 << 16, 1 << 8, 1}

// keep returns the first n bytes of w, followed by zeros.
func (w word) keep(n int) word { return w & (toEnd[wordBytes-n] - 1) }

// value returns the number that the first n digits of w spell.
func (w word) value(n int) uint64 { return (w * toEnd[n]).eightDigits() }

// appendTo returns number with the first n digits of w written after it.
func (w word) appendTo(number uint64, n int) uint64 { return number*wordPowers[n] + w.value(n) }

// eightDigits returns the number that all of w spells. Each multiplication joins
// neighbours: digits into pairs, pairs into fours, and the two fours.
func (w word) eightDigits() uint64 {
	w = w * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	w = w * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return uint64(w * (10000<<32 + 1) >> 32)
}
