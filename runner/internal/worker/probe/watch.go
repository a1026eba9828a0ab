package probe

import (
	"time"
	_ "unsafe" // for go:linkname
)

// watch is shared with the lines that package inject adds to the scheduler. In a
// program that is built without them, it stays zero.
//
//go:linkname watch abbench.watch
var watch struct {
	// restart makes the calling goroutine the one whose time does not count.
	restart  func()
	on       bool
	othersNS int64
}

// clockRead is set by the lines that package inject adds to package time.
//
//go:linkname clockRead abbench.clockRead
var clockRead bool

// MonitorThread is the place of the Go runtime's monitor among a process's threads. It polls
// beside the program, on another CPU if there is one, so it holds up nothing.
const MonitorThread = 1

// leastConcurrentShare is the share of the time that other goroutines must run for
// the code to count as concurrent. A library's idle ticker stays far below it.
const leastConcurrentShare = 0.01

// StartWatch begins to count the time that goroutines other than the caller run.
// The runtime's own, such as the garbage collector's, do not count.
func StartWatch() {
	if watch.restart != nil {
		watch.restart()
	}
}

// StopWatch returns that time.
func StopWatch() time.Duration {
	others := time.Duration(watch.othersNS)
	watch.on = false
	watch.othersNS = 0
	return others
}

// IsConcurrent reports whether other goroutines' time matters beside the length of a run.
func IsConcurrent(others, length time.Duration) bool {
	return float64(others) > leastConcurrentShare*float64(length)
}

// TakeClockRead reports whether any code has read the clock since the last call.
//
//go:norace
func TakeClockRead() bool {
	read := clockRead
	clockRead = false
	return read
}
