package probe

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

// ProcessTime returns the processor time that all the process's threads have used.
func ProcessTime() time.Duration {
	const processClock = 2 // CLOCK_PROCESS_CPUTIME_ID, which unlike getrusage counts nanoseconds
	var t syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, processClock, uintptr(unsafe.Pointer(&t)), 0) // every kernel has this clock
	return time.Duration(t.Nano())
}

// ExactProcessTime is false in sandboxes that count processor time in ticks.
var ExactProcessTime = func() bool {
	first, second, third := ProcessTime(), ProcessTime(), ProcessTime()
	return first < second && second < third
}()

// A Stretch is a thread's run since it last chose to wait. If two are equal, any
// time between them without the processor was taken by another program.
type Stretch struct {
	thread int
	waits  int64
}

// CurrentStretch returns the calling thread's stretch.
func CurrentStretch() Stretch {
	const thisThread = 1 // RUSAGE_THREAD
	var usage syscall.Rusage
	Must(syscall.Getrusage(thisThread, &usage))
	return Stretch{syscall.Gettid(), int64(usage.Nvcsw)} //nolint:unconvert // it is 32 bits on some machines
}

// QueueTime returns how long a process's threads have wanted a processor and not
// had one. It leaves out the second thread, the Go runtime's monitor, whose waits
// hold up nothing.
func QueueTime(pid int) time.Duration {
	const monitor = 1
	var total time.Duration
	for i, thread := range Threads(pid) {
		fields := strings.Fields(readProc(strconv.Itoa(pid) + "/task/" + strconv.Itoa(thread) + "/schedstat"))
		if i != monitor && len(fields) > 1 {
			nanoseconds, _ := strconv.ParseInt(fields[1], 10, 64) // the kernel writes a number
			total += time.Duration(nanoseconds)
		}
	}
	return total
}

// Threads lists a process's threads in the order of their creation.
func Threads(pid int) []int {
	dir, err := os.Open("/proc/" + strconv.Itoa(pid) + "/task")
	if err != nil {
		return nil // the process has ended
	}
	names, _ := dir.Readdirnames(0) // likewise
	_ = dir.Close()
	var threads []int
	for _, name := range names {
		if thread, err := strconv.Atoi(name); err == nil {
			threads = append(threads, thread)
		}
	}
	return threads
}

// residentBytes returns the memory that the process holds, and the most that it
// has held since resetPeak.
func residentBytes() (now, peak int64) {
	status := readProc("self/status")
	field := func(name string) int64 {
		_, rest, _ := strings.Cut(status, "\n"+name+":")
		number, _, _ := strings.Cut(rest, "kB")
		kibibytes, _ := strconv.ParseInt(strings.TrimSpace(number), 10, 64) // 0 stands for unknown
		return kibibytes << 10
	}
	return field("VmRSS"), field("VmHWM")
}

// resetPeak reports whether the kernel has forgotten the peak so far.
func resetPeak() bool {
	const resetPeakRSS = "5" // see proc_pid_clear_refs(5)
	return os.WriteFile("/proc/self/clear_refs", []byte(resetPeakRSS), 0) == nil
}

// readProc returns "" for a file that this kernel lacks, or of a thread that has ended.
func readProc(name string) string {
	text, _ := os.ReadFile("/proc/" + name)
	return string(text)
}
