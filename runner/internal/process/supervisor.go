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

	placement []lane
	held      atomic.Int64
}

// NewSupervisor picks the CPUs for timing.
func NewSupervisor(timeout time.Duration, memory int64) *Supervisor {
	return &Supervisor{Timeout: timeout, Memory: memory, placement: place(describeCPUs(allowedCPUs), allProcs)}
}

// Close lets this process use all its CPUs again.
func (s *Supervisor) Close() { confine(allowedCPUs, threadsOf(os.Getpid())) }

// Pinned reports whether workers can be kept to one CPU.
func (s *Supervisor) Pinned() bool { return len(s.placement) > 0 }

// CanSlice reports whether workers can share a CPU, and each be told its own time.
func (s *Supervisor) CanSlice() bool { return s.Pinned() && probe.ExactProcessTime }

// CPUs returns the GOMAXPROCS of a program that may use the whole machine.
func (s *Supervisor) CPUs() int { return allProcs }

// Lanes returns how many groups of workers can be timed at once, each on its own core.
func (s *Supervisor) Lanes() int { return max(1, len(s.placement)) }

// LeaveFirstLane moves this process off the first lane's core, until Close.
func (s *Supervisor) LeaveFirstLane() {
	if s.Pinned() {
		confine(s.placement[0].beside, threadsOf(os.Getpid()))
	}
}

// Pin keeps the worker to a lane's CPU.
func (p *Process) Pin(lane int) {
	if p.supervisor.Pinned() {
		p.moveTo(&p.supervisor.placement[lane])
	}
}

// Unpin lets the worker use every CPU.
func (p *Process) Unpin() { p.moveTo(nil) }

func (p *Process) moveTo(l *lane) {
	p.placing.Lock()
	p.lane = l
	if l == nil {
		confine(allowedCPUs, threadsOf(p.pid()))
	}
	p.placing.Unlock()
	p.placeThreads()
}

// placeThreads keeps the Go runtime's monitor off the lane, where each of its wake-ups
// would interrupt the timing, and all other threads on it. A thread that the monitor
// starts is born beside it, so this is repeated while the worker runs.
func (p *Process) placeThreads() {
	p.placing.Lock()
	defer p.placing.Unlock()
	if p.lane == nil {
		return
	}
	for i, thread := range threadsOf(p.pid()) {
		cpus := []int{p.lane.cpu}
		if i == probe.MonitorThread && len(p.lane.beside) > 0 {
			cpus = p.lane.beside
		}
		confine(cpus, []int{thread})
	}
}
