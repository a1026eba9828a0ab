package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// A pass is one trip through a suite, with fresh processes in one layout.
type pass struct {
	*scheduler
	suite *suite
	steps []*step
	// layout numbers the layout, and layouts holds it for each variant once it is linked.
	layout  int
	layouts []compile.Layout
	lane    int
	// ordinary runs every benchmark of the suite whole, and alone starts one worker at a time.
	ordinary, alone, exclusive bool
}

func (p *pass) run(ctx context.Context) error {
	defer p.locked(func() {
		for _, st := range p.steps {
			st.cell.finish(st.ticket)
		}
		if p.ordinary {
			p.suite.inOrdinaryPass = false
		}
	})
	p.machine.RLock()
	defer p.machine.RUnlock()
	if err := p.link(ctx); err != nil {
		return err
	}
	variants := p.variantsInTurn()
	if !p.alone {
		return p.walk(ctx, variants, slices.Clone(p.steps))
	}
	for done, v := range variants {
		steps := slices.DeleteFunc(slices.Clone(p.steps), func(st *step) bool { return len(st.samples) < done })
		if err := p.walk(ctx, []int{v}, steps); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) link(ctx context.Context) error {
	began := time.Now()
	for _, program := range p.suite.programs {
		layout, err := program.Binary.Layout(ctx, p.layout)
		if err != nil {
			return err
		}
		p.layouts = append(p.layouts, layout)
	}
	// The other lanes may have been measuring meanwhile.
	p.refund(time.Since(began) / time.Duration(p.Supervisor.Lanes()))
	return nil
}

// variantsInTurn goes through all rotations at each offset, so that no variant is
// always first there.
func (p *pass) variantsInTurn() []int {
	variants := make([]int, len(p.suite.programs))
	for i := range variants {
		variants[i] = (i + p.layout/p.suite.places() + p.layout%p.suite.places()) % len(variants)
	}
	return variants
}

// walk takes a worker for each of some variants through the steps.
func (p *pass) walk(ctx context.Context, variants []int, steps []*step) error {
	var walkers []*walker
	defer func() {
		for _, w := range walkers {
			w.Close()
		}
	}()
	for len(steps) > 0 {
		// Workers stop for each other only where they wait at a benchmark, so the
		// first one leads, and the others start when it has got there.
		var current *step
		for i, v := range variants {
			if i == len(walkers) {
				w, err := p.start(ctx, v)
				if err != nil {
					return err
				}
				walkers = append(walkers, w)
			}
			candidates := steps
			if current != nil {
				candidates = []*step{current}
			}
			var fault *stumble
			if current, fault = p.advance(walkers[i], candidates); fault != nil {
				return p.handleStumble(ctx, walkers[i], fault, nil)
			}
		}
		p.yield()
		if goOn, err := p.makeStep(ctx, current, walkers); !goOn {
			return err
		}
		steps = p.remaining(steps, walkers)
	}
	return nil
}

func (p *pass) start(ctx context.Context, variant int) (*walker, error) {
	worker, err := p.Supervisor.StartBenchmarks(ctx, p.suite.programs[variant].Command(p.layouts[variant].Path))
	if err != nil {
		return nil, err
	}
	if !p.alone {
		worker.SetInCompany()
	}
	return &walker{Process: worker, variant: variant, offset: p.layouts[variant].Offset, passed: map[string]bool{}}, nil
}

// advance takes a worker to the first of some steps that it comes to.
func (p *pass) advance(w *walker, steps []*step) (*step, *stumble) {
	find := func(name string) int {
		return slices.IndexFunc(steps, func(st *step) bool { return st.cell.planned.Benchmarks[w.variant].Name == name })
	}
	// It is pinned only once its runtime has counted the machine's CPUs.
	wanted := func(name string) bool {
		if name != "" && !p.exclusive {
			w.Pin(p.lane)
		}
		return find(name) >= 0
	}
	if fault := w.advance(wanted, func(name string) (probe.Order, bool) { return p.orderOnTheWay(w.variant, name) }); fault != nil {
		return nil, fault
	}
	return steps[find(w.at)], nil
}

// orderOnTheWay runs a benchmark that is not timed now, for what it leaves behind. It
// also reports whether that benchmark is expected to succeed.
func (p *pass) orderOnTheWay(variant int, name string) (order probe.Order, sound bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	program := p.suite.programs[variant]
	found, isLeaf := program.LookUp(name)
	if program.IsDeadEnd(name) || slices.Contains(p.suite.broken, name) {
		return probe.Order{Skip: true}, false
	}
	isTimed := func(c *cell) bool {
		return c.suite == p.suite && slices.Contains(c.planned.Benchmarks, discover.Benchmark{Program: program, Name: name})
	}
	if isLeaf && p.ordinary && slices.ContainsFunc(p.rows, isTimed) {
		order.Length = p.WholeRun
	}
	return order, !isLeaf || found.State == probe.Timed
}

// yield lets another lane's worker have the whole machine, if one is waiting for it.
func (p *pass) yield() {
	p.machine.RUnlock()
	p.machine.RLock() // a waiting writer goes first
}

// remaining returns the steps that are still worth going on to. The order of
// sub-benchmarks can differ between processes, so one may have been passed already.
func (p *pass) remaining(steps []*step, walkers []*walker) []*step {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(steps, func(st *step) bool {
		passed := slices.ContainsFunc(walkers, func(w *walker) bool { return w.passed[st.cell.planned.Benchmarks[w.variant].Name] })
		movedAway := st.cell.failed() || p.alone != (st.cell.method == results.Alone)
		return passed || movedAway || len(st.samples) == 0 && !p.affords(st.request)
	})
}

// handleStumble decides what a stumble means. In the company of other workers it may be a
// fight over a port or a lock, so the cells that it concerns are tried alone. Only a
// failure there is the benchmark's. timing is the step in which it happened, if any.
func (p *pass) handleStumble(ctx context.Context, w *walker, fault *stumble, timing *step) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.cells() {
		if c.suite != p.suite {
			continue
		}
		name := c.planned.Benchmarks[w.variant].Name
		ahead := !w.passed[name]
		err := fmt.Errorf("%s: %w", c.planned.Variants[w.variant], fault.err)
		switch {
		case errors.Is(fault.err, errNoMore):
			if ahead {
				c.fail(err)
			}
		case !p.alone:
			if timing == nil && ahead || timing != nil && timing.cell == c {
				c.method = results.Alone // its runs so far went well, and still count
			}
		case name == fault.name, ahead && (fault.name == "" || discover.IsUnder(name, fault.name)):
			c.fail(err)
		}
	}
	if p.alone && fault.name != "" {
		p.suite.broken = append(p.suite.broken, fault.name)
	}
	return nil
}
