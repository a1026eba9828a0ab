package measure

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// mostDisturbance keeps the share of the time that other programs took below 1.
const mostDisturbance = 0.9

// A finish is how one worker's run ended.
type finish struct {
	probe.Event
	fault       *stumble
	disturbance float64
}

// makeStep makes a step with workers that wait at its benchmark. It reports whether they can go on.
func (p *pass) makeStep(ctx context.Context, st *step, walkers []*walker) (goOn bool, err error) {
	var order probe.Order
	p.locked(func() {
		st.made = st.cell.mode
		order = probe.Order{Length: st.length, Watch: st.cell.mayWiden() || st.made.method == results.Sliced}
		if st.cell.mayWiden() {
			order.Procs = 1
		}
		p.report("timing", st.cell)
	})
	began := time.Now()
	var finishes []finish
	if st.made.method == results.Sliced {
		finishes = p.together(walkers, order)
	} else {
		finishes = p.inTurn(walkers, order)
	}
	for i, f := range finishes {
		if f.fault != nil {
			p.refund(time.Since(began) / time.Duration(p.Supervisor.Lanes())) // a hang must not take the others' time
			fatal := slices.ContainsFunc(finishes, func(f finish) bool { return f.fault != nil && f.fault.fatal })
			err := p.handleStumble(ctx, walkers[i], f.fault, st)
			return err == nil && !fatal, err
		}
	}
	st.took += time.Since(began)
	p.locked(func() { p.record(st, walkers, finishes) })
	return true, nil
}

// together starts all workers on the lane's CPU, and lets the kernel alternate them.
func (p *pass) together(walkers []*walker, order probe.Order) []finish {
	order.Sharers = len(walkers)
	finishes := make([]finish, len(walkers))
	awaitAll := func(include func(finish) bool, start func(*walker)) {
		var running sync.WaitGroup
		for i, w := range walkers {
			if include(finishes[i]) {
				start(w)
				running.Go(func() { finishes[i].Event, finishes[i].fault = w.await() })
			}
		}
		running.Wait()
	}
	awaitAll(func(finish) bool { return true }, func(w *walker) {
		w.Pin(p.lane)
		w.enter(order)
	})
	awaitAll(func(f finish) bool { return f.State == probe.Ready }, func(w *walker) { w.Order(order) })
	return finishes
}

// inTurn gives the whole machine to one worker after another.
func (p *pass) inTurn(walkers []*walker, order probe.Order) []finish {
	p.machine.RUnlock()
	p.machine.Lock()
	defer p.machine.RLock()
	defer p.machine.Unlock()
	finishes := make([]finish, len(walkers))
	for i, w := range walkers {
		w.Unpin()
		undo := p.preferIfCrowded(w.Process)
		meter, began := process.StartMeter(w.Process), time.Now()
		w.enter(order)
		finishes[i].Event, finishes[i].fault = w.await()
		finishes[i].disturbance = min(float64(meter.Delays()[0])/float64(time.Since(began)), mostDisturbance)
		undo()
	}
	return finishes
}

// record adds the workers' results to a step, and the step to its cell once it has every variant's.
func (p *pass) record(st *step, walkers []*walker, finishes []finish) {
	c := st.cell
	for i, f := range finishes {
		r := f.Result
		st.samples = append(st.samples, results.Sample{
			Variant: walkers[i].variant, Offset: walkers[i].offset, Ops: r.Ops, NS: r.NS,
			AllocBytes: float64(r.AllocBytes), Allocs: float64(r.Allocs), Bytes: float64(r.Bytes), Metrics: r.Metrics,
			PeakBytes: float64(r.PeakBytes), Disturbance: f.disturbance,
		})
		st.seen = st.seen.or(observationOf(r))
		st.cutShort = st.cutShort || r.Length < p.WholeRun && st.length < p.WholeRun
		c.planned.NoTime = c.planned.NoTime || r.NoTime
		c.planned.Bytes = max(c.planned.Bytes, float64(r.Bytes))
		if r.Shortened && st.length == p.WholeRun {
			c.warn(WarnShortened, "Most of this benchmark's time is off the clock, so its runs end after fewer operations than those of `go test`.")
		}
	}
	if len(st.samples) < len(c.planned.Variants) {
		return
	}
	slices.SortFunc(st.samples, func(a, b results.Sample) int { return a.Variant - b.Variant })
	r := run{fidelity: st.ticket.fidelity, place: st.ticket.place}
	if !st.cutShort {
		r.fidelity = max(r.fidelity, whole) // one slow operation can fill a whole run
	}
	r.Replicate = results.Replicate{Layout: p.layouts[0].ID, Seed: p.Seed, Whole: !st.cutShort, Samples: st.samples}
	c.finish(st.ticket)
	p.steps = slices.DeleteFunc(p.steps, func(other *step) bool { return other == st })
	p.add(c, r, st.made, st.seen, st.took)
}

func (o observation) or(other observation) observation {
	return observation{o.Or(other.Habits), o.collects || other.collects, o.large || other.large}
}
