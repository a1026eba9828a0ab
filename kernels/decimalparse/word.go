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

// wordAt returns the word at s[i:], for i up to len(s). Bytes past the end read
// as NUL, and are not touched.
func wordAt(s string, i int) word {
	if len(s) < wordBytes {
		return word(shortBytes(s)>>(8*uint(i)&63)) ^ '0'*everyByte
	}
	from := min(i, len(s)-wordBytes)
	return word(eightBytes(s, from)>>(8*uint(i-from))) ^ '0'*everyByte
}

// eightBytes loads s[i:i+8], which the caller has checked.
func eightBytes(s string, i int) uint64 {
	return binary.LittleEndian.Uint64((*[wordBytes]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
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

// first returns the first n digits of w behind enough zeros to make eight.
func (w word) first(n int) word { return w << (64 - 8*uint(n)) }

// value returns the number that eight digits spell. Each multiplication joins
// neighbours: digits into pairs, pairs into fours, and the two fours.
func (w word) value() uint64 {
	w = w * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	w = w * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return uint64(w * (10000<<32 + 1) >> 32)
}
