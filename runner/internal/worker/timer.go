package worker

import (
	"errors"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/abbench/abbench/runner/internal/worker/probe"
)

const (
	// batchLength is about how long a batch of operations takes. A longer turn has
	// several, so that it keeps to its length if their cost changes.
	batchLength = 2 * time.Millisecond
	// mostGrowth bounds a batch by a multiple of the last, whose time may have been luck.
	mostGrowth = 8
	// mostOps is where `go test` too gives up on making a run take longer.
	mostOps = 1e9
	// slowAllocation is the rate, in bytes a nanosecond, below which memory costs
	// well under 1% of the time.
	slowAllocation = 0.005
)

var errConstantTime = errors.New("its time does not grow with the number of operations: does its Loop run n times?")

// A Timer runs turns of one variant.
type Timer struct {
	// Run performs n operations. It returns their time on the clock, and whether
	// they read the clock themselves.
	Run func(n int) (elapsed time.Duration, readClock bool)
	// UntimedBytes and UntimedAllocs are what each operation allocates off the clock.
	UntimedBytes, UntimedAllocs float64

	// opNS is a running mean of an operation's time, with its untimed work.
	opNS    float64
	lastOps int
	stats   runtime.MemStats
}

// Turn runs one turn. backlog is background work, such as garbage collection, that
// fell due while the worker waited. It is this variant's cost.
func (t *Timer) Turn(turn Turn, backlog time.Duration) (Timing, error) {
	switch {
	case turn.Profile != "":
		return Timing{}, t.profile(turn.Profile, turn.Ops)
	case turn.WarmUp > 0:
		return t.warmUp(turn)
	}
	return t.measure(turn, backlog)
}

// warmUp keeps the first operations, which may build what later ones use, off the clock.
func (t *Timer) warmUp(turn Turn) (Timing, error) {
	if _, err := t.measure(Turn{}, 0); err != nil {
		return Timing{}, err
	}
	t.opNS = 0 // a cold operation says little about the next
	timing, err := t.measure(turn, 0)
	if err == nil && timing.AllocBytes > slowAllocation*timing.NS {
		ageHeap(turn.WarmUp)
	}
	return timing, err
}

func (t *Timer) measure(turn Turn, backlog time.Duration) (Timing, error) {
	var timing Timing
	runtime.ReadMemStats(&t.stats)
	bytesBefore, allocsBefore := t.stats.TotalAlloc, t.stats.Mallocs
	if turn.Watch {
		probe.TakeProcsRead()
		probe.StartWatch()
	}
	stretch, cpuBefore, began := probe.CurrentStretch(), probe.ProcessTime(), probe.Now()
	var wall time.Duration
	for timing.Ops == 0 || wall+time.Duration(t.opNS/2) < turn.Length*9/10 {
		n := t.batchSize(min(batchLength, turn.Length-wall))
		if n >= mostOps {
			return timing, errConstantTime
		}
		elapsed, readClock := t.Run(n)
		timing.NS += float64(elapsed)
		timing.ReadsClock = timing.ReadsClock || readClock
		timing.Ops += int64(n)
		before := wall
		wall = probe.Now() - began
		t.learn(n, wall-before)
	}
	cpu := probe.ProcessTime() - cpuBefore
	unbroken, _, _ := stretch.Until(probe.CurrentStretch())
	timing.Others = probe.StopWatch()
	timing.ReadsProcs = turn.Watch && probe.TakeProcsRead()
	runtime.ReadMemStats(&t.stats)

	// Time in which another program had the processor may have been on or off the
	// clock. Sharing it out in proportion is right on average, and so for the backlog.
	own := wall
	if unbroken && probe.ExactProcessTime && runtime.GOMAXPROCS(0) == 1 {
		own = min(wall, cpu)
	}
	timing.NS *= float64(own+backlog) / float64(max(wall, 1))
	timing.AllocBytes = max(0, float64(t.stats.TotalAlloc-bytesBefore)-float64(timing.Ops)*t.UntimedBytes)
	timing.Allocs = max(0, float64(t.stats.Mallocs-allocsBefore)-float64(timing.Ops)*t.UntimedAllocs)
	timing.OpLength = time.Duration(t.opNS)
	timing.HeapBytes = int64(t.stats.HeapSys)
	return timing, nil
}

func (t *Timer) batchSize(length time.Duration) int {
	if t.opNS == 0 {
		return 1
	}
	return int(max(1, min(float64(length)/t.opNS+0.5, mostGrowth*float64(t.lastOps), mostOps)))
}

// learn follows the cost at once while batches still grow, and then slowly, so that
// one rare cost does not upset the pace.
func (t *Timer) learn(n int, took time.Duration) {
	const usualWeight = 0.25
	opNS := float64(max(took, 1)) / float64(n)
	if n > 2*t.lastOps || t.opNS == 0 {
		t.opNS = opNS
	} else {
		t.opNS += usualWeight * (min(opNS, 2*t.opNS) - t.opNS)
	}
	t.lastOps = max(n, t.lastOps/2)
}

func (t *Timer) profile(path string, ops int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return errors.Join(err, file.Close())
	}
	t.Run(ops)
	pprof.StopCPUProfile()
	return file.Close()
}
