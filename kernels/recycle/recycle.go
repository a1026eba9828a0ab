// Package recycle is an Arrow allocator that reuses released buffers.
//
// A fast kernel spends less time filling its output than the Go heap spends
// finding, clearing and collecting it. This allocator keeps freed buffers on a
// stack per size class, so the next call writes to memory that is already
// mapped and probably still in cache.
//
// The price is that Release means what it says: a string or slice taken from an
// array must not be used after the array is released, because another array may
// own those bytes by then.
package recycle

import (
	"sync"

	"github.com/apache/arrow-go/v18/arrow/memory"
)

// DefaultLimit is how many bytes of freed buffers an allocator from [New] keeps.
const DefaultLimit = 256 << 20

// Allocator is a [memory.Allocator] whose buffers start on a 64-byte boundary.
// It is safe for concurrent use. Its memory comes from the Go heap, so a buffer
// that is never freed is collected as usual.
type Allocator struct {
	limit int
	heap  memory.GoAllocator

	mu      sync.Mutex
	kept    int    // total capacity of the buffers in classes
	frees   uint64 // the clock that lastFree is read from
	classes [classCount]freeList
}

// freeList holds the idle buffers of one size class, the warmest last.
type freeList struct {
	buffers  [][]byte
	lastFree uint64
}

var _ memory.Allocator = (*Allocator)(nil)

// New returns an allocator that keeps at most [DefaultLimit] idle bytes.
func New() *Allocator { return NewWithLimit(DefaultLimit) }

// NewWithLimit returns an allocator that keeps at most limit idle bytes.
// The limit does not restrict the buffers in use.
func NewWithLimit(limit int) *Allocator { return &Allocator{limit: limit} }

// Allocate returns size zero bytes, as arrow-go's builders and kernels expect.
func (a *Allocator) Allocate(size int) []byte {
	b, reused := a.take(size)
	if reused {
		clear(b)
	}
	return b
}

// AllocateUninitialized returns size bytes that may hold what an earlier owner
// left in them. It is for callers that write every byte.
func (a *Allocator) AllocateUninitialized(size int) []byte {
	b, _ := a.take(size)
	return b
}

// Reallocate resizes b, keeping its contents and zeroing any bytes it gains.
// The caller gives up b.
func (a *Allocator) Reallocate(size int, b []byte) []byte {
	if size <= cap(b) {
		clear(b[min(len(b), size):size])
		return b[:size]
	}
	grown, reused := a.take(size)
	copy(grown, b)
	if reused {
		clear(grown[len(b):])
	}
	a.Free(b)
	return grown
}

// Free takes back a buffer that this allocator handed out. When the limit is
// reached, the sizes that were freed longest ago make room for it.
func (a *Allocator) Free(b []byte) {
	if cap(b) == 0 || cap(b) > a.limit {
		return
	}
	class, capacity := classOf(cap(b))
	if capacity != cap(b) {
		return
	}
	a.mu.Lock()
	for a.kept > a.limit-capacity {
		a.pop(a.stalest())
	}
	list := &a.classes[class]
	list.buffers = append(list.buffers, b)
	a.frees++
	list.lastFree = a.frees
	a.kept += capacity
	a.mu.Unlock()
}

// Kept returns the number of idle bytes that the allocator holds.
func (a *Allocator) Kept() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.kept
}

// take returns size bytes, which are zero unless they are reused.
func (a *Allocator) take(size int) (b []byte, reused bool) {
	if size <= 0 || size > a.limit {
		return a.heap.Allocate(size), false
	}
	class, capacity := classOf(size)
	a.mu.Lock()
	if list := &a.classes[class]; len(list.buffers) > 0 {
		b = a.pop(list)
	}
	a.mu.Unlock()
	if b == nil {
		return a.heap.Allocate(capacity)[:size], false
	}
	return b[:size], true
}

func (a *Allocator) pop(list *freeList) []byte {
	last := len(list.buffers) - 1
	b := list.buffers[last]
	list.buffers[last] = nil // lets the collector have an evicted buffer
	list.buffers = list.buffers[:last]
	a.kept -= cap(b)
	return b
}

// stalest returns the non-empty list that has gone longest without a Free.
func (a *Allocator) stalest() *freeList {
	var stalest *freeList
	for i := range a.classes {
		list := &a.classes[i]
		if len(list.buffers) > 0 && (stalest == nil || list.lastFree < stalest.lastFree) {
			stalest = list
		}
	}
	return stalest
}
