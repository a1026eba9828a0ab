package discover

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// SurveyLength is long enough for a benchmark to show whether it starts goroutines,
// reads the clock or waits. What it does only later is seen when it is timed.
const SurveyLength = 20 * time.Millisecond

// Command starts the program from one of its layouts.
func (p *Program) Command(path string) process.Command {
	return process.Command{Path: path, Args: p.Args, Dir: p.Binary.Dir, Env: p.Binary.Env}
}

// Survey runs the benchmarks briefly, with no other worker alive. That is the only
// way to learn the names of their sub-benchmarks. One that takes the process down
// is skipped in the next, which goes on to the rest.
func (p *Program) Survey(ctx context.Context, s *process.Supervisor, length time.Duration) error {
	began := time.Now()
	defer func() { p.SurveyTime += time.Since(began) }()
	command := p.Command(p.Binary.Plain())
	command.Env = append(slices.Clone(command.Env), probe.SurveyVariable+"=1")
	for {
		worker, err := s.StartBenchmarks(ctx, command)
		if err != nil {
			return err
		}
		v := surveyor{Program: p, length: length, open: []Finding{{}}}
		err = v.follow(worker)
		worker.Close()
		innermost := v.open[len(v.open)-1]
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case len(v.open) > 1:
			p.Found = slices.DeleteFunc(p.Found, func(f Finding) bool { return f.Name == innermost.Name })
			p.Found = append(p.Found, Finding{Name: innermost.Name, State: probe.Failed, Log: err.Error()})
		case errors.Is(err, process.ErrExited) && (worker.Succeeded() || v.finished):
			return nil
		default:
			return err
		}
	}
}

// A surveyor follows one process.
type surveyor struct {
	*Program
	length time.Duration
	// open holds the program's start-up, and then the benchmarks that it is inside.
	open []Finding
	// finished reports that it got past some benchmark.
	finished bool
}

// follow returns when the worker ends, with the cause.
func (v *surveyor) follow(worker *process.Process) error {
	for {
		event, err := worker.Event()
		if err != nil {
			return err
		}
		innermost := &v.open[len(v.open)-1]
		switch event.State {
		case probe.Entered:
			order := v.orderFor(event.Name)
			if !order.Skip {
				v.open = append(v.open, Finding{Name: event.Name, Opened: slices.Clip(innermost.Opened)})
			}
			worker.Order(order)
		case probe.Opened:
			innermost.Opened = append(innermost.Opened, event.Name)
		default:
			v.note(Finding{Name: event.Name, State: event.State, Log: event.Log, Result: event.Result, Opened: innermost.Opened})
			v.open = v.open[:len(v.open)-1]
			v.finished = true
		}
	}
}

// orderFor runs once what an earlier process has surveyed, for what it leaves behind.
func (v *surveyor) orderFor(name string) probe.Order {
	earlier, seen := v.LookUp(name)
	if seen {
		v.finished = true
		return probe.Order{Skip: earlier.State == probe.Failed}
	}
	return probe.Order{Length: v.length, Watch: true}
}

func (v *surveyor) note(f Finding) {
	earlier, seen := v.LookUp(f.Name)
	// A parent fails whenever a child does, which is no news.
	echo := f.State == probe.Failed && f.Log == "" && slices.ContainsFunc(v.Found, func(child Finding) bool {
		return child.State == probe.Failed && IsUnder(child.Name, f.Name)
	})
	if f.State != probe.Parent && !echo && (!seen || earlier.Name != f.Name) {
		v.Found = append(v.Found, f)
	}
}

// IsUnder reports whether name is a sub-benchmark of parent, at any depth.
func IsUnder(name, parent string) bool {
	return len(name) > len(parent) && name[len(parent)] == '/' && strings.HasPrefix(name, parent)
}

// LookUp returns what became of a benchmark, or of the parent that kept it from
// being reached.
func (p *Program) LookUp(name string) (Finding, bool) {
	i := slices.IndexFunc(p.Found, func(f Finding) bool {
		return f.Name == name || f.State != probe.Timed && IsUnder(name, f.Name)
	})
	if i < 0 {
		return Finding{}, false
	}
	return p.Found[i], true
}

// IsDeadEnd reports a benchmark that failed in the survey, with nothing in it that works.
func (p *Program) IsDeadEnd(name string) bool {
	found, _ := p.LookUp(name)
	leadsOn := func(f Finding) bool { return f.State == probe.Timed && IsUnder(f.Name, name) }
	return found.State == probe.Failed && !slices.ContainsFunc(p.Found, leadsOn)
}
