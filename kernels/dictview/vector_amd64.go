//go:build !noasm

package dictview

import "golang.org/x/sys/cpu"

// useAVX2 is a variable so that tests can compare the two forms of each loop.
var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

// Each function here returns how many leading rows it did. The assembly trusts
// the lengths of its arguments, so they are resliced, which checks them.

func narrowVector(dst []uint32, src integers, valid []byte, limit, fill uint32) int {
	if !useAVX2 {
		return 0
	}
	return narrowAVX2(dst, src.bytes[:len(dst)*src.width], src.width, bitsFor(valid, len(dst)), limit, fill)
}

func gatherVector(dst, table []view, indices []uint32) int {
	if !useAVX2 || len(table) == 0 {
		return 0
	}
	return gatherAVX2(dst, table, indices[:len(dst)])
}

func intersectValidityVector(valid []byte, indices []uint32, values bitmap) int {
	if !useAVX2 || len(values.bits) < wordBytes {
		return 0
	}
	return intersectValidityAVX2(valid[:len(indices)/8], indices, values.bits, values.shift)
}

func fetchSpansVector(starts, ends, indices []uint32, offsets integers, text []byte) int {
	if !useAVX2 {
		return 0
	}
	return fetchSpansAVX2(starts[:len(indices)], ends[:len(indices)], indices, offsets.bytes, offsets.width, text)
}

func buildViewsVector(dst []view, starts, ends []uint32, valid, text []byte) int {
	const loadBytes = 16
	if !useAVX2 || len(text) < loadBytes {
		return 0
	}
	return buildViewsAVX2(dst, starts[:len(dst)], ends[:len(dst)], bitsFor(valid, len(dst)), text)
}

func countValidUTF8Vector(starts []uint32, views []view, text []byte) int {
	if !useAVX2 {
		return 0
	}
	return countValidUTF8AVX2(starts, views[:len(starts)], text)
}

// bitsFor returns the whole bytes of valid that cover rows, or none if it is nil.
func bitsFor(valid []byte, rows int) []byte {
	if valid == nil {
		return nil
	}
	return valid[:rows/8]
}

//go:noescape
func narrowAVX2(dst []uint32, src []byte, width int, valid []byte, limit, fill uint32) int

//go:noescape
func gatherAVX2(dst, table []view, indices []uint32) int

//go:noescape
func intersectValidityAVX2(valid []byte, indices []uint32, bits []byte, shift uint32) int

//go:noescape
func fetchSpansAVX2(starts, ends, indices []uint32, offsets []byte, width int, text []byte) int

//go:noescape
func buildViewsAVX2(dst []view, starts, ends []uint32, valid, text []byte) int

//go:noescape
func countValidUTF8AVX2(starts []uint32, views []view, text []byte) int
