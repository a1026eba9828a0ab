package process

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"github.com/prometheus/procfs"
	"github.com/prometheus/procfs/sysfs"
	"golang.org/x/sys/unix"

	"github.com/abbench/abbench/runner/internal/worker/probe"
)

func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func affinity() []int {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return nil
	}
	var ids []int
	for id := range int(unsafe.Sizeof(set)) * 8 {
		if set.IsSet(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func setOf(ids []int) *unix.CPUSet {
	var set unix.CPUSet
	for _, id := range ids {
		set.Set(id)
	}
	return &set
}

// describeCPUs takes each CPU for a core of its own where the kernel does not say.
func describeCPUs(ids []int) []cpu {
	cores := map[string]string{}
	speeds := map[string]float64{}
	if sys, err := sysfs.NewDefaultFS(); err == nil {
		all, _ := sys.CPUs()
		for _, c := range all {
			if topology, err := c.Topology(); err == nil {
				cores[c.Number()] = topology.ThreadSiblingsList
			}
		}
		frequencies, _ := sys.SystemCpufreq() // virtual machines have none
		for _, f := range frequencies {
			if f.CpuinfoMaximumFrequency != nil {
				speeds[f.Name] = float64(*f.CpuinfoMaximumFrequency)
			}
		}
	}
	cpus := make([]cpu, len(ids))
	for i, id := range ids {
		name := strconv.Itoa(id)
		cpus[i] = cpu{id: id, core: name, topSpeed: speeds[name]}
		if cores[name] != "" {
			cpus[i].core = cores[name]
		}
	}
	return cpus
}

func threadsOf(pid int) []int { return probe.Threads(pid) }

// confine moves threads to some CPUs, if there are any. New threads inherit that.
func confine(ids, threads []int) {
	if len(ids) == 0 {
		return
	}
	for _, thread := range threads {
		_ = unix.SchedSetaffinity(thread, setOf(ids)) // the thread may have ended
	}
}

// startOnAllCPUs works because a child inherits the affinity of the thread that forks it.
func startOnAllCPUs(cmd *exec.Cmd) error {
	if len(allowedCPUs) == 0 {
		return cmd.Start()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	own := affinity()
	if err := unix.SchedSetaffinity(0, setOf(allowedCPUs)); err != nil {
		return fmt.Errorf("using CPUs %v: %w", allowedCPUs, err)
	}
	defer confine(own, []int{0})
	return cmd.Start()
}

// setRealTime gives a thread a real-time priority, or at 0 the usual kind. Only a
// privileged user may do the former.
func setRealTime(thread int, priority uint32) error {
	attributes, err := unix.SchedGetAttr(thread, 0)
	if err != nil {
		return err
	}
	wanted := unix.SchedAttr{Size: attributes.Size, Policy: unix.SCHED_RR, Priority: priority, Nice: attributes.Nice}
	if priority == 0 {
		wanted.Policy = unix.SCHED_NORMAL
	}
	return unix.SchedSetAttr(thread, &wanted, 0)
}

// mayUseRealTime is false too if the user has asked, by nice, for abbench to stand back.
func mayUseRealTime() bool {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	attributes, err := unix.SchedGetAttr(0, 0)
	return err == nil && attributes.Nice <= 0 && setRealTime(0, workerPriority) == nil && setRealTime(0, 0) == nil
}

// machineBusyTime returns the time that all programs have used on the allowed CPUs.
func machineBusyTime() time.Duration {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0
	}
	stat, _ := proc.Stat() // it is empty if it cannot be read
	var seconds float64
	for _, id := range allowedCPUs {
		c := stat.CPU[int64(id)]
		seconds += c.User + c.Nice + c.System
	}
	return time.Duration(seconds * float64(time.Second))
}

// queueTime returns how long a process's threads, apart from the Go runtime's monitor, have
// wanted a CPU and not had one.
func queueTime(pid int) time.Duration {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0
	}
	var total time.Duration
	for i, id := range threadsOf(pid) {
		thread, err := proc.Thread(pid, id)
		if err == nil && i != probe.MonitorThread {
			stat, _ := thread.Schedstat() // it is empty if the thread has ended
			total += time.Duration(stat.WaitingNanoseconds)
		}
	}
	return total
}

// usageOf leaves out file-backed pages, which the kernel can drop.
func usageOf(pid int) usage {
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return usage{} // it has ended
	}
	stat, _ := proc.Stat()    // likewise
	memory, _ := proc.Statm() // likewise
	// CPUTime leaves out the children that have ended, which are its work too.
	stat.UTime += uint(stat.CUTime)
	stat.STime += uint(stat.CSTime)
	return usage{
		cpu:   time.Duration(stat.CPUTime() * float64(time.Second)),
		bytes: int64(memory.Resident-memory.Shared) * int64(os.Getpagesize()),
	}
}

// adopt makes a worker the kernel's first choice when memory runs out.
func adopt(pid int) {
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", pid), []byte("1000"), 0) // a preference, not a need
}
