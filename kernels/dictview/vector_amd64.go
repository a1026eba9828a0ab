//go:build !noasm

package dictview

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

// instructionSet is what the loops may use. Each includes those before it.
type instructionSet int

const (
	portable instructionSet = iota
	avx2
	avx512
	// avx512Zen5 is AVX-512 tuned for Zen 5 and later. They shuffle 64 bytes faster
	// than they load 16, and prefetching an output only slows them.
	avx512Zen5
)

// instructions is a variable so that tests can compare the forms of each loop.
var instructions = bestInstructions()

func bestInstructions() instructionSet {
	const zen5Family = 0x1A
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2 || !x86.HasBMI2:
		return portable
	// VBMI2 is not used. It rules out the early CPUs that AVX-512 slows down.
	case !x86.HasAVX512F || !x86.HasAVX512BW || !x86.HasAVX512VBMI || !x86.HasAVX512VBMI2:
		return avx2
	case cpuid.CPU.VendorID == cpuid.AMD && cpuid.CPU.Family >= zen5Family:
		return avx512Zen5
	}
	return avx512
}

// useAVX512 leaves blocks that are too short for sixteen rows at a time to AVX2.
func useAVX512(rows int) bool { return instructions >= avx512 && rows >= 16 }

// Each function here returns how many leading rows it did. The assembly trusts
// the lengths of its arguments, so they are resliced, which checks them.

func narrowVector(dst []uint32, src integers, valid []byte, limit, fill uint32) int {
	if instructions == portable {
		return 0
	}
	bytes, valid := src.bytes[:len(dst)*src.width], bitsFor(valid, len(dst))
	if useAVX512(len(dst)) {
		return narrowAVX512(dst, bytes, src.width, valid, limit, fill)
	}
	return narrowAVX2(dst, bytes, src.width, valid, limit, fill)
}

func gatherVector(dst, table []view, indices []uint32, prefetch bool) int {
	if instructions == portable || len(table) == 0 {
		return 0
	}
	indices = indices[:len(dst)]
	if instructions == avx2 {
		return gatherAVX2(dst, table, indices)
	}
	done := 0
	if usePlanes(len(dst), table) {
		if done = gatherPlanesAVX512(dst, table, indices); done == len(dst) {
			return done
		}
	}
	return done + gatherAVX512(dst[done:], table, indices[done:], prefetch && instructions != avx512Zen5)
}

// usePlanes reports whether the table fits byte planes, and there are enough
// rows to pay for making them.
func usePlanes(rows int, table []view) bool {
	const planeBytes = 128
	return instructions == avx512Zen5 && rows >= blockRows && len(table) <= planeBytes && cap(table) >= planeBytes
}

func intersectValidityVector(valid []byte, indices []uint32, values bitmap) int {
	const oneAVX2Register, twoAVX512Registers = 32, 128
	valid = valid[:len(indices)/8]
	switch {
	case instructions == portable:
		return 0
	case useAVX512(len(indices)) && len(values.bits) <= twoAVX512Registers:
		return intersectValidityAVX512(valid, indices, values.bits, values.shift)
	case len(values.bits) <= oneAVX2Register:
		var padded [oneAVX2Register]byte
		copy(padded[:], values.bits)
		return intersectValidityAVX2(valid, indices, padded[:], values.shift)
	}
	return intersectValidityAVX2(valid, indices, values.bits, values.shift)
}

func fetchSpansVector(starts, ends, indices []uint32, offsets integers, text []byte) int {
	if instructions == portable {
		return 0
	}
	return fetchSpansAVX2(starts[:len(indices)], ends[:len(indices)], indices, offsets.bytes, offsets.width, text)
}

func buildViewsVector(dst []view, starts, ends []uint32, valid, text []byte) int {
	const loadBytes = 16
	if instructions == portable || len(text) < loadBytes {
		return 0
	}
	starts, ends, valid = starts[:len(dst)], ends[:len(dst)], bitsFor(valid, len(dst))
	done := 0
	if useAVX512(len(dst)) {
		done = buildViewsAVX512(dst, starts, ends, valid, text)
		if len(dst)-done < 8 {
			return done
		}
		if valid != nil {
			valid = valid[done/8:]
		}
	}
	// A row costs the portable loop enough to make eight more worth a call.
	return done + buildViewsAVX2(dst[done:], starts[done:], ends[done:], valid, text)
}

func countValidUTF8Vector(starts []uint32, views []view, text []byte) int {
	if instructions == portable {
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

//go:noescape
func narrowAVX512(dst []uint32, src []byte, width int, valid []byte, limit, fill uint32) int

//go:noescape
func gatherAVX512(dst, table []view, indices []uint32, prefetch bool) int

//go:noescape
func gatherPlanesAVX512(dst, table []view, indices []uint32) int

//go:noescape
func intersectValidityAVX512(valid []byte, indices []uint32, bits []byte, shift uint32) int

//go:noescape
func buildViewsAVX512(dst []view, starts, ends []uint32, valid, text []byte) int
