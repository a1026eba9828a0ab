package runner

import (
	"cmp"
	"slices"
	"time"

	"github.com/abbench/abbench/runner/worker"
)

// lengthTolerance is how far time per operation may differ between short and
// long turns before the turns are lengthened.
const lengthTolerance = 0.03

// A ladder lengthens turns until their time per operation is that of a long run.
type ladder struct {
	*Runner
	pacer *pacer
	long  time.Duration
	// longRuns holds the times per operation of the long runs, by run and variant.
	longRuns [][]float64
}

// climb returns the turn length to use, or false if only long runs will do.
func (l *ladder) climb(length time.Duration) (time.Duration, bool, error) {
	const rung = 4
	for _, known := range l.pacer.known {
		// One long operation makes a turn as long as a long run already.
		length = max(length, min(time.Duration(known[0].ns), l.long))
	}
	for first := true; length*3 <= l.long; length, first = length*rung, false {
		depends, err := l.depends(length)
		switch {
		case err != nil:
			return 0, false, err
		case !depends && first:
			return length, true, nil
		case !depends:
			// What is left of the dependence may be just under the tolerance.
			return length * 2, true, nil
		}
	}
	return length, len(l.longRuns) == 0, nil
}

// depends reports whether, for some variant, every try at length lies to one side
// of every long run. The machine's speed drifts, so one try would prove little.
func (l *ladder) depends(length time.Duration) (bool, error) {
	const tries = 3
	var shortRuns [][]float64
	for try := range tries {
		short, err := l.perOp(length, int(max(2, l.long/length/2)))
		if err != nil {
			return false, err
		}
		shortRuns = append(shortRuns, short)
		if try == len(l.longRuns) {
			long, err := l.perOp(l.long, 1)
			if err != nil {
				return false, err
			}
			l.longRuns = append(l.longRuns, long)
		}
		if !apart(shortRuns, l.longRuns) && !apart(l.longRuns, shortRuns) {
			return false, nil
		}
	}
	return true, nil
}

// apart reports whether, for some variant, all of high clearly exceed all of low.
func apart(low, high [][]float64) bool {
	for v := range low[0] {
		byVariant := func(a, b []float64) int { return cmp.Compare(a[v], b[v]) }
		if slices.MinFunc(high, byVariant)[v] > slices.MaxFunc(low, byVariant)[v]*(1+lengthTolerance) {
			return true
		}
	}
	return false
}

func (l *ladder) perOp(length time.Duration, passes int) ([]float64, error) {
	turns, err := l.pacer.turns(length)
	if err != nil {
		return nil, err
	}
	timings, err := l.alternate(l.pacer.team, turns, passes, nil)
	if err != nil {
		return nil, err
	}
	perOp := make([]float64, len(timings))
	for v, own := range timings {
		var mean worker.Timing
		for _, t := range own {
			mean.NS += t.NS / float64(passes)
			mean.WallNS += t.WallNS / float64(passes)
		}
		perOp[v] = mean.NS / float64(turns[v].N)
		l.pacer.learn(v, turns[v].N, mean)
	}
	return perOp, nil
}
