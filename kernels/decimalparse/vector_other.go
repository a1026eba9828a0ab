//go:build !amd64 || noasm

package decimalparse

// Without assembly, the vector parser declines everything.

func parseVector(*uint256, string, int32, int32) bool { return false }

func castVector(_ []byte, _ *input, _ int, rows rowSet, _ target) (undone, bad rowSet) {
	return rows, 0
}
