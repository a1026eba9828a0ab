package process

import (
	"os"
	"time"

	"github.com/abbench/abbench/runner/internal/worker/probe"
)

const (
	// workerPriority is the lowest real-time priority. A lower nice value would not do: the
	// kernel would still wake a worker's threads on one CPU, and leave the other to its user.
	workerPriority = 1
	// watcherPriority lets the Go runtime's monitor, and abbench, interrupt a worker.
	watcherPriority = 2
	// accountingError is how far the kernel's sums of busy time, which it keeps in
	// ticks of 10 ms, can be from the workers' own.
	accountingError = 30 * time.Millisecond
)

// CanPrefer reports whether [Prefer] has any effect.
func (s *Supervisor) CanPrefer() bool { return mayUseRealTime() }

// Prefer puts workers ahead of all other programs, until undo is called.
func Prefer(workers ...*Process) (undo func()) {
	set := func(forWorkers, forWatchers uint32) {
		for _, thread := range threadsOf(os.Getpid()) {
			_ = setRealTime(thread, forWatchers) // the thread may have ended
		}
		for _, w := range workers {
			for i, thread := range threadsOf(w.pid()) {
				priority := forWorkers
				if i == probe.MonitorThread {
					priority = forWatchers
				}
				_ = setRealTime(thread, priority) // likewise
			}
		}
	}
	set(workerPriority, watcherPriority)
	return func() { set(0, 0) }
}

// A Meter measures how long other programs keep some workers from their CPUs.
type Meter struct {
	workers []*Process
	queued  []time.Duration
	foreign time.Duration
}

// StartMeter takes the first readings. No other worker may run until [Meter.Delays].
func StartMeter(workers ...*Process) Meter {
	m := Meter{workers: workers, foreign: machineBusyTime() - usageOf(os.Getpid()).cpu}
	for _, w := range workers {
		m.queued = append(m.queued, queueTime(w.pid()))
		m.foreign -= usageOf(w.pid()).cpu
	}
	return m
}

// Delays returns the most that each worker can have lost. A worker's threads also
// queue behind each other, so that is no more than other programs have used.
func (m Meter) Delays() []time.Duration {
	now := StartMeter(m.workers...)
	foreign := now.foreign - m.foreign - accountingError
	delays := make([]time.Duration, len(m.workers))
	for i := range delays {
		delays[i] = max(0, min(now.queued[i]-m.queued[i], foreign))
	}
	return delays
}
