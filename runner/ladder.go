package runner

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/abbench/abbench/runner/worker"
)

// lengthTolerance is how far time per operation may differ between short and
// long turns before the turns are lengthened.
const lengthTolerance = 0.03

// rung is the factor between two lengths that are compared.
const rung = 4

// A ladder lengthens turns until their time per operation is that of a long run.
type ladder struct {
	*Runner
	pacer *pacer
	// others are the workers at further offsets. They take part in short turns, as
	// they will in a replicate, since they too leave the caches cold.
	others team
	long   time.Duration
	// slack is the gap that a garbage collection more or less can make.
	slack float64
	// longRuns holds the times per operation of the long runs, by run and variant.
	longRuns [][]float64
	longer   []float64 // by variant, a rung beyond those; nil until it is needed
	// grows reports a time per operation that rises with the count.
	grows bool
	// seen holds every turn, by variant.
	seen map[int][]stride
}

// climb returns the length that turns need, from the least that they may have.
func (l *ladder) climb(length time.Duration) (time.Duration, error) {
	l.seen = map[int][]stride{}
	for _, known := range l.pacer.known {
		length = max(length, time.Duration(known[0].ns))
	}
	if length*3 > l.long {
		fixed, err := l.fixedCost()
		return max(length, time.Duration(fixed/lengthTolerance)), err
	}
	// A cost for each turn, such as cold caches, fades as turns lengthen, so its
	// size says how long they must be. Then only a gross gap is not just noise.
	for tolerable := lengthTolerance; length*3 <= l.long; {
		excess, shortfall, err := l.gaps(length, tolerable+l.slack)
		switch {
		case err != nil:
			return 0, err
		case shortfall > 0:
			if l.grows, err = l.keepsGrowing(); l.grows || err != nil {
				return wholeRun, err
			}
			length *= rung
		case excess > 0:
			length = time.Duration(float64(length) * max(2, excess/(1+excess)/lengthTolerance))
			tolerable = 3 * lengthTolerance
		default:
			return length, nil
		}
	}
	return length, nil
}

// keepsGrowing reports a time per operation that is higher again beyond the long runs.
func (l *ladder) keepsGrowing() (bool, error) {
	if l.longer == nil {
		longer, err := l.perOp(l.pacer.team, rung*l.long, 1)
		if err != nil {
			return false, err
		}
		l.longer = longer
	}
	return gap(l.longRuns, [][]float64{l.longer}, 3*lengthTolerance+l.slack) > 0, nil
}

// fixedCost returns the part of a slow operation's time that a run pays only once,
// such as set-up that it does not take off the clock.
func (l *ladder) fixedCost() (most float64, err error) {
	const count, tries, plain = 3, 2, 0.25
	for v, m := range l.pacer.team {
		if one := l.pacer.known[v][0].ns; one*count > float64(wholeRun) || one*count*3 < float64(l.long) {
			continue // `go test` too runs it once or twice; or it is not the slow one
		}
		least := math.Inf(1)
		for try := 0; try < tries && least > 0; try++ {
			one, err := m.take(worker.Turn{N: 1})
			if err != nil {
				return 0, err
			}
			several, err := m.take(worker.Turn{N: count})
			if err != nil {
				return 0, err
			}
			if least = min(least, (count*one.NS-several.NS)/(count-1)); least < plain*one.NS {
				least = 0
			}
		}
		most = max(most, least)
	}
	return most, nil
}

// gaps returns by how much some variant is plainly slower at length than in a long
// run, and by how much plainly faster. The machine's speed drifts, so one try
// would prove little.
func (l *ladder) gaps(length time.Duration, tolerable float64) (excess, shortfall float64, err error) {
	const tries = 3
	var shortRuns [][]float64
	for try := range tries {
		all := slices.Concat(l.pacer.team, l.others)
		short, err := l.perOp(all, length, max(2, int(l.long/length)*len(l.pacer.team)/len(all)*2/3))
		if err != nil {
			return 0, 0, err
		}
		shortRuns = append(shortRuns, short)
		if try == len(l.longRuns) {
			long, err := l.perOp(l.pacer.team, l.long, 1)
			if err != nil {
				return 0, 0, err
			}
			l.longRuns = append(l.longRuns, long)
		}
		if excess, shortfall = gap(l.longRuns, shortRuns, tolerable), gap(shortRuns, l.longRuns, tolerable); excess+shortfall == 0 {
			break
		}
	}
	return excess, shortfall, nil
}

// gap returns the most by which high exceeds low on average, among the variants
// for which all of high exceed all of low by more than is tolerable.
func gap(low, high [][]float64, tolerable float64) (most float64) {
	for v := range low[0] {
		own := func(runs [][]float64) (times []float64) {
			for _, run := range runs {
				times = append(times, run[v])
			}
			return times
		}
		if lows, highs := own(low), own(high); slices.Min(highs) > slices.Max(lows)*(1+tolerable) {
			most = max(most, stat.Mean(highs, nil)/stat.Mean(lows, nil)-1)
		}
	}
	return most
}

// perOp times the pacer's workers, with which t begins.
func (l *ladder) perOp(t team, length time.Duration, passes int) ([]float64, error) {
	turns, err := l.pacer.turns(length)
	if err != nil {
		return nil, err
	}
	timings, err := l.alternate(t, turns, passes, nil)
	if err != nil {
		return nil, err
	}
	perOp := make([]float64, len(turns))
	for v, own := range timings[:len(turns)] {
		var mean worker.Timing
		for _, t := range own {
			l.seen[v] = append(l.seen[v], stride{n: turns[v].N, ns: t.NS})
			mean.NS += t.NS / float64(passes)
			mean.WallNS += t.WallNS / float64(passes)
		}
		perOp[v] = mean.NS / float64(turns[v].N)
		l.pacer.learn(v, turns[v].N, mean)
	}
	return perOp, nil
}
