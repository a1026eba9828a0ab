package process

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func affinity() []int {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return nil
	}
	var cpus []int
	for cpu := range int(unsafe.Sizeof(set)) * 8 {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

func setOf(cpus []int) *unix.CPUSet {
	var set unix.CPUSet
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	return &set
}

// readLine returns the text of a file under /proc or /sys, or "" where this
// kernel has none.
func readLine(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

func cpuFile(cpu int, name string) string {
	return readLine(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/%s", cpu, name))
}

// divide picks a CPU for timing: one of the fastest kind, by lot so that two
// runs seldom meet, and not CPU 0, which takes most interrupts. The others are
// for the coordinator, less any that share a core with the chosen one.
func divide(cpus []int) (timing int, others []int) {
	speed := map[int]int{}
	for _, cpu := range cpus {
		kHz, _ := strconv.Atoi(cpuFile(cpu, "cpufreq/cpuinfo_max_freq"))
		speed[cpu] = kHz
	}
	ranked := slices.Clone(cpus)
	rand.Shuffle(len(ranked), func(i, j int) { ranked[i], ranked[j] = ranked[j], ranked[i] })
	timing = slices.MaxFunc(ranked, func(a, b int) int {
		return cmp.Or(cmp.Compare(speed[a], speed[b]), cmp.Compare(min(a, 1), min(b, 1)))
	})

	const siblings = "topology/thread_siblings_list"
	core := cpuFile(timing, siblings)
	others = slices.DeleteFunc(ranked, func(cpu int) bool { return cpu == timing })
	apart := slices.DeleteFunc(slices.Clone(others), func(cpu int) bool { return cpuFile(cpu, siblings) == core })
	if len(apart) > 0 {
		return timing, apart
	}
	return timing, others
}

// threadsOf lists a process's threads in the order of their creation.
func threadsOf(pid int) (ids []int) {
	dir, err := os.Open(fmt.Sprintf("/proc/%d/task", pid))
	if err != nil {
		return nil
	}
	defer closeAll(dir)
	names, _ := dir.Readdirnames(0) // the process may have ended
	for _, name := range names {
		if id, err := strconv.Atoi(name); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// confine moves threads to cpus, if there are any. New threads inherit that.
func confine(cpus []int, threads ...int) {
	for _, id := range threads {
		if len(cpus) > 0 {
			_ = unix.SchedSetaffinity(id, setOf(cpus)) // the thread may have ended
		}
	}
}

// startOn starts cmd on cpus. A child inherits the affinity of the thread that
// forks it, so it is in place before the child's runtime counts its CPUs.
func startOn(cmd *exec.Cmd, cpus []int) error {
	if len(cpus) == 0 {
		return cmd.Start()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	own := affinity()
	if err := unix.SchedSetaffinity(0, setOf(cpus)); err != nil {
		return fmt.Errorf("pinning to CPUs %v: %w", cpus, err)
	}
	defer unix.SchedSetaffinity(0, setOf(own)) //nolint:errcheck // the thread had these CPUs a moment ago
	return cmd.Start()
}
