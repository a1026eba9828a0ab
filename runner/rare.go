package runner

import (
	"cmp"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/abbench/abbench/runner/worker"
)

// spanFor returns how long a worker must run for a rare cost to count truly, given
// the time between two and its share of that time. The larger it is, the more
// times it must be met.
func spanFor(cycle, share float64) time.Duration {
	const cyclesPerShare, mostCycles = 50, 5
	return time.Duration(min(cycle*min(cyclesPerShare*share, mostCycles), float64(time.Hour)))
}

// A turn's excess over its usual time is suspect, or too large for drift, from
// these multiples of that time. Below a millisecond it may be an interrupt.
const suspect, plain, leastLump = 0.15, 2, float64(time.Millisecond)

// lumps returns the turns' excesses over their usual time that reach a multiple of it.
func lumps(turns []stride, multiple float64) (found []float64) {
	byCost := func(a, b stride) int { return cmp.Compare(a.ns/float64(a.n), b.ns/float64(b.n)) }
	typical := slices.SortedFunc(slices.Values(turns), byCost)[len(turns)/3]
	for _, t := range turns {
		usual := float64(t.n) * typical.ns / float64(typical.n)
		if t.ns-usual > max(leastLump, multiple*usual) {
			found = append(found, t.ns-usual)
		}
	}
	return found
}

func totalNS(turns []stride) (ns float64) {
	for _, t := range turns {
		ns += t.ns
	}
	return ns
}

// spanForLumps looks for rare costs in the turns that a worker has taken. Only in
// short turns do they stand out, and one may be the machine's doing, so on a
// suspicion the worker runs on to see it again.
func spanForLumps(m member, seen []stride) (time.Duration, error) {
	if len(seen) == 0 || len(lumps(seen, suspect)) == 0 {
		return 0, nil
	}
	n := seen[0].n
	short := slices.DeleteFunc(slices.Clone(seen), func(t stride) bool { return t.n > 2*n })
	for left := totalNS(seen); left > 0 && len(lumps(short, plain)) < 2; {
		timing, err := m.take(worker.Turn{N: n})
		if err != nil {
			return 0, err
		}
		short, left = append(short, stride{n: n, ns: timing.NS}), left-max(timing.WallNS, float64(shortestTurn))
	}
	found := lumps(short, plain)
	if len(found) == 0 || len(found) == 1 && len(lumps(seen, suspect)) == 1 && len(lumps(seen, plain)) == 1 {
		return 0, nil // there was none, or it did not come again
	}
	return spanFor(totalNS(short)/float64(len(found)), floats.Sum(found)/totalNS(short)), nil
}

// garbage is what the variants' allocations ask of a plan.
type garbage struct {
	// matters reports a variant that would pay for the pages of a fresh heap.
	matters bool
	// span is for the variant that needs the longest, and collection is the most
	// that one takes.
	span, collection time.Duration
}

// garbage works out how often the variants make the collector run.
func (p *pacer) garbage() (g garbage, err error) {
	// Below this many bytes per nanosecond, memory costs well under 1% of the time.
	const slowAllocation = 0.005
	for v, m := range p.team {
		last := p.known[v][len(p.known[v])-1]
		rate := last.bytes / (last.ns + p.setup[v])
		if rate < slowAllocation || last.ns > float64(wholeRun/4) {
			continue
		}
		heap, err := m.take(worker.Turn{N: 1, Inspect: true})
		if err != nil {
			return g, err
		}
		g.matters = true
		if cycle := max(heap.Headroom/rate, 1); cycle < float64(time.Hour) { // or else the collector is off
			g.span, g.collection = max(g.span, spanFor(cycle, heap.CollectionNS/cycle)), max(g.collection, time.Duration(heap.CollectionNS))
		}
	}
	return g, nil
}
