// Package process starts and watches worker processes: where they run, how long
// they may take, how much they may print and allocate, and that they end.
package process

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// exitGrace is how long a worker gets to run its clean-up code.
const exitGrace = 5 * time.Second

// A Command says how to start a worker.
type Command struct {
	Path string
	Args []string
	Dir  string
	// Env is added to abbench's own environment.
	Env []string
}

// A Process is a running worker, with a pipe in each direction.
type Process struct {
	supervisor *Supervisor
	cmd        *exec.Cmd
	output     tail

	toWorker, fromWorker *os.File
	lines                *bufio.Reader

	// waits counts the starts and ends of waits for a line: it is odd during one.
	waits atomic.Int64
	// sharers is how many workers share its CPU, and so stretch its timeout.
	sharers atomic.Int64
	// inCompany is set if another worker may hold a lock that this one needs.
	inCompany atomic.Bool

	// lane is nil unless the worker is pinned.
	lane    *lane
	placing sync.Mutex

	// kill ends the process, and life keeps the first reason given.
	kill   context.CancelCauseFunc
	life   context.Context
	exited chan struct{}
}

// ErrExited is the cause when a worker ends by itself.
var ErrExited = errors.New("the worker exited")

// start starts a worker that finds its pipes through the given environment variable.
// It may use every CPU, so that its runtime counts them as it would under `go test`.
func (s *Supervisor) start(ctx context.Context, c Command, variable string) (*Process, error) {
	workerIn, toWorker, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(workerIn)
	fromWorker, workerOut, err := os.Pipe()
	if err != nil {
		closeAll(toWorker)
		return nil, err
	}
	defer closeAll(workerOut)

	p := &Process{supervisor: s, toWorker: toWorker, fromWorker: fromWorker, lines: bufio.NewReader(fromWorker), exited: make(chan struct{})}
	p.life, p.kill = context.WithCancelCause(ctx)
	p.output.overflow = p.kill
	p.cmd = Child(p.life, c.Path, c.Args...)
	p.cmd.Dir = c.Dir
	p.cmd.Stdout = &p.output
	p.cmd.Stderr = &p.output
	handles, err := inherit(p.cmd, workerIn, workerOut)
	if err == nil {
		p.cmd.Env = append(append(p.cmd.Environ(), c.Env...), variable+"="+handles)
		err = startOnAllCPUs(p.cmd)
	}
	if err != nil {
		p.kill(err)
		closeAll(toWorker, fromWorker)
		return nil, err
	}
	adopt(p.pid())
	go p.reap()
	go p.watch()
	return p, nil
}

func (p *Process) pid() int { return p.cmd.Process.Pid }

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

func (p *Process) send(line []byte) {
	_, _ = p.toWorker.Write(line) // a worker that is gone shows in receive
}

// receive waits for the worker's next line. If the worker ends instead, the error
// gives the cause on its first line and the last output after it.
func (p *Process) receive() ([]byte, error) {
	p.waits.Add(1)
	defer p.waits.Add(1)
	line, err := p.lines.ReadBytes('\n')
	if err != nil {
		<-p.exited
		return nil, p.exitError()
	}
	return line, nil
}

func (p *Process) exitError() error {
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

// Pause stops the worker until Resume, so that its garbage collector and other
// background work cannot run on another worker's time.
func (p *Process) Pause() { pauseGroup(p.cmd.Process) }

// Resume lets a paused worker go on.
func (p *Process) Resume() { resumeGroup(p.cmd.Process) }

// Close ends the worker, which gets a moment to run its clean-up code first.
func (p *Process) Close() {
	closeAll(p.toWorker)
	p.Resume()
	select {
	case <-p.exited:
	case <-time.After(exitGrace):
		p.kill(errors.New("the worker did not exit"))
		<-p.exited
	}
	closeAll(p.fromWorker)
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
	if err := startOnAllCPUs(cmd); err != nil {
		return err
	}
	return cmd.Wait()
}
