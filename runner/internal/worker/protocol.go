// Package worker is the worker's side of a measurement, and the protocol that
// it speaks with the coordinator.
//
// A worker is a process that holds one variant and one input. It reads
// [Request] lines from one pipe and writes a [Reply] line for each to another,
// so that the code under test keeps standard input and output to itself.
//
// This package is compiled into users' test binaries, in part by copying its
// source. It therefore uses only the standard library, as of Go 1.22.
package worker

import (
	"encoding/json"
	"strings"
	"time"
)

// PipesVariable is the environment variable that makes a process a worker. It
// holds the handles of the request and reply pipes.
const PipesVariable = "ABBENCH_WORKER"

// An Assignment is the first message to a worker.
type Assignment struct {
	// Subject is the experiment or benchmark to serve. Without one, the worker
	// sends a reply for everything that it finds, and exits.
	Subject string `json:"subject,omitempty"`
	// Skip names benchmarks that a listing must not enter.
	Skip []string `json:"skip,omitempty"`
	// Before names benchmarks to run once on the way to the subject.
	Before []string `json:"before,omitempty"`
}

// Prepares reports a benchmark that must run for the subject to be reached.
func (a Assignment) Prepares(benchmark string) bool {
	for _, name := range append([]string{a.Subject}, a.Before...) {
		if strings.HasPrefix(name+"/", benchmark+"/") {
			return true
		}
	}
	return false
}

// A Request asks for a turn, or puts a question that only the subject understands.
type Request struct {
	Turn     *Turn           `json:"turn,omitempty"`
	Question json.RawMessage `json:"question,omitempty"`
}

// A Turn asks for N operations.
type Turn struct {
	N int `json:"n"`
	// Collect runs the garbage collector first, as `go test` does before a run.
	Collect bool `json:"collect,omitempty"`
	// Age, from above 0 to 1, first maps the heap's pages and then goes that far
	// towards the next collection.
	Age float64 `json:"age,omitempty"`
	// Inspect fills in the rest of Timing, at some cost to its accuracy.
	Inspect bool `json:"inspect,omitempty"`
	// Profile names a file that receives a CPU profile of the turn.
	Profile string `json:"profile,omitempty"`
}

// A Reply answers a request, or reports one find of a listing.
type Reply struct {
	Error  string          `json:"error,omitempty"`
	Timing *Timing         `json:"timing,omitempty"`
	Answer json.RawMessage `json:"answer,omitempty"`
}

// A Timing is what a turn measured.
type Timing struct {
	// NS is the time on the clock, and WallNS adds untimed work such as set-up.
	NS     float64 `json:"ns"`
	WallNS float64 `json:"wall"`
	// Reported marks an NS that the code gave itself, which no clock may adjust.
	Reported bool `json:"reported,omitempty"`
	// CPUNS is the processor time of all the process's threads during WallNS.
	CPUNS float64 `json:"cpu,omitempty"`
	// AllocBytes and Allocs are totals for the turn.
	AllocBytes float64 `json:"alloc_bytes,omitempty"`
	Allocs     float64 `json:"allocs,omitempty"`
	// Bytes and Items are what one operation processes.
	Bytes   float64            `json:"bytes,omitempty"`
	Items   float64            `json:"items,omitempty"`
	Metrics map[string]float64 `json:"metrics,omitempty"`
	// Parallel reports code that is known to want several CPUs.
	Parallel bool `json:"parallel,omitempty"`
	// CallNS is what the harness itself spends on each operation.
	CallNS float64 `json:"call,omitempty"`

	// The rest is filled in for Turn.Inspect.

	// RuntimeNS is the part of CPUNS that the Go runtime may have used for itself.
	RuntimeNS float64 `json:"runtime,omitempty"`
	// Headroom is how many bytes are allocated between two collections, and
	// CollectionNS how long one takes.
	Headroom     float64 `json:"headroom,omitempty"`
	CollectionNS float64 `json:"collection,omitempty"`
}

// A Sighting is one step in a listing of Go benchmarks.
type Sighting struct {
	Name  string `json:"name"`
	State State  `json:"state"`
	// Took is the length of its one run.
	Took time.Duration `json:"took,omitempty"`
	// Log is what a benchmark that failed or skipped had to say.
	Log string `json:"log,omitempty"`
}

// State says how far a listing got with a benchmark.
type State string

// A benchmark is first Entered, and then reaches one of the other states unless
// it takes the process down.
const (
	Entered State = "entered"
	Leaf    State = "leaf"
	Parent  State = "parent"
	Skipped State = "skipped"
	Failed  State = "failed"
)
