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
	// excused is set once a replicate has been dropped for a stall.
	excused bool
}

// size fits a cell's replicates to its share of the budget.
func (v *visitor) size(share time.Duration) {
	const usualReplicates, longestPerWorker = 32, 100 * time.Millisecond
	offsets, variants := time.Duration(v.offsets), time.Duration(len(v.turns))
	room := func(replicates time.Duration) time.Duration { return share/replicates/offsets - v.startUp }

	length := min(room(usualReplicates), longestPerWorker*variants)
	// Fewer and longer replicates are better than ones that are mostly start-up,
	// or that end before a variant has paid its rare costs.
	length = max(length, min(3*v.startUp, room(10)), min(v.span*variants, room(fewestReplicates)))

	// The heap finds its size over the first collections.
	if v.warmUps = 1; v.allocates {
		v.warmUps += int(min(v.span*variants/4, length/8) / v.pass)
	}
	if v.pass < length/16 {
		v.warmUps++ // the first is cut short
	}
	v.passes = max(2, (int(length/v.pass)-v.warmUps)&^1)
	if v.pass > wholeRun/4 && 3*v.pass > length {
		// Only one pass this long may fit, and most need no warming up.
		v.warmUps, v.passes = 0, 1
		if v.coldness > v.pass/10 {
			v.warmUps = 1
		}
	}
	v.cost = (v.startUp + time.Duration(v.warmUps+v.passes)*v.pass) * offsets
	// A cost that falls in few replicates is set aside with the outliers.
	if 5*time.Duration(v.passes)*v.pass < v.span*variants {
		v.Notes = append(v.Notes, "Few replicates are long enough to meet a rare cost, such as a garbage collection, so it may be underpriced: raise --budget.")
	}
}

// visit adds one replicate to the cell.
func (r *Runner) visit(ctx context.Context, v *visitor) (err error) {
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
		if t.close(); err == nil {
			v.cost = r.Now().Sub(start)
		}
	}()

	if err := r.warmUp(v, t); err != nil {
		return err
	}
	// The count is fixed beforehand, since stopping by the clock would tend to stop
	// just after a rare cost. The clock only guards against a plan gone wrong.
	overdue := r.Now().Add(3 * time.Duration(v.passes*v.offsets) * v.pass)
	timings, err := r.alternate(t, v.turns, v.passes, func() bool { return r.Now().After(overdue) })
	if err != nil {
		return err
	}
	if !v.excused && v.stalled(timings) {
		v.excused = true
		return errStalled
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

// errStalled drops a replicate that the machine was suspended in. A cell gets that
// only once, so code that really sleeps now and then still pays for it.
var errStalled = errors.New("the machine stalled")

func (v *visitor) stalled(timings [][]worker.Timing) bool {
	longest := float64(max(wholeRun/4, 10*v.pass))
	return slices.ContainsFunc(slices.Concat(timings...), func(t worker.Timing) bool { return t.WallNS-t.CPUNS > longest })
}

// warmUp leaves the workers at a random point of whatever cycle their costs have,
// so that no rounding is common to all replicates. It is the same point for all,
// so that equal code pays alike.
func (r *Runner) warmUp(v *visitor, t team) error {
	if v.warmUps == 0 {
		return nil
	}
	first, share := slices.Clone(v.turns), 1-r.random().Float64()
	for i := range first {
		if first[i].N = int(math.Ceil(share * float64(first[i].N))); v.allocates {
			first[i].Age = share
		}
	}
	if _, err := r.alternate(t, first, 1, nil); err != nil {
		return err
	}
	_, err := r.alternate(t, v.turns, v.warmUps-1, nil)
	return err
}

// total sums a worker's turns of n operations each. Every turn counts, so a rare
// cost keeps its weight. The first and last count less: otherwise a cost that
// recurs every so many operations is rounded up or down to a whole number of
// times, and in the same direction in every fresh process.
func total(timings []worker.Timing, n int) results.Sample {
	s := results.Sample{Ops: int64(n) * int64(len(timings))}
	ramp := float64(len(timings)) / 4
	weight := func(i int) float64 {
		fromEnd := float64(min(i, len(timings)-1-i)) + 0.5
		return 1 - math.Cos(math.Pi*min(1, fromEnd/ramp))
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
