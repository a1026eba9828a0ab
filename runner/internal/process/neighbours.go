package process

import (
	"os"
	"time"
)

const (
	// highestPriority is the nice value at which other programs get about 1% of a CPU.
	highestPriority = -20
	// accountingError is how far the kernel's sums of busy time, which it keeps in
	// ticks of 10 ms, can be from the workers' own.
	accountingError = 30 * time.Millisecond
)

// Prefer puts the worker ahead of other programs, if the user may do that and has
// not asked for abbench to stand back. It returns a function that undoes it.
func (p *Process) Prefer() (undo func()) {
	nice := ownNice()
	if nice > 0 {
		return func() {}
	}
	setNice(p.pid(), highestPriority)
	return func() { setNice(p.pid(), nice) }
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
