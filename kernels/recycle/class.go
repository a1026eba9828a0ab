package recycle

import "math/bits"

// Capacities are 64, 128, 192 and 256 bytes, and from there four to each
// doubling, so rounding a large request up wastes less than a fifth of it.
const (
	smallestStepBits = 6
	stepsBits        = 2
	classCount       = (bits.UintSize - smallestStepBits) << stepsBits
)

// classOf returns the smallest size class that holds size bytes, and its
// capacity. The size must be positive.
func classOf(size int) (class, capacity int) {
	last := uint(size - 1)
	stepBits := max(bits.Len(last)-1-stepsBits, smallestStepBits)
	steps := int(last >> stepBits)
	return (stepBits-smallestStepBits)<<stepsBits + steps, (steps + 1) << stepBits
}
