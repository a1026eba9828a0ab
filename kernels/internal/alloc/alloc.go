// Package alloc gets the kernels' output memory from any Arrow allocator.
//
// The kernels write every byte of their outputs, so clearing them first is
// wasted work. An allocator can offer to skip it with an optional method.
package alloc

import "github.com/apache/arrow-go/v18/arrow/memory"

// Uninitialized is the optional method of an allocator that can skip zeroing.
type Uninitialized interface {
	AllocateUninitialized(size int) []byte
}

// Bytes returns exactly size bytes, which may hold anything. The caller hands
// them back with mem.Free.
func Bytes(mem memory.Allocator, size int) []byte {
	if fast, ok := mem.(Uninitialized); ok {
		return fast.AllocateUninitialized(size)
	}
	return mem.Allocate(size)
}
