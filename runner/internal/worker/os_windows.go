package worker

import (
	"os"
	"syscall"
	"time"
)

// adopt keeps the pipes from child processes, and sees to it that the worker
// ends with its coordinator.
func adopt(in, out uintptr) {
	must(syscall.SetHandleInformation(syscall.Handle(in), syscall.HANDLE_FLAG_INHERIT, 0))
	must(syscall.SetHandleInformation(syscall.Handle(out), syscall.HANDLE_FLAG_INHERIT, 0))
	parent, err := os.FindProcess(os.Getppid())
	must(err)
	go func() {
		_, _ = parent.Wait() // however the wait ends, the coordinator is gone
		os.Exit(2)
	}()
}

func processTime() time.Duration {
	self, err := syscall.GetCurrentProcess()
	must(err)
	var created, exited, kernel, user syscall.Filetime
	must(syscall.GetProcessTimes(self, &created, &exited, &kernel, &user))
	ticks := func(t syscall.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return (ticks(kernel) + ticks(user)) * 100
}
