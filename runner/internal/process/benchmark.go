package process

import (
	"context"
	"fmt"

	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// StartBenchmarks starts a test binary that stops at each benchmark for an order.
func (s *Supervisor) StartBenchmarks(ctx context.Context, c Command) (*Process, error) {
	c.Args = append([]string{"-test.run=^$"}, c.Args...)
	return s.start(ctx, c, probe.BenchmarkVariable)
}

// Event waits for a benchmark worker's next step.
func (p *Process) Event() (probe.Event, error) {
	line, err := p.receive()
	if err != nil {
		return probe.Event{}, err
	}
	event, err := probe.ParseEvent(string(line))
	if err != nil {
		return event, fmt.Errorf("the worker's report is unreadable: %w", err)
	}
	return event, nil
}

// Order answers a benchmark worker that has entered a benchmark, or is ready.
func (p *Process) Order(o probe.Order) {
	if !o.Skip {
		p.output.forget()
	}
	p.sharers.Store(int64(o.Sharers))
	p.send([]byte(o.Line()))
}

// SetInCompany says that other workers of the same program are alive. If this one
// then sits idle for some seconds, it ends with [ErrBlocked].
func (p *Process) SetInCompany() { p.inCompany.Store(true) }
