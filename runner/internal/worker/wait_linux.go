package worker

import (
	"io"
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// time.Now can yield before it reads the clock, and this cannot.
//
//go:linkname nanotime runtime.nanotime
func nanotime() int64

// A waiter reads requests in such a way that a serial worker does nothing while
// it waits. An ordinary read would hand the only processor to the garbage
// collector, which would then run during another variant's turn.
type waiter struct {
	fd uintptr
	// backlog is how long other goroutines ran when the last wait ended.
	backlog time.Duration
}

func newWaiter(fd uintptr) *waiter { return &waiter{fd: fd} }

// emptyYield is the longest that a yield takes when nothing else wants to run.
const emptyYield = 15 * time.Microsecond

func (w *waiter) Read(p []byte) (int, error) {
	// With several processors the coordinator stops the whole process instead.
	serial := runtime.GOMAXPROCS(0) == 1
	for {
		var n uintptr
		var errno syscall.Errno
		if serial {
			n, _, errno = syscall.RawSyscall(syscall.SYS_READ, w.fd, uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)))
		} else {
			n, _, errno = syscall.Syscall(syscall.SYS_READ, w.fd, uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)))
		}
		woke := nanotime()
		runtime.Gosched()
		w.backlog = time.Duration(nanotime() - woke)
		if w.backlog < emptyYield {
			w.backlog = 0
		}
		switch {
		case errno == syscall.EINTR:
			continue
		case errno != 0:
			return 0, errno
		case n == 0:
			return 0, io.EOF
		}
		return int(n), nil
	}
}
