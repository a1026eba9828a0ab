package process

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

// allowedCPUs and allProcs are read before the coordinator confines itself.
var (
	allowedCPUs = affinity()
	allProcs    = runtime.GOMAXPROCS(0)
)

// A Supervisor starts workers and holds them to its limits.
type Supervisor struct {
	// Timeout is the longest that a worker may take over one request.
	Timeout time.Duration
	// Memory is the most bytes that the workers may hold between them, or 0.
	Memory int64

	timingCPU []int // one CPU, or none where workers cannot be pinned
	otherCPUs []int
	resident  atomic.Int64
}

// NewSupervisor picks the CPU for timing and moves this process off it. Close
// moves it back.
func NewSupervisor(timeout time.Duration, memory int64) *Supervisor {
	s := &Supervisor{Timeout: timeout, Memory: memory}
	if len(allowedCPUs) > 0 {
		cpu, others := divide(allowedCPUs)
		s.timingCPU, s.otherCPUs = []int{cpu}, others
		confine(others, threadsOf(os.Getpid())...)
	}
	return s
}

// Close lets this process use all its CPUs again.
func (s *Supervisor) Close() { confine(allowedCPUs, threadsOf(os.Getpid())...) }

// Pinned reports whether serial workers share one CPU.
func (s *Supervisor) Pinned() bool { return len(s.timingCPU) > 0 }

// Isolated reports whether the coordinator keeps off the workers' CPU.
func (s *Supervisor) Isolated() bool { return len(allowedCPUs) > 1 }

// CPUs returns the GOMAXPROCS of a program that may use the whole machine.
func (s *Supervisor) CPUs() int { return allProcs }

func (s *Supervisor) cpusFor(procs int) []int {
	if procs == 1 {
		return slices.Clone(s.timingCPU)
	}
	return allowedCPUs
}

// placeThreads takes the Go runtime's monitor, a serial worker's second thread,
// off the timing CPU, where each of its wake-ups would interrupt a turn. Any
// thread that the monitor has started since is brought back.
func (p *Process) placeThreads() {
	if threads := threadsOf(p.cmd.Process.Pid); p.serial && len(threads) > 1 {
		confine(p.supervisor.otherCPUs, threads[1])
		confine(p.supervisor.timingCPU, threads[2:]...)
	}
}

// watch enforces the limits. It counts ticks rather than reading a deadline, so
// that time spent suspended is not held against the worker.
func (p *Process) watch() {
	const tick = 50 * time.Millisecond
	s := p.supervisor
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var step, resident int64
	var waited time.Duration
	defer func() { s.resident.Add(-resident) }()
	for {
		select {
		case <-p.life.Done():
			return
		case <-ticker.C:
		}
		previous := step
		if step = p.step.Load(); step != previous {
			waited = 0
		} else if step%2 == 0 {
			continue
		} else if waited += tick; waited >= s.Timeout {
			p.kill(fmt.Errorf("no answer within %v: if the code is only slow, raise --timeout", s.Timeout))
		}
		p.placeThreads()
		before := resident
		resident = residentBytes(p.cmd.Process.Pid)
		if total := s.resident.Add(resident - before); s.Memory > 0 && total > s.Memory {
			p.kill(fmt.Errorf("out of memory: the cell's workers hold over %d MiB, the limit that --memory sets", s.Memory>>20))
		}
	}
}
