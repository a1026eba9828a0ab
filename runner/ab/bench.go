package ab

import (
	"math"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/runner/internal/worker"
	"github.com/abbench/abbench/shapes"
)

// pool makes a cell's inputs. The same seed gives equal inputs that share nothing.
func (e Experiment[In, Out]) pool(c shapes.Cell, seed uint64) []In {
	r := rand.New(rand.NewPCG(seed, seed*0x9e3779b97f4a7c15))
	if e.Inputs != nil {
		inputs := e.Inputs(c, r)
		if len(inputs) == 0 {
			panic("ab: Inputs returned no input for " + c.Name())
		}
		return inputs
	}
	inputs := make([]In, max(1, e.Pool))
	for i := range inputs {
		inputs[i] = e.Input(c, r)
	}
	return inputs
}

// A bench is one variant with its inputs, ready for turns.
type bench[In, Out any] struct {
	variant Variant[In, Out]
	release func(Out)
	inputs  []In
	next    int // carries on from turn to turn, so that short turns see the whole pool

	reset     func(used, original In)
	originals []In
	clockCost time.Duration // of the two readings around each pass

	// perOp holds the figures that do not change between turns. Its allocations
	// are those of reset, which are not the variant's.
	perOp worker.Timing
	stats runtime.MemStats
}

func (e Experiment[In, Out]) load(l spec.Load) *bench[In, Out] {
	b := &bench[In, Out]{variant: e.variants()[l.Variant], release: e.Release, inputs: e.pool(l.Cell, l.Seed), reset: e.Reset}
	b.perOp.Bytes, b.perOp.Items = meanSize(b.inputs, e.Bytes), meanSize(b.inputs, e.Items)
	if b.variant.Loop == nil {
		b.perOp.CallNS = callCost()
	}
	if b.reset != nil {
		b.prepareResets(func() []In { return e.pool(l.Cell, l.Seed) })
	}
	runtime.GC()
	return b
}

func meanSize[In any](inputs []In, size func(In) int) float64 {
	if size == nil {
		return 0
	}
	var sum float64
	for _, in := range inputs {
		sum += float64(size(in))
	}
	return sum / float64(len(inputs))
}

// prepareResets adds copies of the pool until one pass over it is long enough
// for the clock not to count, or they would crowd the caches.
func (b *bench[In, Out]) prepareResets(pool func() []In) {
	const longEnough, mostInputs, mostBytes = 30 * time.Microsecond, 4096, 16 << 20
	size, _ := b.allocated(func() { b.originals = pool() })
	b.clockCost = leastOf(100, func() time.Duration { return b.time(0) })
	b.timeWithResets(len(b.inputs)) // warms up
	for ; len(b.inputs) < mostInputs && 2*size <= mostBytes; size *= 2 {
		n := len(b.inputs)
		if leastOf(2, func() time.Duration { return b.timeWithResets(n) }) >= longEnough {
			break
		}
		for len(b.inputs) < 2*n {
			b.inputs = append(b.inputs, pool()...)
		}
	}
	bytes, allocs := b.allocated(func() { b.restore(len(b.inputs)) })
	b.perOp.AllocBytes, b.perOp.Allocs = bytes/float64(len(b.inputs)), allocs/float64(len(b.inputs))
}

func (b *bench[In, Out]) turn(n int) worker.Timing {
	var elapsed time.Duration
	bytes, allocs := b.allocated(func() {
		if b.reset != nil {
			elapsed = b.timeWithResets(n)
		} else {
			elapsed = b.time(n)
		}
	})
	t := b.perOp
	t.NS = float64(elapsed)
	t.AllocBytes = max(0, bytes-float64(n)*b.perOp.AllocBytes)
	t.Allocs = max(0, allocs-float64(n)*b.perOp.Allocs)
	return t
}

func (b *bench[In, Out]) allocated(during func()) (bytes, allocs float64) {
	runtime.ReadMemStats(&b.stats)
	bytesBefore, allocsBefore := b.stats.TotalAlloc, b.stats.Mallocs
	during()
	runtime.ReadMemStats(&b.stats)
	return float64(b.stats.TotalAlloc - bytesBefore), float64(b.stats.Mallocs - allocsBefore)
}

func (b *bench[In, Out]) timeWithResets(n int) (elapsed time.Duration) {
	for n > 0 {
		batch := min(n, len(b.inputs))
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
	start := time.Now()
	switch {
	case run != nil && release == nil:
		for range n {
			run(inputs[next])
			if next++; next == len(inputs) {
				next = 0
			}
		}
	case run != nil:
		for range n {
			release(run(inputs[next]))
			if next++; next == len(inputs) {
				next = 0
			}
		}
	case try != nil:
		for range n {
			if out, err := try(inputs[next]); err == nil && release != nil {
				release(out)
			}
			if next++; next == len(inputs) {
				next = 0
			}
		}
	default:
		for left := len(inputs); n > 0; left-- {
			share := (n + left - 1) / left
			if out := b.variant.Loop(inputs[next], share); release != nil {
				release(out)
			}
			n -= share
			next = (next + 1) % len(inputs)
		}
	}
	b.next = next
	return time.Since(start)
}

// callCost times the harness's loop around a variant that does nothing.
func callCost() float64 {
	const calls = 2000
	idle := bench[int, int]{variant: Variant[int, int]{Run: func(x int) int { return x }}, inputs: []int{0}}
	return float64(leastOf(3, func() time.Duration { return idle.time(calls) })) / calls
}

func leastOf(tries int, measure func() time.Duration) time.Duration {
	least := time.Duration(math.MaxInt64)
	for range tries {
		least = min(least, measure())
	}
	return least
}
