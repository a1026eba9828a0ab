package worker

import (
	"os"
	"runtime"
	"runtime/metrics"
)

const (
	// mostAging bounds the garbage that ageHeap makes, since the collector may be off.
	mostAging = 32 << 20
	// garbageSize is the size of each piece of it.
	garbageSize = 64 << 10
)

// ageHeap makes a fresh heap like that of a program that has run for a while: its
// pages are mapped, and it is a share of the way to its next collection.
func ageHeap(share float64) {
	samples := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	headroom := min(float64(samples[0].Value.Uint64())-float64(samples[1].Value.Uint64()), mostAging)
	makeGarbage(headroom)
	runtime.GC()
	makeGarbage(share * headroom)
}

var garbage []byte

func makeGarbage(bytes float64) {
	for ; bytes >= garbageSize; bytes -= garbageSize {
		garbage = make([]byte, garbageSize)
		for i := 0; i < garbageSize; i += os.Getpagesize() {
			garbage[i] = 1
		}
	}
	garbage = nil
}
