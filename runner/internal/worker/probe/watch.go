package probe

import (
	"time"
	_ "unsafe" // for go:linkname
)

// watch is shared with the lines that package inject adds to package runtime. In a
// program that is built without them, it stays zero.
//
//go:linkname watch abbench.watch
var watch struct {
	// restart makes the calling goroutine the one whose time does not count.
	restart   func()
	on        bool
	othersNS  int64
	wakes     int64
	procsRead bool
}

// clockRead is set by the lines that package inject adds to package time.
//
//go:linkname clockRead abbench.clockRead
var clockRead bool

// MonitorThread is the place of the Go runtime's monitor among a process's threads. It polls
// beside the program, on another CPU if there is one, so it holds up nothing.
const MonitorThread = 1

const (
	// leastConcurrentShare is the share of the time that other goroutines must run for
	// the code to count as concurrent. A library's idle ticker stays far below it.
	leastConcurrentShare = 0.01
	// leastTimerWakes is how often they must wake to be driven by something, most likely
	// the clock. One that set-up has started may run once.
	leastTimerWakes = 2
)

// Others is what goroutines other than the timed one did.
type Others struct {
	Ran   time.Duration `json:"ran,omitempty"`
	Wakes int64         `json:"wakes,omitempty"`
}

// Plus adds up two stretches.
func (o Others) Plus(more Others) Others { return Others{o.Ran + more.Ran, o.Wakes + more.Wakes} }

// Habits says what that shows of a run of some length. Goroutines that do next to nothing,
// but keep waking, may be telling the timed code that something is due.
func (o Others) Habits(length time.Duration) Habits {
	concurrent := float64(o.Ran) > leastConcurrentShare*float64(length)
	return Habits{Concurrent: concurrent, ReadsClock: !concurrent && o.Wakes >= leastTimerWakes}
}

// StartWatch begins to count the time that goroutines other than the caller run.
// The runtime's own, such as the garbage collector's, do not count.
func StartWatch() {
	if watch.restart != nil {
		watch.restart()
	}
}

// StopWatch returns what they did.
func StopWatch() Others {
	others := Others{time.Duration(watch.othersNS), watch.wakes}
	watch.on = false
	watch.othersNS = 0
	watch.wakes = 0
	return others
}

// TakeProcsRead reports whether any code has asked for GOMAXPROCS since the last call. Such
// code may fan out with several CPUs, and would never show that with one.
func TakeProcsRead() bool {
	read := watch.procsRead
	watch.procsRead = false
	return read
}

// TakeClockRead reports whether any code has read the clock since the last call.
//
//go:norace
func TakeClockRead() bool {
	read := clockRead
	clockRead = false
	return read
}
