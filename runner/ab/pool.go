package ab

import (
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/runner/internal/worker/probe"
	"github.com/abbench/abbench/shapes"
)

// variedWithin is how many inputs of a pool must be equal for all to count as equal.
const variedWithin = 64

// pool makes a cell's inputs: size of them, unless the experiment makes its whole
// pool. The same seed gives equal inputs that share nothing.
func (e Experiment[In, Out]) pool(c shapes.Cell, seed uint64, size int) []In {
	r := rand.New(rand.NewPCG(seed, seed*0x9e3779b97f4a7c15))
	if e.Inputs != nil {
		inputs := e.Inputs(c, r)
		if len(inputs) == 0 {
			panic("ab: Inputs returned no input for " + c.Name())
		}
		return inputs
	}
	inputs := make([]In, max(1, size))
	for i := range inputs {
		inputs[i] = e.Input(c, r)
	}
	return inputs
}

// load readies a variant for turns, and describes its inputs.
func (e Experiment[In, Out]) load(l spec.Load) (*bench[In, Out], spec.Loaded) {
	makePool := func() []In { return e.pool(l.Cell, l.Seed, l.Pool) }
	heldBefore := liveBytes()
	began := probe.Now()
	b := &bench[In, Out]{variant: e.variants()[l.Variant], release: e.Release, reset: e.Reset, inputs: makePool()}
	loaded := spec.Loaded{Took: probe.Now() - began, Inputs: len(b.inputs), Varied: e.Inputs == nil && isVaried(b.inputs)}
	loaded.Bytes = meanSize(b.inputs, e.Bytes)
	loaded.Items = meanSize(b.inputs, e.Items)
	if b.variant.Loop == nil {
		loaded.CallNS = callCost()
	}
	loaded.HeldBytes = max(0, liveBytes()-heldBefore)
	if b.reset != nil {
		b.prepareResets(makePool, loaded.HeldBytes)
		loaded.HeldBytes *= 2 // the originals
		runtime.GC()
	}
	return b, loaded
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func isVaried[In any](inputs []In) bool {
	if len(inputs) == 1 {
		return false
	}
	first := fingerprintInput(inputs[0])
	return slices.ContainsFunc(inputs[1:min(len(inputs), variedWithin)], func(in In) bool { return fingerprintInput(in) != first })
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
