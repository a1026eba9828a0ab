package runner

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/worker"
)

// A visitor makes the replicates of one cell.
type visitor struct {
	*Cell
	plan
	// warmUps and passes count the passes that are dropped and kept.
	warmUps, passes int
	cost            time.Duration // of one replicate
}

// size fits a cell's replicates to its share of the budget.
func (v *visitor) size(share time.Duration) {
	const usualReplicates, longestPerWorker, collections = 16, 100 * time.Millisecond, 3
	offsets, variants := time.Duration(v.offsets), time.Duration(len(v.turns))
	room := func(replicates time.Duration) time.Duration { return share/replicates/offsets - v.startUp }

	length := min(room(usualReplicates), longestPerWorker*variants)
	// Fewer and longer replicates are better than ones that are mostly start-up,
	// or that end before a variant has paid for its garbage.
	length = max(length, min(v.startUp, room(10)), min((collections+1)*v.collection*variants, room(fewestReplicates)))

	// The heap finds its size over the first collections.
	v.warmUps = 1 + int(min(v.collection*variants, length/8)/v.pass)
	v.passes = max(2, (int(length/v.pass)-v.warmUps)&^1)
	if v.pass > wholeRun/4 && 3*v.pass > length {
		// Only one pass this long may fit, and most need no warming up.
		v.warmUps, v.passes = 0, 1
		if v.coldness > v.pass/10 {
			v.warmUps = 1
		}
	}
	v.cost = (v.startUp + time.Duration(v.warmUps+v.passes)*v.pass) * offsets
	// A collection that falls in few replicates is set aside with the outliers.
	if 4*time.Duration(v.passes)*v.pass < v.collection*variants {
		v.Notes = append(v.Notes, "Few replicates are long enough to meet a garbage collection, so allocation may be underpriced: raise --budget.")
	}
}

// visit adds one replicate to the cell.
func (r *Runner) visit(ctx context.Context, v *visitor) error {
	layout, err := r.layout(ctx, v.Cell, len(v.Replicates))
	if err != nil {
		return err
	}
	start := r.Now()
	// Seeds stay within 32 bits, so that any JSON reader keeps them whole.
	replicate := results.Replicate{Layout: layout.ID, Seed: uint64(r.random().Uint32())}
	t, err := r.assemble(ctx, v.Cell, layout, replicate.Seed, v.Procs)
	if err != nil {
		return err
	}
	defer func() {
		t.close()
		v.cost = r.Now().Sub(start)
	}()

	if v.allocates && v.warmUps > 0 {
		// All start at one point of the collector's cycle, so that equal code pays alike.
		aging := slices.Repeat([]worker.Turn{{N: 1, Age: 1 - r.random().Float64()}}, len(v.turns))
		if _, err := r.alternate(t, aging, 1, nil); err != nil {
			return err
		}
	}
	if _, err := r.alternate(t, v.turns, v.warmUps, nil); err != nil {
		return err
	}
	// The count is fixed beforehand, since stopping by the clock would tend to stop
	// just after a rare cost. The clock only guards against a plan gone wrong.
	overdue := r.Now().Add(3 * time.Duration(v.passes*v.offsets) * v.pass)
	timings, err := r.alternate(t, v.turns, v.passes, func() bool { return r.Now().After(overdue) })
	if err != nil {
		return err
	}
	for i, m := range t {
		sample := total(timings[i], v.turns[m.Variant].N)
		if !(sample.NS > 0) {
			return errors.New(m.name + ": the clock did not run")
		}
		sample.Variant, sample.Offset = m.Variant, m.Offset
		replicate.Samples = append(replicate.Samples, sample)
	}
	v.Replicates = append(v.Replicates, replicate)
	return nil
}

// total sums a worker's turns of n operations each. Every turn counts, so a rare
// cost keeps its weight. The first and last count less: otherwise a cost that
// recurs every so many operations is rounded up or down to a whole number of
// times, and in the same direction in every fresh process.
func total(timings []worker.Timing, n int) results.Sample {
	s := results.Sample{Ops: int64(n) * int64(len(timings))}
	ramp := math.Max(1, float64(len(timings))/4)
	weight := func(i int) float64 {
		pair, pairs := i/2, (len(timings)+1)/2
		return min(1, (2*float64(min(pair, pairs-1-pair))+1)/ramp)
	}
	var weights float64
	for i := range timings {
		weights += weight(i)
	}
	for i, t := range timings {
		share := weight(i) / weights
		s.NS += t.NS * share * float64(len(timings))
		s.AllocBytes += t.AllocBytes * share / float64(n)
		s.Allocs += t.Allocs * share / float64(n)
		for unit, value := range t.Metrics {
			if s.Metrics == nil {
				s.Metrics = map[string]float64{}
			}
			s.Metrics[unit] += value * share
		}
	}
	return s
}
