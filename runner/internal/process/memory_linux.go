package process

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// residentBytes leaves out file-backed pages, which the kernel can drop.
func residentBytes(pid int) int64 {
	var size, resident, shared int64
	if _, err := fmt.Sscan(readLine(fmt.Sprintf("/proc/%d/statm", pid)), &size, &resident, &shared); err != nil {
		return 0
	}
	return (resident - shared) * int64(os.Getpagesize())
}

// expendable makes a worker the kernel's first choice when memory runs out.
func expendable(pid int) {
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", pid), []byte("1000"), 0) // a preference, not a need
}

// AvailableMemory returns the bytes that workers could use, or 0 if unknown.
func AvailableMemory() int64 {
	var available int64
	if _, rest, ok := strings.Cut(readLine("/proc/meminfo"), "MemAvailable:"); ok {
		kB, _ := strconv.ParseInt(strings.Fields(rest)[0], 10, 64)
		available = kB << 10
	}
	for line := range strings.Lines(readLine("/proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		root, file := "/sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(fields[1], ","), "memory") {
			root, file = "/sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}
		// Any ancestor's limit applies too.
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			if limit, err := strconv.ParseInt(readLine(path.Join(root, group, file)), 10, 64); err == nil {
				available = min(available, limit)
			}
			if group == "/" {
				break
			}
		}
	}
	return available
}
