package dictview

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// chunkBytes is how much text is checked at a time.
const chunkBytes = 32

// screenUTF8 checks the block's values from first on, which begin at starts. It
// makes the invalid ones null if it may, and reports whether none remains.
func (c *caster) screenUTF8(block column, starts []uint32, first int) bool {
	for i := first; ; i++ {
		i += countValidUTF8(starts[i:], block.views[i:], c.values.head)
		if i == len(starts) {
			return true
		}
		if !c.nullOnError {
			return false
		}
		block.setNull(i)
	}
}

// countValidRun vouches for some leading values of those that lie end to end
// between bounds, in one pass: they are UTF-8 if the whole run is and none begins
// inside a character. The bounds must ascend within text.
func countValidRun(bounds []uint32, text []byte) int {
	n := len(bounds) - 1
	if isASCII(text[bounds[0]:bounds[n]]) {
		return n
	}
	// The vector form would decline a run that ends within a chunk of text's end.
	for n > 0 && int(bounds[n]) > len(text)-chunkBytes {
		n--
	}
	if n == 0 || countValidUTF8(bounds[:1], []view{{length: bounds[n] - bounds[0]}}, text) == 0 {
		return 0
	}
	for _, start := range bounds[:n] {
		if !utf8.RuneStart(text[start]) {
			return 0
		}
	}
	return n
}

// countValidUTF8 returns how many values come before the first that is not
// UTF-8. Their lengths are taken from their views, so nulls count as empty.
func countValidUTF8(starts []uint32, views []view, text []byte) int {
	for i := 0; ; i++ {
		i += countValidUTF8Vector(starts[i:], views[i:], text)
		if i == len(starts) {
			return i
		}
		rest, length := text[starts[i]:], views[i].length
		if !isShortASCII(rest, length) && (length <= chunkBytes || !isASCII(rest[:length])) && !utf8.Valid(rest[:length]) {
			return i
		}
	}
}

// isShortASCII recognises most short ASCII values at the start of text without
// a loop over their length, by requiring their neighbours to be ASCII too.
func isShortASCII(text []byte, length uint32) bool {
	return length <= chunkBytes && len(text) >= chunkBytes && highBits(text) == 0
}

func isASCII(text []byte) bool {
	last := len(text) - chunkBytes
	if last < 0 {
		return !slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf })
	}
	for i := 0; i < last; i += chunkBytes {
		if highBits(text[i:i+chunkBytes]) != 0 {
			return false
		}
	}
	return highBits(text[last:]) == 0
}

// highBits returns zero if the first chunk of text is ASCII.
func highBits(text []byte) uint64 {
	text, order := text[:chunkBytes], binary.LittleEndian
	return (order.Uint64(text) | order.Uint64(text[8:]) | order.Uint64(text[16:]) | order.Uint64(text[24:])) & 0x8080808080808080
}
