// Package memtest provides unforgiving memory for the kernels' tests: outputs
// that start out dirty, and buffers that fault when a load or store strays.
package memtest

import "github.com/apache/arrow-go/v18/arrow/memory"

// GarbageByte fills the memory that [Garbage] does not zero.
const GarbageByte = 0xA5

// Garbage is a checked allocator that also offers uninitialized memory, and
// makes sure that it is dirty. AssertSize reports its leaks.
type Garbage struct {
	*memory.CheckedAllocator
}

// NewGarbage returns a Garbage allocator on the Go heap.
func NewGarbage() Garbage { return GarbageOver(memory.NewGoAllocator()) }

// GarbageOver returns a Garbage allocator that draws on mem.
func GarbageOver(mem memory.Allocator) Garbage {
	return Garbage{memory.NewCheckedAllocator(mem)}
}

// AllocateUninitialized returns size bytes of [GarbageByte].
func (g Garbage) AllocateUninitialized(size int) []byte {
	b := g.Allocate(size)
	for i := range b {
		b[i] = GarbageByte
	}
	return b
}
