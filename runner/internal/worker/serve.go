package worker

import (
	"encoding/json"
	"errors"
	"os"
	"runtime"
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
		if c.requests.backlog > 0 && !req.Turn.Collect && !timing.Reported {
			// Background work that fell due while the worker waited is this
			// variant's cost, in the proportion that its clock runs.
			timing.NS += float64(c.requests.backlog) * timing.NS / timing.WallNS
		}
		c.Send(Reply{Timing: &timing})
	}
}

func (s Subject) turn(t Turn) (Timing, error) {
	if t.Age > 0 {
		age(t.Age)
	}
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
	stretch, cpu, start := currentStretch(), processTime(), time.Now()
	timing, err := s.Run(n)
	timing.WallNS = float64(time.Since(start))
	timing.CPUNS = float64(processTime() - cpu)
	if 0 < timing.CPUNS && timing.CPUNS < timing.WallNS && stretch.unbroken() {
		// Another program had the processor for a while. Whether that was on or off
		// the clock is unknown, and sharing it out in proportion is right on average.
		if !timing.Reported {
			timing.NS *= timing.CPUNS / timing.WallNS
		}
		timing.WallNS = timing.CPUNS
	}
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
