package worker

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

type heap struct{ headroom, mapped, runtimeNS, goroutines float64 }

func readHeap() heap {
	// Each stop of the world, as by b.StopTimer, sets another thread spinning.
	const spinNS = 50e3
	samples := []metrics.Sample{
		{Name: "/gc/heap/goal:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/cpu/classes/gc/total:cpu-seconds"},
		{Name: "/sched/pauses/total/other:seconds"},
		{Name: "/sched/goroutines-created:goroutines"},
	}
	metrics.Read(samples)
	bytes := func(i int) float64 { return float64(samples[i].Value.Uint64()) }
	h := heap{math.Max(0, bytes(0)-bytes(1)), bytes(2), samples[3].Value.Float64() * 1e9, 0}
	if samples[5].Value.Kind() == metrics.KindUint64 { // from Go 1.26
		h.goroutines = float64(samples[5].Value.Uint64())
	}
	for _, stops := range samples[4].Value.Float64Histogram().Counts {
		h.runtimeNS += spinNS * float64(stops)
	}
	return h
}

// inspect runs a turn with the collector held back, so that CPU time beyond the
// wall time shows the subject's own goroutines and not the collector's.
func (s Subject) inspect(n int) (Timing, error) {
	const allowance = 64 << 20
	start := time.Now()
	runtime.GC()
	collection := time.Since(start)
	before := readHeap()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(2*before.mapped) + allowance))

	timing, err := s.clock(n)
	after := readHeap()
	timing.RuntimeNS = after.runtimeNS - before.runtimeNS
	// Work that fans out is parallel even if a busy machine gives it one CPU.
	timing.Parallel = timing.Parallel || after.goroutines-before.goroutines >= float64(2*n)
	timing.Headroom, timing.CollectionNS = before.headroom, float64(collection)
	return timing, err
}

// age makes a fresh heap like that of a program that has run for a while: its
// pages are mapped, and it is a share of the way to its next collection.
func age(share float64) {
	const most = 32 << 20 // the collector may be off
	headroom := math.Min(readHeap().headroom, most)
	litter(headroom)
	runtime.GC()
	litter(share * headroom)
}

var garbage []byte

func litter(bytes float64) {
	const size = 64 << 10
	for ; bytes >= size; bytes -= size {
		garbage = make([]byte, size)
		for i := 0; i < size; i += os.Getpagesize() {
			garbage[i] = 1
		}
	}
	garbage = nil
}
