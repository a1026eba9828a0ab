package gobench

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/build"
	"github.com/abbench/abbench/runner/process"
	"github.com/abbench/abbench/runner/worker"
)

// A program is one package's benchmarks, compiled and listed.
type program struct {
	*build.Binary
	supervisor *process.Supervisor
	// found holds the leaves, and whatever skipped or failed, in their order.
	found []worker.Sighting
}

func (f *Finder) compile(ctx context.Context, t *build.Toolchain, p build.Package, extra build.Overlay) (*program, error) {
	overlay, err := injection(t)
	if err != nil {
		return nil, err
	}
	maps.Copy(overlay, extra)
	binary, err := t.Compile(ctx, p, overlay)
	return &program{Binary: binary, supervisor: f.Supervisor}, err
}

func (p *program) command(pattern string, l runner.Launch, a worker.Assignment) process.Command {
	return process.Command{
		Path: p.Path(l.Layout, l.Offset), Dir: p.Dir, Procs: l.Procs, Variable: pipesVariable, Assignment: a,
		Args: []string{"-test.run=^$", "-test.bench=" + pattern, "-test.benchtime=1x"},
	}
}

// list runs each benchmark once, which is the only way to learn the names of
// its sub-benchmarks. One that takes the process down is skipped next time.
func (p *program) list(ctx context.Context, pattern string, procs int) error {
	var done []string
	for {
		w, err := p.supervisor.Start(ctx, p.command(pattern, runner.Launch{Procs: procs}, worker.Assignment{Skip: done}))
		if err != nil {
			return err
		}
		var open []string
		var finished int
		for err == nil {
			var s worker.Sighting
			if s, err = process.Hear[worker.Sighting](w); err != nil {
				break
			}
			if s.State == worker.Entered {
				open = append(open, s.Name)
				continue
			}
			open, done = open[:len(open)-1], append(done, s.Name)
			finished++
			p.note(s)
		}
		w.Close()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case len(open) > 0:
			culprit := open[len(open)-1]
			done = append(done, culprit)
			p.note(worker.Sighting{Name: culprit, State: worker.Failed, Log: err.Error()})
		case errors.Is(err, process.ErrExited) && (w.Succeeded() || finished > 0):
			return nil
		default:
			return err
		}
	}
}

func (p *program) note(s worker.Sighting) {
	// A parent fails whenever a child does, which is no news.
	echo := s.State == worker.Failed && s.Log == "" && len(p.found) > 0 && isUnder(p.found[len(p.found)-1].Name, s.Name)
	if s.State != worker.Parent && !echo {
		p.found = append(p.found, s)
	}
}

func isUnder(name, parent string) bool { return strings.HasPrefix(name, parent+"/") }

// lookUp returns what became of a benchmark, or of the parent that kept it from
// being reached.
func (p *program) lookUp(name string) (worker.Sighting, bool) {
	i := slices.IndexFunc(p.found, func(s worker.Sighting) bool {
		return s.Name == name || s.State != worker.Leaf && isUnder(name, s.Name)
	})
	if i < 0 {
		return worker.Sighting{}, false
	}
	return p.found[i], true
}

// A benchmark is one leaf in one program.
type benchmark struct {
	*program
	name string
}

// A subject has a benchmark for each variant.
type subject []benchmark

func (s subject) Layout(ctx context.Context, n int) (layout runner.Layout, err error) {
	for _, b := range s {
		if layout, err = b.Layout(ctx, n); err != nil {
			break
		}
	}
	return layout, err
}

func (s subject) Start(ctx context.Context, l runner.Launch) (runner.Worker, error) {
	b := s[l.Variant]
	top, _, _ := strings.Cut(b.name, "/")
	w, err := b.supervisor.Reach(ctx, b.command(build.Exactly(top), l, worker.Assignment{Subject: b.name, Before: s.forerunners(l.Variant)}))
	if errors.Is(err, process.ErrNotReached) {
		return nil, runner.ErrNotWithTheseCPUs
	} else if err != nil {
		return nil, err
	}
	return w, nil
}

// forerunners returns the siblings to run once before a variant's own, since
// it may use what they leave, as a decoder's does an encoder's. They are the one
// just before it and a few quick ones before that, so that start-up stays short.
func (s subject) forerunners(variant int) (names []string) {
	const forLast, forRest = 100 * time.Millisecond, 5 * time.Millisecond
	// Revisions go by head's list, so that both sides run the same.
	name, listed := s[variant].name, s[len(s)-1].found
	parent := path.Dir(name)
	allowed := forLast
	for i := slices.IndexFunc(listed, func(f worker.Sighting) bool { return f.Name == name }) - 1; i >= 0 && parent != "." && path.Dir(listed[i].Name) == parent; i-- {
		own, _ := s[variant].lookUp(listed[i].Name)
		if listed[i].State == worker.Leaf && own.State == worker.Leaf && listed[i].Took <= allowed {
			names = append(names, listed[i].Name)
			allowed -= listed[i].Took
		}
		allowed = min(allowed, forRest)
	}
	return names
}
