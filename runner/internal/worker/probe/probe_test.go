package probe

import (
	"reflect"
	"testing"
	"time"
)

func TestMessagesSurviveTheirLine(t *testing.T) {
	const awkward = "a \"b\"\n\t\xff 日本"
	order := Order{Length: time.Second, Procs: 4, Sharers: 3, Watch: true, Profile: awkward, Ops: 1e9}
	if got, err := ParseOrder(order.Line()); err != nil || got != order {
		t.Errorf("got %+v, %v; want %+v", got, err, order)
	}
	result := Result{
		Ops: 1e9, Procs: 2, NS: 1234567890.25, Length: time.Minute, NoTime: true, AllocBytes: 56, Allocs: 1, Bytes: 4096,
		Metrics: map[string]float64{"hit%": -0.5, awkward: 1e300}, PeakBytes: 1 << 40, Collects: true, Habits: Habits{Waits: true},
	}
	for _, event := range []Event{{State: Entered, Name: awkward}, {State: Timed, Log: awkward, Result: result}} {
		if got, err := ParseEvent(event.Line()); err != nil || !reflect.DeepEqual(got, event) {
			t.Errorf("got %+v, %v; want %+v", got, err, event)
		}
	}
}

func TestGoalBoundsUntimedWorkButNotSetUp(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		tally
		sharers int
		want    time.Duration
	}{
		"all timed":       {tally{timed: 10 * ms, wall: 10 * ms}, 0, 1000 * ms},
		"long set-up":     {tally{timed: 10 * ms, wall: 10 * ms, paused: 900 * ms, longestPause: 900 * ms}, 0, 1000 * ms},
		"many pauses":     {tally{timed: 10 * ms, wall: 10 * ms, paused: 491 * ms, longestPause: ms}, 0, 100 * ms},
		"others' slices":  {tally{timed: 10 * ms, wall: 80 * ms}, 8, 1000 * ms},
		"sleeps, sharing": {tally{timed: ms, wall: 100 * ms}, 2, 100 * ms},
	} {
		s := Stopwatch{Order: Order{Length: time.Second, Sharers: c.sharers}, tally: c.tally}
		if got := s.Goal(0, 0); got != c.want {
			t.Errorf("%s: the goal is %v, want %v", name, got, c.want)
		}
	}
}

func TestTheStopwatchAddsNoAllocations(t *testing.T) {
	s := Stopwatch{Order: Order{Length: time.Second, Sharers: 2, Watch: true}}
	allocs := testing.AllocsPerRun(10, func() {
		s.Reset()
		s.Start()
		s.Stop(false, time.Microsecond)
	})
	if allocs > 0 {
		t.Errorf("it allocates %v times", allocs)
	}
}
