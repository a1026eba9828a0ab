package runner

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/abbench/abbench/runner/worker"
)

// mostOps is where `go test` too gives up on making a benchmark take longer.
const mostOps = 1e9

var errConstantTime = errors.New("its time does not grow with the number of operations: does it loop over b.N, or n?")

// A stride is a number of operations and the nanoseconds that they take, timed
// or not, beyond the set-up that every turn pays.
type stride struct {
	n     int
	ns    float64
	bytes float64 // allocated
}

// A pacer finds the operation counts that give a probe's workers turns of some length.
type pacer struct {
	team  team
	setup []float64  // by variant
	known [][]stride // by variant, ascending
	// coldness is what the first operations of all variants took beyond later ones.
	coldness time.Duration
}

func newPacer(t team) (*pacer, error) {
	p := &pacer{team: t, setup: make([]float64, len(t)), known: make([][]stride, len(t))}
	for v, m := range t {
		// The first operation may build what later ones use, so it never counts.
		const warmUps, long = 3, float64(20 * time.Millisecond)
		first, err := m.take(worker.Turn{N: 1})
		if err != nil {
			return nil, err
		}
		var timing worker.Timing
		p.setup[v] = math.Inf(1)
		for i := 1; i < warmUps && timing.WallNS < long; i++ {
			if timing, err = m.take(worker.Turn{N: 1}); err != nil {
				return nil, err
			}
			p.setup[v] = min(p.setup[v], max(0, timing.WallNS-timing.NS))
		}
		p.coldness += time.Duration(max(0, first.WallNS-timing.WallNS))
		p.known[v] = []stride{p.strideOf(v, 1, timing)}
	}
	return p, nil
}

func (p *pacer) strideOf(v, n int, t worker.Timing) stride {
	return stride{n, max(t.WallNS-p.setup[v], min(t.NS, t.WallNS), 1), t.AllocBytes}
}

// learn replaces what is known about counts near n with a better measurement.
func (p *pacer) learn(v, n int, t worker.Timing) {
	known := slices.DeleteFunc(p.known[v], func(s stride) bool { return s.n > n/4 && s.n < n*4 })
	known = append(known, p.strideOf(v, n, t))
	slices.SortFunc(known, func(a, b stride) int { return cmp.Compare(a.n, b.n) })
	p.known[v] = known
}

// reach returns the count at which variant v takes about length. It gets there
// in steps, because the cost of an operation may grow with their number.
func (p *pacer) reach(v int, length float64) (int, error) {
	const mostGrowth = 8
	known := p.known[v]
	for last := known[len(known)-1]; last.ns < length*0.6; last = known[len(known)-1] {
		if last.n >= mostOps {
			return 0, fmt.Errorf("%s: %w", p.team[v].name, errConstantTime)
		}
		growth := length / last.ns
		if i := len(known) - 2; i >= 0 && last.ns > length/mostGrowth {
			// Most of the time so far may be a cost that does not grow.
			each := max(last.ns-known[i].ns, 1) / float64(last.n-known[i].n)
			growth = max(growth, 1+(length-last.ns)/each/float64(last.n))
		}
		n := int(min(math.Ceil(float64(last.n)*min(growth, mostGrowth)), mostOps))
		timing, err := p.team[v].take(worker.Turn{N: n})
		if err != nil {
			return 0, err
		}
		if timing.NS < float64(n)*leastOpNS {
			return 0, fmt.Errorf("%s: %w", p.team[v].name, errConstantTime)
		}
		known = append(known, p.strideOf(v, n, timing))
	}
	p.known[v] = known
	nearest := slices.MinFunc(known, func(a, b stride) int {
		return cmp.Compare(math.Abs(math.Log(a.ns/length)), math.Abs(math.Log(b.ns/length)))
	})
	return int(min(max(1, math.Round(float64(nearest.n)*length/nearest.ns)), mostOps)), nil
}

// leastOpNS is less than any loop can take for one pass.
const leastOpNS = 0.005

// turns returns each variant's turn for a length.
func (p *pacer) turns(length time.Duration) ([]worker.Turn, error) {
	turns := make([]worker.Turn, len(p.team))
	for v := range turns {
		n, err := p.reach(v, float64(length))
		if err != nil {
			return nil, err
		}
		turns[v].N = n
	}
	return level(turns), nil
}

// level gives variants of about the baseline's speed the baseline's count, since
// code that allocates is only comparable at equal counts. The others keep turns
// of equal time, so that what a turn costs beyond its operations cancels.
func level(turns []worker.Turn) []worker.Turn {
	const near = 1.5
	for v := range turns {
		if ratio := float64(turns[v].N) / float64(turns[0].N); ratio <= near && ratio >= 1/near {
			turns[v].N = turns[0].N
		}
	}
	return turns
}
