package process

import (
	"fmt"
	"slices"
	"testing"
)

// machine has cores with two threads each, numbered as Linux does: 0 and n share a core.
func machine(speeds ...float64) []cpu {
	var cpus []cpu
	for id := range 2 * len(speeds) {
		core := id % len(speeds)
		cpus = append(cpus, cpu{id, fmt.Sprint(core), speeds[core]})
	}
	return cpus
}

func TestLanesHaveCoresOfTheirOwn(t *testing.T) {
	for name, c := range map[string]struct {
		speeds  []float64
		procs   int
		lanes   int
		allowed []int // the cores of the first lane
	}{
		"two cores":                       {[]float64{0, 0}, 4, 2, []int{1}},
		"the first core is a bit quicker": {[]float64{5.0, 4.9, 4.9, 4.9}, 8, 3, []int{1, 2, 3}},
		"efficient cores":                 {[]float64{5, 5, 3, 3}, 8, 2, []int{1}},
		"a quota of one CPU":              {[]float64{0, 0, 0}, 1, 1, []int{1, 2}},
		"many cores":                      {make([]float64, 8), 16, mostLanes, []int{1, 2, 3, 4, 5, 6, 7}},
	} {
		coreOf := func(id int) int { return id % len(c.speeds) }
		for range 20 { // the choice is by lot
			lanes := place(machine(c.speeds...), c.procs)
			if len(lanes) != c.lanes || !slices.Contains(c.allowed, coreOf(lanes[0].cpu)) {
				t.Fatalf("%s: got %v", name, lanes)
			}
			for i, l := range lanes {
				sharesCore := func(id int) bool { return coreOf(id) == coreOf(l.cpu) }
				if len(l.beside) == 0 || slices.ContainsFunc(l.beside, sharesCore) || slices.ContainsFunc(lanes[:i], func(o lane) bool { return sharesCore(o.cpu) }) {
					t.Fatalf("%s: lane %d of %v shares its core", name, i, lanes)
				}
			}
		}
	}
}

func TestASingleCoreHasNothingBesideItsLane(t *testing.T) {
	if lanes := place(machine(0), 2); len(lanes) != 1 || len(lanes[0].beside) > 0 {
		t.Errorf("got %v", lanes)
	}
}
