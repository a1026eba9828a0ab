package worker

import (
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

func processTime() time.Duration {
	const processClock = 2 // CLOCK_PROCESS_CPUTIME_ID, which unlike getrusage counts nanoseconds
	var t syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, processClock, uintptr(unsafe.Pointer(&t)), 0) // every kernel has this clock
	return time.Duration(t.Nano())
}

// exactProcessTime is false in sandboxes that count processor time in ticks.
var exactProcessTime = func() bool {
	a, b, c := processTime(), processTime(), processTime()
	return a < b && b < c
}()

// A stretch is a thread's run since it last chose to wait.
type stretch struct {
	thread int
	waits  int64
}

func currentStretch() stretch {
	const thisThread = 1 // RUSAGE_THREAD
	var u syscall.Rusage
	must(syscall.Getrusage(thisThread, &u))
	return stretch{syscall.Gettid(), int64(u.Nvcsw)} //nolint:unconvert // it is 32 bits on some machines
}

// unbroken reports that serial code has wanted the processor ever since s, so
// that any time without it was taken by someone else.
func (s stretch) unbroken() bool {
	return exactProcessTime && runtime.GOMAXPROCS(0) == 1 && s == currentStretch()
}
