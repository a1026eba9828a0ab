package process

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	// mostLanes bounds the cells that are timed at once, since they share the last
	// cache, the memory bus and the processor's power.
	mostLanes = 4
	// sameKind is the share of the top speed from which cores count as the fastest
	// kind. Cores of one kind differ by a few percent, and efficient ones by more.
	sameKind = 0.9
)

// A cpu is a logical CPU.
type cpu struct {
	id int
	// core is the same for CPUs that are threads of one core.
	core string
	// topSpeed is 0 where it is unknown.
	topSpeed float64
}

// A lane is a place for timed workers.
type lane struct {
	cpu int
	// beside are the CPUs for work that must not disturb them: those of cores without a
	// lane, or else those of the other lanes' cores. There are none on a single core.
	beside []int
}

// place picks cores of the fastest kind, by lot so that two runs seldom meet. The
// core of CPU 0 takes most interrupts, so it comes last.
func place(cpus []cpu, procs int) []lane {
	if len(cpus) == 0 {
		return nil
	}
	fastest := slices.MaxFunc(cpus, func(a, b cpu) int { return cmp.Compare(a.topSpeed, b.topSpeed) })
	var cores []cpu
	for _, c := range cpus {
		seen := slices.ContainsFunc(cores, func(other cpu) bool { return other.core == c.core })
		if !seen && c.topSpeed >= sameKind*fastest.topSpeed {
			cores = append(cores, c)
		}
	}
	rand.Shuffle(len(cores), func(i, j int) { cores[i], cores[j] = cores[j], cores[i] })
	slices.SortStableFunc(cores, func(a, b cpu) int { return cmp.Compare(min(b.id, 1), min(a.id, 1)) })

	// From three cores up, one can be spared for everything else.
	count := len(cores)
	if count > 2 {
		count--
	}
	cores = cores[:min(count, mostLanes, procs)]
	lanes := make([]lane, len(cores))
	for i, c := range cores {
		lanes[i] = lane{c.id, apartFrom(cpus, cores...)}
		if len(lanes[i].beside) == 0 {
			lanes[i].beside = apartFrom(cpus, c)
		}
	}
	return lanes
}

// apartFrom returns the CPUs that share no core with any of those taken.
func apartFrom(cpus []cpu, taken ...cpu) []int {
	var ids []int
	for _, c := range cpus {
		if !slices.ContainsFunc(taken, func(other cpu) bool { return other.core == c.core }) {
			ids = append(ids, c.id)
		}
	}
	return ids
}
