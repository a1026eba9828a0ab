//go:build !noasm

package decimalparse

import (
	"bytes"
	"encoding/binary"
)

const (
	vectorBytes = 32
	// longestVectorText keeps every position in a text within a signed byte.
	longestVectorText = 128
	// mostVectorDigits is how many digits always fit a uint256.
	mostVectorDigits = 77
	// pointAt is the place of the point in vectorTables.aroundPoint.
	pointAt = longestVectorText + vectorBytes
)

type vector [vectorBytes]byte

// vectorTables holds the assembly's constants, so that one register reaches all.
type vectorTables struct {
	zeroChar, pointChar, spaceChar, tabChar vector

	tabToReturn vector // how far the white space that starts at tab goes on
	aboveNine   vector // added with saturation, sets the top bit of bytes above 9
	aboveLane   vector // likewise for bytes above 15
	laneBytes   vector

	// Weights that join neighbours: digits into pairs, pairs into fours, and so on.
	tens, tensButFirst, hundreds, tenThousands, hundredMillions vector

	// zerosThenFull is a vector of '0' and one of 0xFF, to be read where they meet.
	zerosThenFull [2]vector

	ramp vector // 0, 1, 2, ...
	// aroundPoint says how far from the point each digit is in the text. The
	// first digit of the fraction has the entry at pointAt.
	aroundPoint [pointAt + mostVectorDigits]int8
	signs       [256]int8
}

// tables is on the heap, where an object of its size starts on a cache line.
var tables = newVectorTables()

var _ = tables // linters cannot see that the assembly reads it

func newVectorTables() *vectorTables {
	t := &vectorTables{
		zeroChar: repeated('0'), pointChar: repeated('.'), spaceChar: repeated(' '), tabChar: repeated('\t'),
		tabToReturn: repeated('\r' - '\t'),
		aboveNine:   repeated(0x80 - 10),
		aboveLane:   repeated(0x80 - 16),
		laneBytes:   repeated(16),

		tens:            repeated(10, 1),
		tensButFirst:    repeated(10, 1),
		hundreds:        repeated(100, 0, 1, 0),
		tenThousands:    repeated(10_000&0xFF, 10_000>>8, 1, 0),
		hundredMillions: repeated(binary.LittleEndian.AppendUint32(nil, 1e8)...),

		zerosThenFull: [2]vector{repeated('0'), repeated(0xFF)},
		signs:         signs,
	}
	t.tensButFirst[0] = 0
	for i := range t.ramp {
		t.ramp[i] = byte(i)
	}
	for i := range t.aroundPoint {
		t.aroundPoint[i] = int8(i - pointAt)
		if i >= pointAt {
			t.aroundPoint[i]++
		}
	}
	return t
}

func repeated(pattern ...byte) vector {
	return vector(bytes.Repeat(pattern, vectorBytes/len(pattern)))
}
