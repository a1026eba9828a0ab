package runner

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/worker"
)

// A machine is a simulated computer, with a clock that only its workers move.
type machine struct {
	now    time.Time
	random *rand.Rand
	// rough makes its speed drift by a factor of three, with spikes and jitter.
	rough   bool
	running int
	pause   float64 // nanoseconds for which the next turn is suspended
}

func newMachine(seed uint64) *machine {
	return &machine{now: time.Unix(1, 0), random: rand.New(rand.NewPCG(seed, 1))}
}

func (m *machine) session() Session {
	return Session{
		Runner: &Runner{Precision: 0.01, Seed: m.random.Uint64(), CPUs: 4, Isolated: true, Now: func() time.Time { return m.now }},
		Record: &results.Record{Precision: 0.01, Experiments: make([]results.Experiment, 1)},
	}
}

func (m *machine) spend(ns float64) float64 {
	if m.rough {
		ns *= (2 + math.Sin(float64(m.now.UnixNano())/1e9)) * math.Exp(0.02*m.random.NormFloat64())
		if m.random.IntN(300) == 0 {
			ns += 5e6 * m.random.ExpFloat64()
		}
	}
	m.now = m.now.Add(time.Duration(ns))
	return ns
}

// A cost gives the time of a worker's next n operations.
type cost func(w *fake, n int) (float64, error)

func perOp(baseline, variant float64) cost {
	return func(w *fake, n int) (float64, error) {
		return float64(n) * [2]float64{baseline, variant}[w.Variant], nil
	}
}

type subject struct {
	*machine
	cost
	offsets []int
	threads float64
}

func (m *machine) cell(c cost) (*Cell, *subject) {
	s := &subject{machine: m, cost: c, offsets: []int{0}, threads: 1}
	return &Cell{Cell: results.Cell{Variants: []string{"a", "b"}}, Subject: s}, s
}

func (s *subject) Layout(_ context.Context, n int) (Layout, error) {
	s.now = s.now.Add(time.Minute) // which the budget must not notice
	return Layout{ID: 1 + n%12, Offsets: s.offsets}, nil
}

func (s *subject) Start(ctx context.Context, l Launch) (Worker, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	s.running++
	s.spend(2e6)
	return &fake{subject: s, Launch: l}, nil
}

type fake struct {
	*subject
	Launch
	done int // operations so far
}

func (w *fake) Turn(t worker.Turn) (worker.Timing, error) {
	ns, err := w.cost(w, t.N)
	ns, w.done = w.spend(ns), w.done+t.N
	asleep := w.pause
	w.now, w.pause = w.now.Add(time.Duration(asleep)), 0
	return worker.Timing{NS: ns + asleep, WallNS: ns + asleep, CPUNS: ns * min(w.threads, float64(w.Procs))}, err
}

func (w *fake) Close() { w.running-- }

func (m *machine) measure(t *testing.T, budget time.Duration, cells ...*Cell) *results.Record {
	t.Helper()
	s := m.session()
	if err := s.Add(t.Context(), cells, Budget{Total: budget, Firm: true}); err != nil {
		t.Fatal(err)
	}
	if m.running != 0 {
		t.Errorf("%d workers were left running", m.running)
	}
	return s.Record
}
