package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/abbench/abbench/runner/worker"
)

// A member is a running worker and what it was started as.
type member struct {
	Worker
	Launch
	name string
}

func (m member) take(t worker.Turn) (worker.Timing, error) {
	timing, err := m.Turn(t)
	if err != nil {
		return timing, fmt.Errorf("%s: %w", m.name, err)
	}
	return timing, nil
}

// A team is the workers that take turns with each other.
type team []member

// assemble starts a worker for each variant at each offset, all on one input.
// They start in random order, lest being first should favour a variant.
func (r *Runner) assemble(ctx context.Context, c *Cell, l Layout, seed uint64, procs int) (team, error) {
	t := make(team, len(c.Variants)*len(l.Offsets))
	for _, i := range r.random().Perm(len(t)) {
		launch := Launch{Variant: i / len(l.Offsets), Layout: l.ID, Offset: l.Offsets[i%len(l.Offsets)], Seed: seed, Procs: procs}
		name := c.Variants[launch.Variant]
		w, err := c.Subject.Start(ctx, launch)
		if err != nil {
			t.close()
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		t[i] = member{w, launch, name}
	}
	return t, nil
}

func (t team) close() {
	for _, m := range t {
		if m.Worker != nil {
			m.Close()
		}
	}
}

// alternate gives every member a turn in each pass. Each random order is followed
// by its mirror image, so that steady drift falls on all alike. It ends early,
// after a mirrored pair, once stop says so.
func (r *Runner) alternate(t team, turns []worker.Turn, passes int, stop func() bool) ([][]worker.Timing, error) {
	timings := make([][]worker.Timing, len(t))
	var order []int
	for pass := range passes {
		if pass%2 == 0 {
			if pass > 0 && stop != nil && stop() {
				break
			}
			order = r.random().Perm(len(t))
		} else {
			slices.Reverse(order)
		}
		for _, i := range order {
			timing, err := t[i].take(turns[t[i].Variant])
			if err != nil {
				return nil, err
			}
			timings[i] = append(timings[i], timing)
		}
	}
	return timings, nil
}
