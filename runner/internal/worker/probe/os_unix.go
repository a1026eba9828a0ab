//go:build unix

package probe

import (
	"os"
	"runtime"
	"syscall"
	"time"
)

func keepFromChildren(handle uintptr) { syscall.CloseOnExec(int(handle)) }

// exitWithCoordinator ends a worker whose coordinator was killed. On Linux the
// kernel does that. Elsewhere a timer checks, since a goroutine would count as a
// leak in the user's tests.
func exitWithCoordinator() {
	if runtime.GOOS == "linux" {
		return
	}
	parent := os.Getppid()
	var check func()
	check = func() {
		if os.Getppid() != parent {
			os.Exit(2)
		}
		time.AfterFunc(time.Second, check)
	}
	check()
}

var processStart = time.Now()

// Now reads a monotonic clock that is fine enough to time a microsecond.
func Now() time.Duration { return time.Since(processStart) }
