package dictview

import (
	"encoding/binary"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
)

// bitmap is an input's validity. Without bits, everything is valid.
type bitmap struct {
	bits  []byte
	shift uint32 // the bit of bits[0] at which the first element is
}

func bitmapBytes(bits int) int { return (bits + 7) >> 3 }

// validityOf returns the bitmap of data, and whether its buffer is long enough.
func validityOf(data *array.Data) (b bitmap, ok bool) {
	bits := bufferBytes(data, 0)
	// The null count may be unknown, which is negative.
	if len(bits) == 0 || data.NullN() == 0 || data.Len() == 0 {
		return bitmap{}, true
	}
	end := bitmapBytes(data.Offset() + data.Len())
	if end > len(bits) {
		return bitmap{}, false
	}
	return bitmap{bits: bits[data.Offset()/8 : end], shift: uint32(data.Offset() % 8)}, true
}

func (b bitmap) present() bool { return b.bits != nil }

func (b bitmap) isNull(i int) bool {
	return b.present() && bitutil.BitIsNotSet(b.bits, i+int(b.shift))
}

// bit returns 1 if element i of a present bitmap is valid, and otherwise 0.
func (b bitmap) bit(i uint32) byte {
	i += b.shift
	return byte(uint32(b.bits[i>>3]) >> (i & 7) & 1)
}

// copyTo writes the first n bits to dst, and zeros to the rest of their last
// byte.
func (b bitmap) copyTo(dst []byte, n int) {
	dst = dst[:bitmapBytes(n)]
	switch {
	case !b.present():
		for rest := dst; len(rest) > 0; {
			rest = rest[copy(rest, allValid[:]):]
		}
	case b.shift == 0:
		copy(dst, b.bits)
	default:
		shiftBits(dst, b.bits, b.shift)
	}
	if n%8 != 0 {
		dst[len(dst)-1] &= 1<<(n%8) - 1
	}
}

const wordBits = 64

// firstWord returns the first 64 of bits, or as many as there are.
func firstWord(bits []byte) (word uint64) {
	if len(bits) >= wordBits/8 {
		return binary.LittleEndian.Uint64(bits)
	}
	for i, b := range bits {
		word |= uint64(b) << (8 * i)
	}
	return word
}

// shiftBits fills dst from src, less its first one to seven bits.
func shiftBits(dst, src []byte, shift uint32) {
	for ; len(dst) >= 8 && len(src) > 8; dst, src = dst[8:], src[8:] {
		binary.LittleEndian.PutUint64(dst, binary.LittleEndian.Uint64(src)>>shift|uint64(src[8])<<(64-shift))
	}
	for i := range dst {
		dst[i] = src[i] >> shift
		if i+1 < len(src) {
			dst[i] |= src[i+1] << (8 - shift)
		}
	}
}

// allValid is the bitmap of a block without nulls.
var allValid = func() (bits [blockRows / 8]byte) {
	for i := range bits {
		bits[i] = 0xFF
	}
	return bits
}()
