package worker

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/pprof"
	"time"
)

// A Subject is the code that a worker measures.
type Subject struct {
	// Run performs n operations and reports NS and whatever else it knows.
	Run func(n int) (Timing, error)
	// Ask answers a question. It may be nil if none will come.
	Ask func(question json.RawMessage) Reply
}

// Serve announces that the subject is reached, then answers requests until the
// coordinator hangs up.
func (c *Conn) Serve(s Subject) {
	c.Send(Reply{})
	for {
		var req Request
		if c.decoder.Decode(&req) != nil {
			return
		}
		if req.Turn == nil {
			c.Send(s.Ask(req.Question))
			continue
		}
		timing, err := s.turn(*req.Turn)
		if err != nil {
			c.Send(Reply{Error: err.Error()})
			continue
		}
		if !req.Turn.Collect && timing.NS < 2*timing.WallNS {
			// Background work that fell due while the worker waited is this
			// variant's cost, in the proportion that its clock runs.
			timing.NS += float64(c.requests.backlog) * timing.NS / timing.WallNS
		}
		c.Send(Reply{Timing: &timing})
	}
}

func (s Subject) turn(t Turn) (Timing, error) {
	if t.Collect {
		runtime.GC()
	}
	switch {
	case t.Profile != "":
		return s.profile(t)
	case t.Inspect:
		return s.inspect(t.N)
	}
	return s.clock(t.N)
}

func (s Subject) clock(n int) (Timing, error) {
	cpu, start := processTime(), time.Now()
	timing, err := s.Run(n)
	timing.WallNS = float64(time.Since(start))
	timing.CPUNS = float64(processTime() - cpu)
	return timing, err
}

func (s Subject) profile(t Turn) (Timing, error) {
	f, err := os.Create(t.Profile)
	if err != nil {
		return Timing{}, err
	}
	if err := pprof.StartCPUProfile(f); err != nil {
		return Timing{}, errors.Join(err, f.Close())
	}
	timing, err := s.clock(t.N)
	pprof.StopCPUProfile()
	return timing, errors.Join(err, f.Close())
}

// inspect runs a turn with the collector held back, so that CPU time beyond the
// wall time shows the subject's own goroutines and not the collector's.
func (s Subject) inspect(n int) (Timing, error) {
	const allowance = 64 << 20
	runtime.GC()
	before := readHeap()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(2*before.mapped) + allowance))

	timing, err := s.clock(n)
	timing.CollectorNS = readHeap().collectorNS - before.collectorNS
	timing.Headroom = math.Max(0, before.goal-before.live)
	return timing, err
}

type heap struct{ goal, live, mapped, collectorNS float64 }

func readHeap() heap {
	samples := []metrics.Sample{
		{Name: "/gc/heap/goal:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/cpu/classes/gc/total:cpu-seconds"},
	}
	metrics.Read(samples)
	bytes := func(i int) float64 { return float64(samples[i].Value.Uint64()) }
	return heap{bytes(0), bytes(1), bytes(2), samples[3].Value.Float64() * 1e9}
}
