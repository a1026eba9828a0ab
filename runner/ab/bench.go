package ab

import (
	"math"
	"runtime"
	"time"

	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// Inputs that need a Reset are timed in batches, between two readings of the clock.
const (
	// longEnoughBatch is the length at which those readings no longer count.
	longEnoughBatch = 30 * time.Microsecond
	// mostBatchInputs bounds a batch by its number of inputs.
	mostBatchInputs = 4096
	// mostBatchBytes bounds the copies of a small pool that make up a batch.
	mostBatchBytes = 16 << 20
)

// A bench is one variant with its inputs, ready for turns.
type bench[In, Out any] struct {
	variant Variant[In, Out]
	release func(Out)
	inputs  []In
	next    int // carries on from turn to turn, so that short turns see the whole pool

	reset     func(used, original In)
	originals []In
	batch     int           // how many inputs are reset at once
	clockCost time.Duration // of the two readings around a batch
	// resetBytes and resetAllocs are what one reset allocates, which is not the variant's.
	resetBytes, resetAllocs float64

	readClock bool
}

// prepareResets finds the least batch that is long enough, so that an input is still
// in the cache after its reset. A pool that is too small for it gets copies.
func (b *bench[In, Out]) prepareResets(makePool func() []In, poolBytes int64) {
	const clockTries, batchTries = 100, 3
	b.originals = makePool()
	b.clockCost = leastOf(clockTries, func() time.Duration { return b.time(0) })
	for b.batch = 1; b.batch < mostBatchInputs; b.batch *= 2 {
		if leastOf(batchTries, func() time.Duration { return b.timeWithResets(b.batch) }) >= longEnoughBatch {
			break
		}
		copies := int64((2*b.batch + len(b.originals) - 1) / len(b.originals))
		if copies > 1 && copies*poolBytes > mostBatchBytes {
			break
		}
		for len(b.inputs) < 2*b.batch {
			b.inputs = append(b.inputs, makePool()...)
		}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	b.restore(len(b.inputs))
	runtime.ReadMemStats(&after)
	b.resetBytes = float64(after.TotalAlloc-before.TotalAlloc) / float64(len(b.inputs))
	b.resetAllocs = float64(after.Mallocs-before.Mallocs) / float64(len(b.inputs))
}

// run times n operations, and reports whether they read the clock themselves.
func (b *bench[In, Out]) run(n int) (elapsed time.Duration, readClock bool) {
	b.readClock = false
	if b.reset != nil {
		elapsed = b.timeWithResets(n)
	} else {
		elapsed = b.time(n)
	}
	return elapsed, b.readClock
}

func (b *bench[In, Out]) timeWithResets(n int) (elapsed time.Duration) {
	for n > 0 {
		batch := min(n, b.batch)
		b.restore(batch)
		elapsed += max(b.time(batch)-b.clockCost, time.Duration(batch))
		n -= batch
	}
	return elapsed
}

// restore resets the next n inputs.
func (b *bench[In, Out]) restore(n int) {
	for i := b.next; i < b.next+n; i++ {
		b.reset(b.inputs[i%len(b.inputs)], b.originals[i%len(b.originals)])
	}
}

// time clocks n operations. The calls go through func values, so the compiler
// can neither drop them nor hoist them out of the loop.
func (b *bench[In, Out]) time(n int) time.Duration {
	inputs, next, release := b.inputs, b.next, b.release
	run, try := b.variant.Run, b.variant.Try
	start := probe.Now()
	probe.TakeClockRead()
	switch {
	case run != nil && release == nil:
		for range n {
			run(inputs[next])
			next = following(next, len(inputs))
		}
	case run != nil:
		for range n {
			release(run(inputs[next]))
			next = following(next, len(inputs))
		}
	case try != nil:
		for range n {
			out, err := try(inputs[next])
			if err == nil && release != nil {
				release(out)
			}
			next = following(next, len(inputs))
		}
	default:
		for left := len(inputs); n > 0; left-- {
			share := (n + left - 1) / left
			out := b.variant.Loop(inputs[next], share)
			if release != nil {
				release(out)
			}
			n -= share
			next = following(next, len(inputs))
		}
	}
	b.readClock = probe.TakeClockRead() || b.readClock
	b.next = next
	return probe.Now() - start
}

// following steps round a pool without the division that % would cost each operation.
func following(index, size int) int {
	if index+1 == size {
		return 0
	}
	return index + 1
}

// callCost times the harness's loop around a variant that does nothing.
func callCost() float64 {
	const calls, tries = 2000, 3
	idle := bench[int, int]{variant: Variant[int, int]{Run: func(x int) int { return x }}, inputs: []int{0}}
	return float64(leastOf(tries, func() time.Duration { return idle.time(calls) })) / calls
}

func leastOf(tries int, measure func() time.Duration) time.Duration {
	least := time.Duration(math.MaxInt64)
	for range tries {
		least = min(least, measure())
	}
	return least
}
