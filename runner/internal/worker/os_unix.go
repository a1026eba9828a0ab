//go:build unix

package worker

import (
	"os"
	"runtime"
	"syscall"
	"time"
)

// adopt keeps the pipes from child processes, and sees to it that the worker
// ends with its coordinator. On Linux the kernel does that.
func adopt(in, out uintptr) {
	syscall.CloseOnExec(int(in))
	syscall.CloseOnExec(int(out))
	if runtime.GOOS == "linux" {
		return
	}
	go func(parent int) {
		for os.Getppid() == parent {
			time.Sleep(time.Second)
		}
		os.Exit(2)
	}(os.Getppid())
}
