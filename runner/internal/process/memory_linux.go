package process

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"
)

// A cgroupVersion says where a version of control groups keeps its memory figures.
type cgroupVersion struct {
	mount, limit, usage string
	// inactiveFiles is the line of memory.stat for cached files that the kernel can drop.
	inactiveFiles string
}

var (
	cgroupV1 = cgroupVersion{"/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"}
	cgroupV2 = cgroupVersion{"/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"}
)

// AvailableMemory returns the bytes that workers could use, or 0 if that is unknown.
func AvailableMemory() int64 {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0
	}
	info, err := proc.Meminfo()
	if err != nil || info.MemAvailableBytes == nil {
		return 0
	}
	available := int64(*info.MemAvailableBytes)
	self, err := proc.Self()
	if err != nil {
		return available
	}
	groups, _ := self.Cgroups() // a kernel may have none
	for _, g := range groups {
		switch {
		case slices.Contains(g.Controllers, "memory"):
			available = cgroupV1.room(g.Path, available)
		case g.HierarchyID == 0:
			available = cgroupV2.room(g.Path, available)
		}
	}
	return available
}

// room returns what a group and all its ancestors have left, up to most.
func (v cgroupVersion) room(group string, most int64) int64 {
	const leastRoom = 1 << 20 // 0 would stand for unknown
	group = path.Join("/", group)
	if limit, ok := v.number(group, v.limit, ""); ok {
		used, _ := v.number(group, v.usage, "")
		cached, _ := v.number(group, "memory.stat", v.inactiveFiles+" ")
		most = min(most, max(limit-max(used-cached, 0), leastRoom))
	}
	if group == "/" {
		return most
	}
	return v.room(path.Dir(group), most)
}

// number reads the number after label in one of a group's files. It returns false
// if there is none, as for a limit of "max".
func (v cgroupVersion) number(group, file, label string) (int64, bool) {
	text, _ := os.ReadFile(path.Join(v.mount, group, file))
	for line := range strings.Lines(string(text)) {
		if digits, ok := strings.CutPrefix(line, label); ok {
			n, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 64)
			return n, err == nil
		}
	}
	return 0, false
}
