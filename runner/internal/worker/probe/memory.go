package probe

import (
	"runtime"
	"runtime/debug"
)

// mostKeptHeap is what a small heap may hold from one benchmark to the next. Giving
// that back too would add page faults that `go test` does not have.
const mostKeptHeap = 8 << 20

// A MemoryGauge measures each benchmark's peak memory, without what the top-level
// benchmarks before it have left in the process.
type MemoryGauge struct {
	atFirst  int64 // held when the first benchmark began
	leftover int64
	reset    bool
}

// Begin starts the measurement of a benchmark.
func (g *MemoryGauge) Begin(topLevel bool) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if stats.HeapSys-stats.HeapReleased > mostKeptHeap {
		debug.FreeOSMemory()
	}
	held, _ := residentBytes()
	if g.atFirst == 0 {
		g.atFirst = held
	}
	if topLevel {
		g.leftover = held - g.atFirst
	}
	g.reset = resetPeak()
}

// Peak returns the bytes that the benchmark has needed, or 0 if that is unknown.
func (g *MemoryGauge) Peak() int64 {
	_, peak := residentBytes()
	if !g.reset || peak < g.leftover {
		return 0
	}
	return peak - g.leftover
}
