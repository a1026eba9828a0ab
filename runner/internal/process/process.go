// Package process starts and watches worker processes: where they run, how long
// they may take, how much they may print and allocate, and that they end.
package process

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/abbench/abbench/runner/internal/worker"
)

// A Command says how to start a worker.
type Command struct {
	Path string
	Args []string
	Dir  string
	// Variable names the environment variable that the program's copy of package
	// worker reads.
	Variable string
	worker.Assignment
	// Procs is the worker's GOMAXPROCS. At 1 it is pinned to the timing CPU. At 0
	// it is not timed, and runs anywhere.
	Procs int
}

// A Process is a running worker.
type Process struct {
	supervisor *Supervisor
	cmd        *exec.Cmd
	output     tail

	requests, replies *os.File
	encoder           *json.Encoder
	decoder           *json.Decoder

	serial bool
	// freezes is set for a worker that is stopped whenever it is not busy.
	freezes bool
	// step counts the starts and ends of waits for a reply: it is odd during one.
	step atomic.Int64
	// kill ends the process, and life keeps the first reason given.
	kill   context.CancelCauseFunc
	life   context.Context
	exited chan struct{}
}

// ErrExited is the cause when a worker ends by itself.
var ErrExited = errors.New("the worker exited")

// ErrNotReached is the cause when a worker runs to its end without meeting its subject.
var ErrNotReached = errors.New("it was listed, but is not there now")

// Start starts a worker and sends it its assignment.
func (s *Supervisor) Start(ctx context.Context, c Command) (*Process, error) {
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(theirRequests)
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		closeAll(requests)
		return nil, err
	}
	defer closeAll(theirReplies)

	p := &Process{
		supervisor: s, requests: requests, replies: replies,
		encoder: json.NewEncoder(requests), decoder: json.NewDecoder(replies),
		freezes: c.Procs > 1 || c.Procs == 1 && runtime.GOOS != "linux",
		serial:  c.Procs == 1,
		exited:  make(chan struct{}),
	}
	p.life, p.kill = context.WithCancelCause(ctx)
	p.output.overflow = p.kill
	p.cmd = Child(p.life, c.Path, c.Args...)
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = c.Dir, &p.output, &p.output
	pipes, err := inherit(p.cmd, theirRequests, theirReplies)
	p.cmd.Env = append(p.cmd.Environ(), c.Variable+"="+pipes)
	if c.Procs > 0 {
		p.cmd.Env = append(p.cmd.Env, fmt.Sprint("GOMAXPROCS=", c.Procs))
	}
	if err == nil {
		err = startOn(p.cmd, s.cpusFor(c.Procs))
	}
	if err != nil {
		p.kill(err)
		closeAll(requests, replies)
		return nil, err
	}
	expendable(p.cmd.Process.Pid)
	go p.reap()
	go p.watch()
	_ = p.encoder.Encode(c.Assignment) // a worker that is already gone shows in receive
	return p, nil
}

// Reach starts a worker and waits until it has come to its subject.
func (s *Supervisor) Reach(ctx context.Context, c Command) (*Process, error) {
	p, err := s.Start(ctx, c)
	if err != nil {
		return nil, err
	}
	if _, err := p.receive(); err != nil {
		if p.Close(); errors.Is(err, ErrExited) && p.Succeeded() {
			return nil, fmt.Errorf("%w: %w", ErrNotReached, err)
		}
		return nil, err
	}
	if p.placeThreads(); p.freezes {
		freeze(p.cmd.Process)
	}
	return p, nil
}

// closeAll closes pipes, which has no failure worth reporting.
func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

func (p *Process) reap() {
	_ = p.cmd.Wait() // the status is read from ProcessState
	p.kill(ErrExited)
	// Whatever the worker started goes with it, and lets go of the pipes.
	_ = killGroup(p.cmd.Process)
	close(p.exited)
}

// receive waits for the worker's next reply. If the worker ends instead, the
// error gives the cause on its first line and the last output after it.
func (p *Process) receive() (worker.Reply, error) {
	p.step.Add(1)
	defer p.step.Add(1)
	var r worker.Reply
	if err := p.decoder.Decode(&r); err != nil {
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			p.kill(fmt.Errorf("the worker's reply is unreadable: %w", err))
		}
		<-p.exited
		return r, p.obituary()
	}
	if r.Error != "" {
		return r, errors.New(r.Error)
	}
	return r, nil
}

func (p *Process) obituary() error {
	cause := context.Cause(p.life)
	if errors.Is(cause, ErrExited) {
		cause = fmt.Errorf("%w (%s)%s", cause, p.cmd.ProcessState, p.output.headline())
	}
	if last := p.output.String(); last != "" {
		return fmt.Errorf("%w\n%s", cause, last)
	}
	return cause
}

// Succeeded reports whether a worker that has ended did so with status 0.
func (p *Process) Succeeded() bool {
	<-p.exited
	return p.cmd.ProcessState.Success()
}

func (p *Process) call(req worker.Request) (worker.Reply, error) {
	if p.freezes {
		thaw(p.cmd.Process)
		defer freeze(p.cmd.Process)
	}
	_ = p.encoder.Encode(req) // a worker that is already gone shows in receive
	return p.receive()
}

// Turn has the worker take one turn.
func (p *Process) Turn(t worker.Turn) (worker.Timing, error) {
	r, err := p.call(worker.Request{Turn: &t})
	if err != nil {
		return worker.Timing{}, err
	}
	return *r.Timing, nil
}

// Ask puts a question to a worker and decodes its answer.
func Ask[Answer, Question any](p *Process, q Question) (answer Answer, err error) {
	raw, err := json.Marshal(q)
	if err != nil {
		return answer, err
	}
	r, err := p.call(worker.Request{Question: raw})
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(r.Answer, &answer)
	return answer, err
}

// Hear decodes the next find of a worker's listing.
func Hear[Find any](p *Process) (find Find, err error) {
	r, err := p.receive()
	if err != nil {
		return find, err
	}
	err = json.Unmarshal(r.Answer, &find)
	return find, err
}

// Close ends the worker, which gets a moment to run its clean-up code first.
func (p *Process) Close() {
	const grace = 5 * time.Second
	closeAll(p.requests)
	if p.freezes {
		thaw(p.cmd.Process)
	}
	select {
	case <-p.exited:
	case <-time.After(grace):
		p.kill(errors.New("the worker did not exit"))
		<-p.exited
	}
	closeAll(p.replies)
}

// Child returns a command whose process, and all that it starts, ends with ctx.
// It is in a group of its own, so that Ctrl-C reaches abbench alone.
func Child(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.SysProcAttr = childAttributes()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	cmd.WaitDelay = time.Second
	return cmd
}

// Run runs a tool on all CPUs, even while the coordinator keeps off some.
func Run(cmd *exec.Cmd) error {
	if err := startOn(cmd, allowedCPUs); err != nil {
		return err
	}
	return cmd.Wait()
}
