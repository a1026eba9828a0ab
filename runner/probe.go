package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/abbench/abbench/runner/worker"
)

const (
	// shortestTurn is short enough for drift to fall on all variants alike.
	shortestTurn = time.Millisecond
	// crowdedTurn is for workers that share CPUs with the coordinator.
	crowdedTurn = 4 * time.Millisecond
	// wholeRun is the length of a run of `go test -bench`.
	wholeRun = time.Second
)

// A plan is what the probe learned about a cell.
type plan struct {
	turns   []worker.Turn // by variant
	offsets int
	// startUp is the time to start and end the workers for one offset, and pass
	// the time for each of them to take a turn.
	startUp, pass time.Duration
	// coldness is the part of startUp that the first pass pays.
	coldness time.Duration
	// allocates reports a variant that would pay for the pages of a fresh heap.
	allocates bool
	// span is how long a worker must run for its rare costs, such as garbage
	// collections or flushes, to count truly.
	span time.Duration
}

// probe plans a cell that has share of the budget, and may take up to most if its
// turns must be long.
func (r *Runner) probe(ctx context.Context, c *Cell, share, most time.Duration) (plan, error) {
	layout, err := r.layout(ctx, c, 0)
	if err != nil {
		return plan{}, err
	}
	p := plan{offsets: len(layout.Offsets)}
	chosen := c.Procs == 0
	if chosen {
		if c.Procs, err = r.probeCPUs(ctx, c, Layout{layout.ID, layout.Offsets[:1]}); err != nil {
			return p, err
		}
	}

	start := r.Now()
	t, err := r.assemble(ctx, c, layout, r.Seed, c.Procs)
	if chosen && errors.Is(err, ErrNotWithTheseCPUs) {
		c.Procs = r.CPUs
		t, err = r.assemble(ctx, c, layout, r.Seed, c.Procs)
	}
	if err != nil {
		return p, err
	}
	p.startUp = r.Now().Sub(start) / time.Duration(p.offsets)
	err = r.probeTurns(c, t, &p, share, most)
	start = r.Now()
	t.close()
	p.startUp += r.Now().Sub(start) / time.Duration(p.offsets)
	return p, err
}

// probeCPUs returns all CPUs for code that keeps more than one busy, and else 1.
func (r *Runner) probeCPUs(ctx context.Context, c *Cell, l Layout) (int, error) {
	if r.CPUs == 1 {
		return 1, nil
	}
	t, err := r.assemble(ctx, c, l, r.Seed, r.CPUs)
	if err != nil {
		return 0, err
	}
	defer t.close()
	pacer, err := newPacer(t)
	if err != nil {
		return 0, err
	}
	// In a short turn the runtime's own threads can pass for the subject's, so a
	// long one must agree.
	for _, length := range []time.Duration{3 * time.Millisecond, 30 * time.Millisecond} {
		if busy, err := pacer.keepsCPUsBusy(length); err != nil || !busy {
			return 1, err
		}
	}
	return r.CPUs, nil
}

func (p *pacer) keepsCPUsBusy(length time.Duration) (bool, error) {
	const tries, busy = 3, 1.2
	turns, err := p.turns(length)
	if err != nil {
		return false, err
	}
	for v, m := range p.team {
		turns[v].Inspect = true
		for range tries {
			timing, err := m.take(turns[v])
			if err != nil {
				return false, err
			}
			if timing.Parallel || timing.CPUNS-timing.RuntimeNS > busy*timing.WallNS {
				return true, nil
			}
			if timing.WallNS > float64(4*length) {
				break
			}
		}
	}
	return false, nil
}

func (r *Runner) probeTurns(c *Cell, all team, p *plan, share, most time.Duration) error {
	var t, others team
	for i, m := range all {
		if i%p.offsets == 0 {
			t = append(t, m)
		} else {
			others = append(others, m)
		}
	}
	pacer, err := newPacer(t)
	if err != nil {
		return err
	}
	p.coldness = pacer.coldness
	p.startUp += p.coldness
	// Set-up is paid in every turn, so it should not be most of one.
	length := max(shortestTurn, time.Duration(slices.Max(pacer.setup)))
	if !r.Isolated || c.Procs > 1 {
		length = max(length, crowdedTurn)
	}
	workers := time.Duration(len(t))
	l := ladder{Runner: r, pacer: pacer, others: others, long: min(max(share/40/workers, 12*shortestTurn), wholeRun/4)}
	if err := r.probeGarbage(&l, p, length); err != nil {
		return err
	}
	needed, err := l.climb(length)
	if err != nil {
		return err
	}
	needed = min(needed, wholeRun)
	length = min(needed, max(l.long, most/(owedReplicates*workers*time.Duration(p.offsets))))
	if p.turns, err = pacer.turns(length); err != nil {
		return err
	}
	if l.grows {
		// Only at one count do the variants do the same job.
		fewest := slices.MinFunc(p.turns, func(a, b worker.Turn) int { return a.N - b.N })
		p.turns = slices.Repeat([]worker.Turn{fewest}, len(p.turns))
	}
	c.TurnNS = float64(length)
	// Turns of one operation are as long as it is, whatever the budget.
	if 3*length < needed && slices.ContainsFunc(p.turns, func(t worker.Turn) bool { return t.N > 1 }) {
		c.Notes = append(c.Notes, "The time per operation depends on how many run in a row, and the budget allows too few: "+
			"raise --budget, or call b.ResetTimer after set-up.")
	}

	for v, m := range t {
		p.turns[v].Collect = length >= wholeRun/4
		timing, took, err := r.rehearse(m, p.turns[v], max(length, time.Duration(pacer.known[v][0].ns))+time.Duration(pacer.setup[v]))
		if err != nil {
			return err
		}
		p.pass += took
		c.Bytes, c.Items = max(c.Bytes, timing.Bytes), max(c.Items, timing.Items)
		c.noteDilution(timing, p.turns[v].N)
		forLumps, err := spanForLumps(m, l.seen[v])
		if err != nil {
			return err
		}
		p.span = max(p.span, forLumps)
	}
	return nil
}

// probeGarbage comes before the ladder, which must not take a fresh heap or a
// collection for the effect of a turn's length.
func (r *Runner) probeGarbage(l *ladder, p *plan, length time.Duration) error {
	if _, err := l.pacer.turns(length); err != nil {
		return err
	}
	g, err := l.pacer.garbage()
	if err != nil || !g.matters {
		return err
	}
	p.allocates, p.span, l.slack = true, g.span, min(2*float64(g.collection)/float64(l.long), 0.1)
	aging := slices.Repeat([]worker.Turn{{N: 1, Age: 1 - r.random().Float64()}}, len(l.pacer.team))
	_, err = r.alternate(slices.Concat(l.pacer.team, l.others), aging, 1, nil)
	return err
}

// rehearse returns what a turn takes in all. One that took far more than its length
// may have met a rare cost, and is tried again.
func (r *Runner) rehearse(m member, turn worker.Turn, length time.Duration) (timing worker.Timing, took time.Duration, err error) {
	const tries = 3
	took = math.MaxInt64
	for try := 0; try < tries && took/2 > length && err == nil; try++ {
		start := r.Now()
		timing, err = m.take(turn)
		took = min(took, r.Now().Sub(start))
	}
	return timing, took, err
}

func (c *Cell) noteDilution(t worker.Timing, n int) {
	const note = "The call to the variant is over %.0f%% of this time, and pulls the ratio towards 1: give the variants a Loop."
	const share = 0.05
	if text := fmt.Sprintf(note, 100*share); t.CallNS > share*t.NS/float64(n) && !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}
