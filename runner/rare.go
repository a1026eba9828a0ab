package runner

import (
	"cmp"
	"slices"
	"time"

	"github.com/abbench/abbench/runner/worker"
)

// spanFor returns how long a worker must run for a rare cost to count truly, given
// the time between two and its share of that time. The larger it is, the more
// times it must be met.
func spanFor(cycle, share float64) time.Duration {
	const cyclesPerShare, mostCycles = 50, 5
	return time.Duration(min(cycle*min(cyclesPerShare*share, mostCycles), float64(time.Hour)))
}

// lumps returns the costs that few turns paid and that are too large to be an
// interrupt or drift, and the time of all the turns.
func lumps(turns []stride) (found []float64, total float64) {
	const least, leastShare = float64(time.Millisecond), 0.1
	byCost := func(a, b stride) int { return cmp.Compare(a.ns/float64(a.n), b.ns/float64(b.n)) }
	usual := slices.SortedFunc(slices.Values(turns), byCost)[len(turns)/4]
	for _, t := range turns {
		total += t.ns
		if lump := t.ns - float64(t.n)*usual.ns/float64(usual.n); lump > max(least, leastShare*t.ns) {
			found = append(found, lump)
		}
	}
	return found, total
}

// spanForLumps looks for rare costs in the turns that a worker has taken. One lump
// may be the machine's doing, so the worker runs on to see if it comes again.
func spanForLumps(m member, turn worker.Turn, seen []stride) (time.Duration, error) {
	if len(seen) == 0 {
		return 0, nil
	}
	found, total := lumps(seen)
	if len(found) == 1 {
		for left := 1.5 * total; left > 0; {
			timing, err := m.take(turn)
			if err != nil {
				return 0, err
			}
			seen, left = append(seen, stride{turn.N, timing.NS}), left-max(timing.WallNS, float64(shortestTurn))
		}
		found, total = lumps(seen)
	}
	if len(found) < 2 {
		return 0, nil
	}
	var sum float64
	for _, lump := range found {
		sum += lump
	}
	// A long turn may hold several, so they are counted by the smallest.
	return spanFor(total*slices.Min(found)/sum, sum/total), nil
}

// spanForGarbage works out how often a variant makes the collector run, from one
// of its turns. It also reports whether the variant allocates enough to matter.
func spanForGarbage(m member, t worker.Timing) (span time.Duration, allocates bool, err error) {
	// Below this many bytes per nanosecond, memory costs well under 1% of the time.
	const slowAllocation = 0.005
	rate := t.AllocBytes / t.WallNS
	if rate < slowAllocation || t.WallNS > float64(wholeRun/4) {
		return 0, false, nil
	}
	heap, err := m.take(worker.Turn{N: 1, Inspect: true})
	cycle := max(heap.Headroom/rate, 1)
	if cycle > float64(time.Hour) {
		return 0, true, err // the collector is off
	}
	return spanFor(cycle, heap.CollectionNS/cycle), true, err
}
