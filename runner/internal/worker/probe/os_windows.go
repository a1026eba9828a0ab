package probe

import (
	"math/bits"
	"syscall"
	"time"
	"unsafe"
)

func keepFromChildren(handle uintptr) {
	Must(syscall.SetHandleInformation(syscall.Handle(handle), syscall.HANDLE_FLAG_INHERIT, 0))
}

// exitWithCoordinator has nothing to do: the coordinator puts its workers in a
// job object, which ends them with it.
func exitWithCoordinator() {}

var (
	kernel32       = syscall.NewLazyDLL("kernel32.dll")
	queryCounter   = kernel32.NewProc("QueryPerformanceCounter")
	ticksPerSecond = query(kernel32.NewProc("QueryPerformanceFrequency"))
)

func query(procedure *syscall.LazyProc) uint64 {
	var value uint64
	_, _, _ = syscall.SyscallN(procedure.Addr(), uintptr(unsafe.Pointer(&value))) // it cannot fail since Windows XP
	return value
}

// Now reads the performance counter, as package testing does. On Windows,
// time.Now only moves every millisecond or so.
func Now() time.Duration {
	high, low := bits.Mul64(query(queryCounter), uint64(time.Second))
	nanoseconds, _ := bits.Div64(high, low, ticksPerSecond)
	return time.Duration(nanoseconds)
}
