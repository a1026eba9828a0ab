//go:build !amd64 || noasm

package dictview

// Without assembly, the vector forms leave every row to the portable loops.

func narrowVector([]uint32, integers, []byte, uint32, uint32) int { return 0 }

func gatherVector(_, _ []view, _ []uint32, _ bool) int { return 0 }

func intersectValidityVector([]byte, []uint32, bitmap) int { return 0 }

func fetchSpansVector(_, _, _ []uint32, _ integers, _ []byte) int { return 0 }

func buildViewsVector(_ []view, _, _ []uint32, _, _ []byte) int { return 0 }

func countValidUTF8Vector([]uint32, []view, []byte) int { return 0 }
