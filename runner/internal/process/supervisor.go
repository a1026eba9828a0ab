package process

import (
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/abbench/abbench/runner/internal/worker/probe"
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

	placement placement
	held      atomic.Int64
}

// NewSupervisor picks the CPUs for timing.
func NewSupervisor(timeout time.Duration, memory int64) *Supervisor {
	return &Supervisor{Timeout: timeout, Memory: memory, placement: place(describeCPUs(allowedCPUs), allProcs)}
}

// Close lets this process use all its CPUs again.
func (s *Supervisor) Close() { confine(allowedCPUs, threadsOf(os.Getpid())) }

// Pinned reports whether workers can be kept to one CPU.
func (s *Supervisor) Pinned() bool { return len(s.placement.lanes) > 0 }

// CanSlice reports whether workers can share a CPU, and each be told its own time.
func (s *Supervisor) CanSlice() bool { return s.Pinned() && probe.ExactProcessTime }

// CPUs returns the GOMAXPROCS of a program that may use the whole machine.
func (s *Supervisor) CPUs() int { return allProcs }

// Lanes returns how many groups of workers can be timed at once, each on its own core.
func (s *Supervisor) Lanes() int { return max(1, len(s.placement.lanes)) }

// LeaveFirstLane moves this process off the first lane's core, until Close.
func (s *Supervisor) LeaveFirstLane() { confine(s.placement.others, threadsOf(os.Getpid())) }

// Pin keeps the worker to a lane's CPU.
func (p *Process) Pin(lane int) {
	if lanes := p.supervisor.placement.lanes; len(lanes) > 0 {
		confine(lanes[lane:lane+1], threadsOf(p.pid()))
	}
}

// PinToFirstLane is for a worker that has the machine to itself. The Go runtime's
// monitor, its second thread, then goes to another core, so that its wake-ups do not
// interrupt the timing.
func (p *Process) PinToFirstLane() {
	const monitor = 1
	p.Pin(0)
	if threads := threadsOf(p.pid()); len(threads) > monitor {
		confine(p.supervisor.placement.others, threads[monitor:monitor+1])
	}
}

// Unpin lets the worker use every CPU.
func (p *Process) Unpin() { confine(allowedCPUs, threadsOf(p.pid())) }
