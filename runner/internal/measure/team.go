package measure

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/runner/internal/worker"
)

// A member is the worker for one variant of an experiment's cell.
type member struct {
	*process.Process
	discover.VariantRun
	name   string
	loaded spec.Loaded
	// pauses is set where a worker that waits could still collect garbage.
	pauses bool
}

// A team is the workers that take turns with each other, by variant.
type team struct {
	members []*member
	random  *rand.Rand
}

// startTeam starts a worker for each variant. They start in random order, lest being
// first should favour one.
func startTeam(ctx context.Context, s *process.Supervisor, c discover.Cell, layouts []compile.Layout, procs int, random *rand.Rand) (team, error) {
	t := team{make([]*member, len(c.Runs)), random}
	var starts errgroup.Group
	starts.SetLimit(s.CPUs())
	for _, v := range random.Perm(len(c.Runs)) {
		starts.Go(func() (err error) {
			t.members[v], err = startMember(ctx, s, c, v, layouts[v].Path, procs)
			return err
		})
	}
	if err := starts.Wait(); err != nil {
		t.close()
		return t, err
	}
	return t, nil
}

func startMember(ctx context.Context, s *process.Supervisor, c discover.Cell, variant int, path string, procs int) (*member, error) {
	e := c.Runs[variant].Experiment
	command := e.Command(path)
	if c.FixedProcs || procs == 1 {
		command.Env = append(slices.Clone(command.Env), fmt.Sprint("GOMAXPROCS=", procs))
	}
	p, err := s.StartExperiment(ctx, command, e.ID)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Variants[variant], err)
	}
	m := &member{Process: p, VariantRun: c.Runs[variant], name: c.Variants[variant], pauses: procs > 1 || !s.Pinned()}
	if procs == 1 {
		m.Pin(0)
	}
	if m.pauses {
		m.Pause()
	}
	return m, nil
}

func (t team) close() {
	var closing sync.WaitGroup
	for _, m := range t.members {
		if m != nil {
			closing.Go(m.Close)
		}
	}
	closing.Wait()
}

// call has a member do something, and names it in the error.
func call[Answer any](m *member, do func() (Answer, error)) (Answer, error) {
	if m.pauses {
		m.Resume()
		defer m.Pause()
	}
	answer, err := do()
	if err != nil {
		err = fmt.Errorf("%s: %w", m.name, err)
	}
	return answer, err
}

func (m *member) turn(t worker.Turn) (worker.Timing, error) {
	return call(m, func() (worker.Timing, error) { return m.Turn(t) })
}

// load gives every member the same inputs.
func (t team) load(seed uint64, pool int) error {
	for _, v := range t.random.Perm(len(t.members)) {
		m := t.members[v]
		question := spec.Question{Load: &spec.Load{Cell: m.Input, Variant: m.Variant, Seed: seed, Pool: pool}}
		loaded, err := call(m, func() (spec.Loaded, error) { return process.Ask[spec.Loaded](m.Process, question) })
		if err != nil {
			return err
		}
		m.loaded = loaded
	}
	return nil
}

// warmUp returns a turn that leaves a worker at a random point of whatever cycle its
// costs have, so that no rounding is common to all replicates. All workers take the same
// one, so that equal code pays alike.
func (t team) warmUp(usual time.Duration) worker.Turn {
	share := 1 - t.random.Float64()
	return worker.Turn{Length: time.Duration((1 + share) * float64(usual)), WarmUp: share}
}

// slice warms the members up, then has them take turns until each has run for length.
// It returns their timings by variant, and the length of a turn.
func (t team) slice(turn worker.Turn, length time.Duration) ([][]worker.Timing, time.Duration, error) {
	warm, err := t.alternate(t.warmUp(turn.Length), 1)
	if err != nil {
		return nil, 0, err
	}
	// With turns of equal time, what a turn itself costs falls on all alike.
	for _, timings := range warm {
		turn.Length = max(turn.Length, timings[0].OpLength)
	}
	passes := int(math.Ceil(float64(length) / float64(turn.Length)))
	if passes > 1 {
		passes += passes % 2
	}
	timings, err := t.alternate(turn, passes)
	return timings, turn.Length, err
}

// alternate gives every member a turn in each pass. Each random order is followed by its
// mirror image, so that steady drift falls on all alike.
func (t team) alternate(turn worker.Turn, passes int) ([][]worker.Timing, error) {
	timings := make([][]worker.Timing, len(t.members))
	var order []int
	for pass := range passes {
		if pass%2 == 0 {
			order = t.random.Perm(len(t.members))
		} else {
			slices.Reverse(order)
		}
		for _, v := range order {
			timing, err := t.members[v].turn(turn)
			if err != nil {
				return nil, err
			}
			timings[v] = append(timings[v], timing)
		}
	}
	return timings, nil
}

// oneByOne has each member warm up and make its run before the next starts.
func (t team) oneByOne(turn worker.Turn, warmUp time.Duration) ([][]worker.Timing, error) {
	timings := make([][]worker.Timing, len(t.members))
	first := t.warmUp(warmUp)
	for _, v := range t.random.Perm(len(t.members)) {
		if _, err := t.members[v].turn(first); err != nil {
			return nil, err
		}
		timing, err := t.members[v].turn(turn)
		if err != nil {
			return nil, err
		}
		timings[v] = []worker.Timing{timing}
	}
	return timings, nil
}

// total sums a worker's turns. Every turn counts, so a rare cost keeps its weight. If
// tapered, the first and last count less: a short run would otherwise round a cost that
// comes every few turns up or down to a whole number of times.
func total(timings []worker.Timing, tapered bool) results.Sample {
	const rampShare = 0.25
	var s results.Sample
	var ops float64
	for i, t := range timings {
		weight := 1.0
		if tapered {
			fromEnd := float64(min(i, len(timings)-1-i)) + 0.5
			weight = 1 - math.Cos(math.Pi*min(1, fromEnd/(rampShare*float64(len(timings)))))
		}
		s.Ops += t.Ops
		ops += weight * float64(t.Ops)
		s.NS += weight * t.NS
		s.AllocBytes += weight * t.AllocBytes
		s.Allocs += weight * t.Allocs
	}
	s.NS = max(1, s.NS/ops*float64(s.Ops))
	s.AllocBytes /= ops
	s.Allocs /= ops
	return s
}
