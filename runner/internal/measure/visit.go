package measure

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/runner/internal/worker"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// WarnCallCost marks a row whose times are mostly the harness's own.
const WarnCallCost results.WarningCode = "call_cost"

const (
	// shortTurn is short enough for drift to fall on all variants alike.
	shortTurn = time.Millisecond
	// crowdedTurn is for workers that share CPUs with the coordinator.
	crowdedTurn = 4 * time.Millisecond
	// shortVisit is how long each variant of an experiment runs in a short replicate.
	shortVisit = 20 * time.Millisecond
	// notableCallShare is the share of the time from which a row mentions the call.
	notableCallShare = 0.05
)

// A visit makes one run of an experiment's cell, with fresh processes and fresh inputs.
// It has the machine to itself, so nothing else touches the cell meanwhile.
type visit struct {
	*scheduler
	cell     *cell
	fidelity fidelity
	layouts  []compile.Layout
	random   *rand.Rand
}

func (s *scheduler) newVisit(r request) *job {
	v := &visit{scheduler: s, cell: r.cell, fidelity: r.fidelity, random: rand.New(rand.NewPCG(s.random.Uint64(), 0))}
	return &job{exclusive: true, run: func(ctx context.Context, _ int) error { return v.run(ctx) }}
}

func (v *visit) run(ctx context.Context) error {
	c := v.cell
	places := c.planned.Runs[0].Experiment.Binary.Offsets()
	place := c.nextPlace(places)
	if err := v.link(ctx, c.layouts.next(place, places)); err != nil {
		return err
	}
	v.Supervisor.LeaveFirstLane()
	v.report("timing", c)
	began := time.Now()
	err := v.prepare(ctx)
	if err == nil {
		err = v.measure(ctx, place)
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	v.refund(time.Since(began)) // a hang must not take the others' time
	c.fail(err)
	if errors.As(err, new(*Mismatch)) {
		return err
	}
	return nil
}

func (v *visit) link(ctx context.Context, number int) error {
	began := time.Now()
	for _, r := range v.cell.planned.Runs {
		layout, err := r.Experiment.Binary.Layout(ctx, number)
		if err != nil {
			return err
		}
		v.layouts = append(v.layouts, layout)
	}
	v.refund(time.Since(began))
	return nil
}

func (v *visit) startTeam(ctx context.Context, procs int) (team, error) {
	return startTeam(ctx, v.Supervisor, v.cell.planned, v.layouts, procs, v.random)
}

// prepare finds out, before a cell's first run, how many CPUs and inputs it needs.
func (v *visit) prepare(ctx context.Context) error {
	c := v.cell
	if c.prepared {
		return nil
	}
	c.prepared = true
	// Code may have sized itself by GOMAXPROCS at start-up, so it must be seen with all CPUs.
	if c.mayWiden() && v.Supervisor.CPUs() > 1 {
		seen, err := v.watchWithAllCPUs(ctx)
		if err != nil {
			return err
		}
		c.switchTo(c.modeFor(seen, v.Supervisor.CPUs()))
	}
	return v.choosePool(ctx)
}

func (v *visit) watchWithAllCPUs(ctx context.Context) (observation, error) {
	t, err := v.startTeam(ctx, v.Supervisor.CPUs())
	if err != nil {
		return observation{}, err
	}
	defer t.close()
	if err := t.load(v.Seed, 1); err != nil {
		return observation{}, err
	}
	timings, err := t.oneByOne(worker.Turn{Length: crowdedTurn, Watch: true}, 0)
	return observe(timings), err
}

func observe(timings [][]worker.Timing) observation {
	var seen observation
	for _, own := range timings {
		var others probe.Others
		var length float64
		for _, t := range own {
			others = others.Plus(t.Others)
			length += t.NS
			seen = seen.or(observation{Habits: probe.Habits{Concurrent: t.ReadsProcs, ReadsClock: t.ReadsClock}, large: t.HeapBytes >= largeMemory})
		}
		seen.Habits = seen.Or(others.Habits(time.Duration(length)))
	}
	return seen
}

func (v *visit) turn() worker.Turn {
	turn := worker.Turn{Length: shortTurn, Watch: v.cell.mayWiden()}
	if v.cell.procs > 1 || v.Supervisor.CPUs() == 1 {
		turn.Length = crowdedTurn
	}
	return turn
}

func (v *visit) measure(ctx context.Context, place int) error {
	c, began := v.cell, time.Now()
	// These are the seeds that `abbench check` goes through.
	seed := v.Seed + uint64(c.visits)
	c.visits++
	t, err := v.startTeam(ctx, c.procs)
	if err != nil {
		return err
	}
	defer t.close()
	if err := t.load(seed, c.pool); err != nil {
		return err
	}
	c.switchTo(c.modeFor(observation{large: t.members[0].loaded.HeldBytes >= largeMemory}, c.procs))
	made := c.mode
	// A visit that is mostly start-up may as well run for longer.
	usual := min(max(time.Since(began)/time.Duration(2*len(t.members)), shortVisit), shortRun)
	length := v.lengthOf(v.fidelity, usual)
	samples, seen, err := v.timeTeam(t, length)
	if err != nil {
		return err
	}
	if err := v.recheck(t, seed); err != nil {
		return err
	}
	r := run{fidelity: short, place: place, Replicate: results.Replicate{Layout: v.layouts[0].ID, Seed: seed, Samples: samples}}
	if length == v.WholeRun || c.planned.TurnNS >= float64(v.WholeRun) {
		r.fidelity = whole
		r.Whole = true
	}
	v.noteInputs(t, r.Replicate)
	v.locked(func() { v.add(c, r, made, seen, time.Since(began)) })
	return nil
}

// timeTeam runs each member for length, and returns a sample of each.
func (v *visit) timeTeam(t team, length time.Duration) (samples []results.Sample, seen observation, err error) {
	// Serial code is pinned, and leaves other programs' time off its own clock.
	var meter process.Meter
	if v.cell.procs > 1 {
		var workers []*process.Process
		for _, m := range t.members {
			workers = append(workers, m.Process)
		}
		defer v.preferIfCrowded(workers...)()
		meter = process.StartMeter(workers...)
	}
	var timings [][]worker.Timing
	turn := v.turn()
	if v.cell.method == results.Sliced {
		timings, turn.Length, err = t.slice(turn, length)
		v.cell.planned.TurnNS = float64(turn.Length)
	} else {
		turn.Length = length
		timings, err = t.oneByOne(turn, min(length, shortRun)/4)
	}
	if err != nil {
		return nil, seen, err
	}
	for variant, own := range timings {
		sample := total(own, length < v.WholeRun)
		sample.Variant = variant
		sample.Offset = v.layouts[variant].Offset
		samples = append(samples, sample)
	}
	if v.cell.procs > 1 {
		for variant, delay := range meter.Delays() {
			samples[variant].Disturbance = min(float64(delay)/max(samples[variant].NS, float64(length)), mostDisturbance)
		}
	}
	return samples, observe(timings), nil
}

// recheck compares the outputs on the inputs that were just timed, once in each program.
func (v *visit) recheck(t team, seed uint64) error {
	for i, m := range t.members {
		repeated := slices.ContainsFunc(t.members[:i], func(other *member) bool { return other.Experiment == m.Experiment })
		if repeated || !m.Experiment.HasOutput {
			continue
		}
		found, err := call(m, func() (spec.Checked, error) {
			return process.Ask[spec.Checked](m.Process, spec.Question{Recheck: true})
		})
		if err != nil {
			return err
		}
		if found.Fault != "" {
			return newMismatch(v.cell.planned, m.Experiment, seed, v.cell.pool, found.Fault)
		}
	}
	return nil
}

func (v *visit) noteInputs(t team, r results.Replicate) {
	c := v.cell
	for variant, m := range t.members {
		c.planned.Bytes = m.loaded.Bytes
		c.planned.Items = m.loaded.Items
		c.planned.Pool = m.loaded.Inputs
		if m.loaded.CallNS > notableCallShare*r.NSPerOp(variant) {
			c.warn(WarnCallCost, fmt.Sprintf("The call to the variant is over %.0f%% of this time, and pulls the ratio towards 1: give the variants a Loop.", 100*notableCallShare))
		}
	}
}
