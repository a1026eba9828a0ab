package probe

import (
	"fmt"
	"strings"
	"time"
)

// An Order tells a worker what to do with the benchmark that it has come to.
type Order struct {
	Skip bool
	// Length is the benchmark's -benchtime. At 0 it runs once.
	Length time.Duration
	// Procs is the GOMAXPROCS to run under, or 0 to leave that as it is.
	Procs int
	// Sharers is how many workers run on the same CPU at once, or 0 if this one
	// has the machine to itself. A sharer leaves the others' time off its clock,
	// and waits for them before the run that counts.
	Sharers int
	// Watch asks whether the benchmark's work is spread over goroutines, which
	// makes switching between them slower.
	Watch bool
	// Profile, if set, names a file for a CPU profile of exactly Ops operations.
	Profile string
	Ops     int
}

const orderFormat = "%t %d %d %d %t %q %d\n"

// Line returns the order as it is sent.
func (o Order) Line() string {
	return fmt.Sprintf(orderFormat, o.Skip, int64(o.Length), o.Procs, o.Sharers, o.Watch, o.Profile, o.Ops)
}

// ParseOrder reads what [Order.Line] wrote.
func ParseOrder(line string) (Order, error) {
	var o Order
	_, err := fmt.Sscanf(line, orderFormat, &o.Skip, &o.Length, &o.Procs, &o.Sharers, &o.Watch, &o.Profile, &o.Ops)
	return o, err
}

// State says what an [Event] reports.
type State string

// A benchmark is first Entered. Unless it is to be skipped or takes the process
// down, it ends as a Parent, Timed, Skipped or Failed.
const (
	Entered State = "entered" // the worker now waits for an Order
	Ready   State = "ready"   // its longest run is next, and it waits for any Order
	Opened  State = "opened"  // the code opened the file that Name gives
	Parent  State = "parent"
	Timed   State = "timed"
	Skipped State = "skipped"
	Failed  State = "failed"
)

// An Event is one step of a worker through its benchmarks.
type Event struct {
	State State
	Name  string
	// Log is what a benchmark that failed or skipped had to say.
	Log    string
	Result Result
}

// A Result is what `go test -bench` would print for a run, and what else was seen.
type Result struct {
	Ops   int64
	Procs int
	// NS is for all of Ops. It follows the ns/op that the benchmark reports, if any.
	NS float64
	// Length is the time on the benchmark's clock, whatever it reports.
	Length time.Duration
	// NoTime reports that the benchmark suppresses ns/op.
	NoTime bool
	// AllocBytes, Allocs and Bytes are per operation.
	AllocBytes, Allocs, Bytes int64
	Metrics                   map[string]float64
	PeakBytes                 int64
	// Collects reports that the garbage collector ran.
	Collects bool
	// Shortened reports a run that ended early, because its untimed work took too long.
	Shortened bool
	Habits
}

// Habits are the ways in which timed code can depend on more than its own CPU.
type Habits struct {
	Concurrent bool // other goroutines or threads do part of the work, or may
	ReadsClock bool
	Waits      bool // it sleeps, or blocks on a device or on another process
}

// Or returns the habits that either has.
func (h Habits) Or(other Habits) Habits {
	return Habits{h.Concurrent || other.Concurrent, h.ReadsClock || other.ReadsClock, h.Waits || other.Waits}
}

const (
	eventFormat  = "%s %q %q %d %d %g %d %t %d %d %d %d %t %t %t %t %t"
	metricFormat = " %q %g"
)

// Line returns the event as it is sent.
func (e Event) Line() string {
	r := e.Result
	line := fmt.Sprintf(eventFormat, e.State, e.Name, e.Log, r.Ops, r.Procs, r.NS, int64(r.Length), r.NoTime,
		r.AllocBytes, r.Allocs, r.Bytes, r.PeakBytes, r.Collects, r.Shortened, r.Concurrent, r.ReadsClock, r.Waits)
	for unit, value := range r.Metrics {
		line += fmt.Sprintf(metricFormat, unit, value)
	}
	return line + "\n"
}

// ParseEvent reads what [Event.Line] wrote.
func ParseEvent(line string) (Event, error) {
	var e Event
	r := &e.Result
	rest := strings.NewReader(strings.TrimSuffix(line, "\n"))
	_, err := fmt.Fscanf(rest, eventFormat, &e.State, &e.Name, &e.Log, &r.Ops, &r.Procs, &r.NS, &r.Length, &r.NoTime,
		&r.AllocBytes, &r.Allocs, &r.Bytes, &r.PeakBytes, &r.Collects, &r.Shortened, &r.Concurrent, &r.ReadsClock, &r.Waits)
	if err != nil {
		return e, err
	}
	r.Metrics, err = parseMetrics(rest)
	return e, err
}

func parseMetrics(text *strings.Reader) (map[string]float64, error) {
	if text.Len() == 0 {
		return nil, nil
	}
	metrics := map[string]float64{}
	for text.Len() > 0 {
		var unit string
		var value float64
		if _, err := fmt.Fscanf(text, metricFormat, &unit, &value); err != nil {
			return nil, err
		}
		metrics[unit] = value
	}
	return metrics, nil
}
