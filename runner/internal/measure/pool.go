package measure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/abbench/abbench/results"
)

// The warnings about an experiment's pool of inputs.
const (
	WarnGivenPool results.WarningCode = "given_pool"
	WarnPoolBound results.WarningCode = "pool_bound"
)

const (
	// poolGrowth is the factor between the sizes that are tried.
	poolGrowth = 4
	// unlearnable is how long the quickest variant must take over the whole pool. That
	// is several times the branches that today's predictors can remember.
	unlearnable = 2 * time.Millisecond
	// leastPoolEffect is the move of the ratio, from one size to the next, that counts.
	leastPoolEffect = 0.04
	// poolTrial is how long each variant runs at each size.
	poolTrial = 8 * time.Millisecond

	// mostPoolBytes bounds the memory of one worker's inputs.
	mostPoolBytes = 64 << 20
	// mostPool bounds their number.
	mostPool = 1 << 18
	// mostLoopPool leaves a variant that owns its loop enough operations on each input.
	mostLoopPool = 1 << 12
	// mostMaking bounds the time to make a pool that could still be learned.
	mostMaking = time.Second
	// usualMaking bounds it for a larger one.
	usualMaking = 100 * time.Millisecond
	// mostChecking bounds the slowest variant's time over the whole pool, on all of
	// which every replicate checks the outputs.
	mostChecking = 250 * time.Millisecond
)

// A trial is what the variants did on a pool of one size.
type trial struct {
	size int
	// logRatios holds each variant's against the baseline, and errors their standard errors.
	logRatios, errors []float64
	// quickest is the least time that a variant takes over the whole pool.
	quickest time.Duration
	// slowest is the most.
	slowest time.Duration

	varied    bool
	ownsLoop  bool
	heldBytes int64
	making    time.Duration
}

func (t trial) learnable() bool { return t.quickest < unlearnable }

// nextSize returns a larger pool that keeps within the bounds, or 0.
func (t trial) nextSize() int {
	most, making := mostPool, usualMaking
	if t.ownsLoop {
		most = mostLoopPool
	}
	if t.learnable() {
		making = mostMaking
	}
	for factor := poolGrowth; factor > 1; factor /= 2 {
		if t.slowest*time.Duration(factor) > mostChecking {
			continue
		}
		if t.size*factor <= most && t.heldBytes*int64(factor) <= mostPoolBytes && t.making*time.Duration(factor) <= making {
			return t.size * factor
		}
	}
	return 0
}

// moved returns a variant whose ratio plainly differs between two trials, or 0.
func moved(a, b trial) int {
	const errors = 3
	for v := 1; v < len(a.logRatios); v++ {
		if math.Abs(a.logRatios[v]-b.logRatios[v]) > max(leastPoolEffect, errors*math.Hypot(a.errors[v], b.errors[v])) {
			return v
		}
	}
	return 0
}

// growPool tries larger and larger pools until the ratio stops moving, and reports
// whether it did. It also stands still among pools that are all learned, so those cannot
// end the search.
func growPool(try func(size int) (trial, error)) (chosen trial, settled bool, err error) {
	chosen, err = try(1)
	if err != nil {
		return chosen, false, err
	}
	settled = !chosen.learnable()
	for size := chosen.nextSize(); size > 0; size = chosen.nextSize() {
		larger, err := try(size)
		if err != nil {
			return chosen, false, err
		}
		if !larger.varied && size >= poolGrowth*poolGrowth {
			larger.size = 1
			return larger, true, nil
		}
		settled = moved(chosen, larger) == 0
		if settled && !chosen.learnable() {
			break
		}
		chosen = larger
	}
	atMostInputs := chosen.size >= mostLoopPool
	return chosen, settled && (atMostInputs || !chosen.learnable()), nil
}

// choosePool sets the size of a cell's pool. Where one is given, it only looks whether
// that changes the answer.
func (v *visit) choosePool(ctx context.Context) error {
	c := v.cell
	e := c.planned.Runs[0].Experiment
	c.pool = cmp.Or(v.Pool, e.Pool)
	if e.OwnPool || e.FixedInput {
		return nil
	}
	t, err := v.startTeam(ctx, c.procs)
	if err != nil {
		return err
	}
	defer t.close()
	// What the first input sets up for all must not count as its size.
	if err := t.load(v.Seed, 1); err != nil {
		return err
	}
	best, settled, err := growPool(func(size int) (trial, error) { return v.tryPool(t, size) })
	switch {
	case err != nil:
		return err
	case c.pool > 0:
		return v.checkGivenPool(t, best)
	case !settled:
		c.warn(WarnPoolBound, "The pool reached its bound on memory or time before it was seen to be too large for the processor to learn. If the code branches on its data, make each input smaller, or set Pool.")
	}
	c.pool = best.size
	return nil
}

func (v *visit) checkGivenPool(t team, best trial) error {
	c := v.cell
	if c.pool >= best.size {
		return nil
	}
	given, err := v.tryPool(t, c.pool)
	if err != nil {
		return err
	}
	if variant := moved(given, best); variant > 0 {
		c.warn(WarnGivenPool, fmt.Sprintf("The given Pool changes the answer: %s reads about %+.0f%% with %d inputs, and %+.0f%% with %d. Leave Pool out, unless real inputs repeat that often.",
			c.planned.Variants[variant], 100*math.Expm1(given.logRatios[variant]), c.pool, 100*math.Expm1(best.logRatios[variant]), best.size))
	}
	return nil
}

func (v *visit) tryPool(t team, size int) (trial, error) {
	if err := t.load(v.Seed, size); err != nil {
		return trial{}, err
	}
	timings, _, err := t.slice(v.turn(), poolTrial)
	if err != nil {
		return trial{}, err
	}
	loaded := t.members[0].loaded
	result := trial{size: size, quickest: math.MaxInt64, varied: loaded.Varied, heldBytes: loaded.HeldBytes, making: loaded.Took}
	for variant, own := range timings {
		var logRatios []float64
		for pass, timing := range own {
			baseline := timings[0][pass]
			logRatios = append(logRatios, math.Log(timing.NS/float64(timing.Ops)/(baseline.NS/float64(baseline.Ops))))
		}
		var standardError float64
		if len(own) > 1 {
			standardError = stat.StdErr(stat.StdDev(logRatios, nil), float64(len(own)))
		}
		sample := total(own, false)
		result.logRatios = append(result.logRatios, stat.Mean(logRatios, nil))
		result.errors = append(result.errors, standardError)
		overPool := time.Duration(sample.NS / float64(sample.Ops) * float64(size))
		result.quickest = min(result.quickest, overPool)
		result.slowest = max(result.slowest, overPool)
		result.ownsLoop = result.ownsLoop || t.members[variant].loaded.CallNS == 0
	}
	return result, nil
}
