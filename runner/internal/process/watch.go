package process

import (
	"errors"
	"fmt"
	"time"
)

const (
	// watchInterval is how often a worker is held against the limits.
	watchInterval = 50 * time.Millisecond
	// blockedAfter is how long a worker may sit idle before it is taken to be
	// waiting for a lock that another worker holds.
	blockedAfter = 3 * time.Second
	// idleUse is the most processor time that it uses meanwhile, as by polling.
	idleUse = blockedAfter / 100
)

// ErrBlocked is the cause when a worker sits idle in the company of others.
var ErrBlocked = errors.New("the worker seems to wait for another")

// watch enforces the limits. It counts ticks rather than reading a deadline, so
// that time spent suspended is not held against the worker.
func (p *Process) watch() {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	var wait, held int64
	var waited, idle, usedBeforeIdle time.Duration
	defer func() { p.supervisor.held.Add(-held) }()
	for {
		select {
		case <-p.life.Done():
			return
		case <-ticker.C:
		}
		previous := wait
		wait = p.waits.Load()
		if wait == previous && wait%2 == 0 {
			continue // nothing was asked of it
		}
		p.placeThreads()
		now := usageOf(p.pid())
		waited += watchInterval
		idle += watchInterval
		if wait != previous {
			waited = 0
		}
		if wait != previous || now.cpu-usedBeforeIdle > idleUse {
			idle = 0
			usedBeforeIdle = now.cpu
		}
		total := p.supervisor.held.Add(now.bytes - held)
		held = now.bytes
		if err := p.breach(waited, idle, total); err != nil {
			p.kill(err)
		}
	}
}

// breach returns the limit that a worker has passed, if any.
func (p *Process) breach(waited, idle time.Duration, heldByAll int64) error {
	s := p.supervisor
	switch {
	case waited >= s.Timeout*time.Duration(max(1, p.sharers.Load())):
		return fmt.Errorf("no answer within %v: if the code is only slow, raise --timeout", s.Timeout)
	case idle >= blockedAfter && p.inCompany.Load():
		return ErrBlocked
	case s.Memory > 0 && heldByAll > s.Memory:
		return fmt.Errorf("out of memory: the cell's workers hold over %d MiB, the limit that --memory sets", s.Memory>>20)
	}
	return nil
}

// usage is what a process has taken of the machine. It is zero where that is unknown.
type usage struct {
	cpu   time.Duration
	bytes int64
}
