// Package worker is an experiment's side of a measurement, and the protocol that
// it speaks with the coordinator.
//
// Such a worker is a process that holds one variant and its inputs. It reads
// [Request] lines from one pipe and writes a [Reply] line for each to another,
// so that the code under test keeps standard input and output to itself.
package worker

import (
	"encoding/json"
	"time"

	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// An Assignment is the first message to a worker.
type Assignment struct {
	// Subject is the experiment to serve. Without one, the worker sends a reply for
	// each that it finds, and exits.
	Subject string `json:"subject,omitempty"`
}

// A Request asks for a turn, or puts a question that only the subject understands.
type Request struct {
	Turn     *Turn           `json:"turn,omitempty"`
	Question json.RawMessage `json:"question,omitempty"`
}

// A Turn asks for operations, which carry on from those of the last turn.
type Turn struct {
	// Length is about how long they should take, with any untimed work. There is
	// at least one.
	Length time.Duration `json:"length"`
	// WarmUp, from above 0 to 1, marks a turn that does not count. If the variant
	// allocates, it leaves the heap that far on the way to the next collection.
	WarmUp float64 `json:"warm_up,omitempty"`
	// Watch asks whether the work is spread over goroutines.
	Watch bool `json:"watch,omitempty"`
	// Profile, if set, names a file for a CPU profile of exactly Ops operations.
	Profile string `json:"profile,omitempty"`
	Ops     int    `json:"ops,omitempty"`
}

// A Reply answers a request, or reports one experiment of a listing.
type Reply struct {
	Error  string          `json:"error,omitempty"`
	Timing *Timing         `json:"timing,omitempty"`
	Answer json.RawMessage `json:"answer,omitempty"`
}

// A Timing is what a turn measured, in all.
type Timing struct {
	Ops int64 `json:"ops"`
	// NS is the time on the clock.
	NS         float64 `json:"ns"`
	AllocBytes float64 `json:"alloc_bytes,omitempty"`
	Allocs     float64 `json:"allocs,omitempty"`
	// OpLength is about how long the next operation will take, with its untimed work.
	OpLength time.Duration `json:"op_length,omitempty"`
	// HeapBytes is the most heap that the worker has had.
	HeapBytes int64 `json:"heap_bytes"`
	// Others and ReadsProcs are filled in for Turn.Watch.
	Others     probe.Others `json:"others,omitzero"`
	ReadsProcs bool         `json:"reads_procs,omitempty"`
	ReadsClock bool         `json:"reads_clock,omitempty"`
}
