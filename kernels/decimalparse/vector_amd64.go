//go:build !noasm

package decimalparse

import "golang.org/x/sys/cpu"

// useAVX2 is a variable so that tests can compare the two parsers.
var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// verdict is what the vector parser says about a text.
type verdict uint8

const (
	accepted verdict = iota
	rejected         // certainly an error
	declined         // for the portable parser to judge
)

// parseVector sets n to the value of s and returns true, or sets it to zero.
func parseVector(n *uint256, s string, precision, scale int32) bool {
	return useAVX2 && parseAVX2(n, s, precision, scale) == accepted
}

// castVector parses some rows of the block that starts at row first. It returns
// those that it left undone, and those that are bad, whose values it sets to zero.
func castVector(values []byte, in *input, first int, rows rowSet, to target) (undone, bad rowSet) {
	if !useAVX2 || len(in.buffers) == 0 {
		return rows, 0
	}
	return castAVX2(values, in, first, rows, int(to.scale), &powersOfTen[to.precision], to.width)
}

//go:noescape
func parseAVX2(n *uint256, s string, precision, scale int32) verdict

//go:noescape
func castAVX2(values []byte, in *input, first int, rows rowSet, scale int, limit *uint256, width int) (undone, bad rowSet)
