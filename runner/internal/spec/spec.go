// Package spec is what an ab experiment and the coordinator say to each other
// beyond turns: the experiment's description, and the questions that it answers.
package spec

import (
	"time"

	"github.com/abbench/abbench/shapes"
)

// GateParam is the name under which a cell carries its gate's threshold.
const GateParam = "gate"

// Protocol changes whenever the messages do. A user's copy of package ab may be
// from another release than the command.
const Protocol = 2

// An Experiment describes an ab.Experiment without its code.
type Experiment struct {
	Protocol int `json:"protocol"`
	// ID is the worker.Assignment subject that reaches the experiment, and Test
	// the test that declares it.
	ID   string `json:"id"`
	Test string `json:"test,omitempty"`

	Name     string          `json:"name"`
	Variants []string        `json:"variants"`
	Axes     []shapes.Axis   `json:"axes"` // every axis, with every known value
	Matrices []shapes.Matrix `json:"matrices"`
	Gate     *shapes.Gate    `json:"gate,omitempty"`
	Tunable  *Tunable        `json:"tunable,omitempty"`
	Procs    int             `json:"procs,omitempty"`
	// HasOutput is false if the variants leave nothing to compare.
	HasOutput  bool `json:"has_output"`
	FixedInput bool `json:"fixed_input,omitempty"`
	// Pool is the number of inputs that the experiment asks for, or 0 to have that
	// chosen. OwnPool marks one that makes its whole pool itself.
	Pool    int  `json:"pool,omitempty"`
	OwnPool bool `json:"own_pool,omitempty"`
}

// A Tunable is an integer whose values stand in for the variants.
type Tunable struct {
	Name   string `json:"name"`
	Values []int  `json:"values"` // by variant, so the current value is first
}

// A Question has exactly one field set.
type Question struct {
	Describe []shapes.Cell `json:"describe,omitempty"` // answered by a CellInfo each
	Check    *Check        `json:"check,omitempty"`    // answered by Checked
	Load     *Load         `json:"load,omitempty"`     // readies the worker for turns; answered by Loaded
	// Recheck compares the variants' outputs on the inputs that are loaded.
	Recheck bool `json:"recheck,omitempty"` // answered by Checked
}

// CellInfo is what an experiment knows about a cell without making its input.
type CellInfo struct {
	Control  bool  `json:"control,omitempty"`
	EvenCost bool  `json:"even_cost,omitempty"`
	Memory   int64 `json:"memory,omitempty"`
}

// Load picks the variant and the input that turns will run.
type Load struct {
	Cell    shapes.Cell `json:"cell"`
	Variant int         `json:"variant"`
	Seed    uint64      `json:"seed"`
	// Pool is how many inputs to make. A larger pool starts with those of a smaller.
	Pool int `json:"pool"`
}

// Loaded describes the inputs that a worker has made.
type Loaded struct {
	Inputs int `json:"inputs"`
	// Varied reports that they are not all the same.
	Varied bool `json:"varied,omitempty"`
	// HeldBytes is the memory that they take, and Took the time to make them.
	HeldBytes int64         `json:"held_bytes"`
	Took      time.Duration `json:"took"`
	// Bytes and Items are what one operation processes.
	Bytes float64 `json:"bytes,omitempty"`
	Items float64 `json:"items,omitempty"`
	// CallNS is what the harness spends on calling the variant. It is 0 for a
	// variant that owns its loop.
	CallNS float64 `json:"call_ns,omitempty"`
}

// Check compares the variants' outputs on the inputs of Count seeds from Seed,
// or on the experiment's edge cases.
type Check struct {
	Cell  shapes.Cell `json:"cell,omitempty"`
	Seed  uint64      `json:"seed"`
	Count int         `json:"count"`
	// Pool replaces the experiment's own number of inputs for each seed.
	Pool      int  `json:"pool,omitempty"`
	EdgeCases bool `json:"edge_cases,omitempty"`
	// Brisk calls the variants twice only on the first inputs of a pool, and once on the rest.
	Brisk bool `json:"brisk,omitempty"`
}

// Checked is the outcome of a Check.
type Checked struct {
	// Fault describes the first thing wrong, found with Seed.
	Fault string `json:"fault,omitempty"`
	Seed  uint64 `json:"seed"`
	// Items sums the experiment's items per operation over the checked inputs.
	Items int64 `json:"items,omitempty"`
	// Varied reports that the seeds did not all give the same input.
	Varied bool `json:"varied,omitempty"`
	// Fingerprint stands for all the inputs, within one process. It is 0 if they
	// hold something that cannot be compared, such as a function.
	Fingerprint uint64 `json:"fingerprint,omitempty"`
	// SharedError is an error that every variant returned.
	SharedError string `json:"shared_error,omitempty"`
}

// Matrix returns the experiment's matrix of that name.
func (e Experiment) Matrix(name string) (shapes.Matrix, bool) {
	for _, m := range e.Matrices {
		if m.Name == name {
			return m, true
		}
	}
	return shapes.Matrix{}, false
}

// Axis returns the experiment's axis of that name.
func (e Experiment) Axis(name string) (shapes.Axis, bool) {
	for _, a := range e.Axes {
		if a.Name == name {
			return a, true
		}
	}
	return shapes.Axis{}, false
}

// Complete returns c as the experiment's code sees it: with every axis, and
// with the threshold if there is a gate.
func (e Experiment) Complete(c shapes.Cell, threshold float64) shapes.Cell {
	c = shapes.Complete(c, e.Axes)
	if e.Gate != nil {
		c = c.With(shapes.P(GateParam, threshold))
	}
	return c
}

// CellName returns the name of c in tables and filters.
func (e Experiment) CellName(c shapes.Cell) string {
	if len(c) == 0 {
		return e.Name
	}
	return e.Name + "/" + c.Name()
}
