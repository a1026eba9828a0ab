package probe

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

// monitorClock is the clock of the monitor's processor time, as pthread_getcpuclockid makes it.
var monitorClock = func() uintptr {
	const perThreadScheduled = 6
	threads := Threads(os.Getpid())
	if len(threads) <= MonitorThread {
		return 0
	}
	return uintptr(^threads[MonitorThread]<<3 | perThreadScheduled)
}()

// ProcessTime returns the processor time that the process has used, apart from the monitor.
func ProcessTime() time.Duration {
	const processClock = 2 // CLOCK_PROCESS_CPUTIME_ID, which unlike getrusage counts nanoseconds
	if monitorClock == 0 {
		return readClock(processClock)
	}
	for {
		// The monitor may run between the readings, and then they do not match.
		before := readClock(monitorClock)
		all := readClock(processClock)
		if readClock(monitorClock) == before {
			return all - before
		}
	}
}

func readClock(id uintptr) time.Duration {
	var t syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, id, uintptr(unsafe.Pointer(&t)), 0) // a clock that is missing reads 0
	return time.Duration(t.Nano())
}

// ExactProcessTime is false in sandboxes that count processor time in ticks.
var ExactProcessTime = func() bool {
	first, second, third := ProcessTime(), ProcessTime(), ProcessTime()
	return first < second && second < third
}()

// A Stretch is a thread's run since it last chose to wait. While it is unbroken, any
// time without the processor was taken by another program.
type Stretch struct {
	thread int
	waits  int64
	used   time.Duration // by the thread, in all
}

// Until reports whether the stretch went on unbroken until a later one was taken. If both
// are of one thread, it also returns the processor time which that used between them.
func (s Stretch) Until(later Stretch) (unbroken, sameThread bool, used time.Duration) {
	sameThread = s.thread == later.thread
	return sameThread && s.waits == later.waits, sameThread, later.used - s.used
}

// CurrentStretch returns the calling thread's stretch.
func CurrentStretch() Stretch {
	const thisThread = 1 // RUSAGE_THREAD
	var usage syscall.Rusage
	Must(syscall.Getrusage(thisThread, &usage))
	return Stretch{syscall.Gettid(), int64(usage.Nvcsw), time.Duration(usage.Utime.Nano() + usage.Stime.Nano())} //nolint:unconvert // it is 32 bits on some machines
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

// residentBytes returns the memory that the process holds, and the most that it has held
// since resetPeak. Pages of files, such as the program's own, do not count.
func residentBytes() (now, peak int64) {
	status, _ := os.ReadFile("/proc/self/status")
	field := func(name string) int64 {
		_, rest, _ := strings.Cut(string(status), "\n"+name+":")
		number, _, _ := strings.Cut(rest, "kB")
		kibibytes, _ := strconv.ParseInt(strings.TrimSpace(number), 10, 64) // 0 stands for unknown
		return kibibytes << 10
	}
	files := field("RssFile")
	return field("VmRSS") - files, field("VmHWM") - files
}

// resetPeak reports whether the kernel has forgotten the peak so far.
func resetPeak() bool {
	const resetPeakRSS = "5" // see proc_pid_clear_refs(5)
	return os.WriteFile("/proc/self/clear_refs", []byte(resetPeakRSS), 0) == nil
}
