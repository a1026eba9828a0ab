package recycle

import (
	"bytes"
	"math"
	"math/rand/v2"
	"sync"
	"testing"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

func fill(b []byte, with byte) []byte {
	for i := range b {
		b[i] = with
	}
	return b
}

func holdsOnly(b []byte, want byte) bool { return bytes.Count(b, []byte{want}) == len(b) }

func TestClassesAreTightAndDistinct(t *testing.T) {
	for size, want := 1, 0; size < math.MaxInt/2; want++ {
		class, capacity := classOf(size)
		if class != want || class >= classCount || capacity < size || capacity-size >= max(64, size/4+1) {
			t.Fatalf("classOf(%d) = %d, %d; want class %d and a tight capacity", size, class, capacity, want)
		}
		if c, n := classOf(capacity); c != class || n != capacity {
			t.Fatalf("classOf(%d) = %d, %d; want %d, %d", capacity, c, n, class, capacity)
		}
		size = capacity + 1
	}
}

func TestReuseIsAlignedAndZeroedOnlyByAllocate(t *testing.T) {
	for _, size := range []int{1, 63, 64, 65, 1000, 1 << 17, 1<<20 + 1} {
		a := New()
		first := fill(a.Allocate(size), 7)
		if len(first) != size || uintptr(unsafe.Pointer(&first[0]))%64 != 0 {
			t.Fatalf("Allocate(%d) gave %d bytes at %p", size, len(first), first)
		}
		a.Free(first)
		dirty := a.AllocateUninitialized(size)
		if &dirty[0] != &first[0] || !holdsOnly(dirty, 7) {
			t.Errorf("AllocateUninitialized(%d) did not return the freed buffer untouched", size)
		}
		a.Free(dirty)
		if clean := a.Allocate(size); &clean[0] != &first[0] || !holdsOnly(clean, 0) {
			t.Errorf("Allocate(%d) did not return the freed buffer zeroed", size)
		}
	}
}

func TestReallocateKeepsContentsAndZeroesTheRest(t *testing.T) {
	a := New()
	a.Free(fill(a.Allocate(4096), 9))
	b := a.Reallocate(100, nil)
	for _, size := range []int{10, 120, 4096, 50, 4000, 0, 70} {
		kept := min(len(b), size)
		b = a.Reallocate(size, fill(b, 7))
		if len(b) != size || !holdsOnly(b[:kept], 7) || !holdsOnly(b[kept:], 0) {
			t.Fatalf("after resizing to %d, keeping %d: %v", size, kept, b)
		}
	}
}

func TestLimitEvictsTheStalestSize(t *testing.T) {
	a := NewWithLimit(4096)
	stale, warm, latest := a.Allocate(2048), a.Allocate(1024), a.Allocate(1536)
	for _, b := range [][]byte{stale, warm, latest, a.Allocate(5000), a.Allocate(0), make([]byte, 100)} {
		a.Free(b)
	}
	if got, want := a.Kept(), 1024+1536; got != want {
		t.Errorf("kept %d bytes, want %d", got, want)
	}
	if b := a.Allocate(1024); &b[0] != &warm[0] {
		t.Error("the recently freed size was evicted")
	}
}

func TestConcurrentOwnersNeverShareABuffer(t *testing.T) {
	const limit = 8 << 10
	a := NewWithLimit(limit)
	var owners sync.WaitGroup
	for owner := range byte(8) {
		owners.Go(func() {
			r := rand.New(rand.NewPCG(1, uint64(owner)))
			for range 1000 {
				b := a.Allocate(r.IntN(3000))
				if !holdsOnly(b, 0) || !holdsOnly(fill(b, owner+1), owner+1) || a.Kept() > limit {
					t.Error("a buffer was dirty or shared, or the limit was exceeded")
					return
				}
				a.Free(b)
			}
		})
	}
	owners.Wait()
}

func TestBuildersSeeFreshMemory(t *testing.T) {
	mem := memory.NewCheckedAllocator(New())
	defer mem.AssertSize(t, 0)
	for _, value := range []string{"twelve bytes", "x"} {
		builder := array.NewStringViewBuilder(mem)
		for range 500 {
			builder.Append(value)
		}
		built := builder.NewArray()
		if err := array.ValidateFull(built); err != nil {
			t.Error(err)
		}
		built.Release()
		builder.Release()
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	a := New()
	for b.Loop() {
		a.Free(a.AllocateUninitialized(4096))
	}
}
