// Package spec is what an ab experiment and the coordinator say to each other
// beyond turns: the experiment's description, and the questions that it answers.
package spec

import "github.com/abbench/abbench/shapes"

// GateParam is the name under which a cell carries its gate's threshold.
const GateParam = "gate"

// An Experiment describes an ab.Experiment without its code.
type Experiment struct {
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
	Load     *Load         `json:"load,omitempty"`     // readies the worker for turns
}

// CellInfo is what an experiment knows about a cell without making its input.
type CellInfo struct {
	Control bool  `json:"control,omitempty"`
	Memory  int64 `json:"memory,omitempty"`
}

// Load picks the variant and the input that turns will run.
type Load struct {
	Cell    shapes.Cell `json:"cell"`
	Variant int         `json:"variant"`
	Seed    uint64      `json:"seed"`
}

// Check compares the variants' outputs on the inputs of Count seeds from Seed,
// or on the experiment's edge cases.
type Check struct {
	Cell      shapes.Cell `json:"cell,omitempty"`
	Seed      uint64      `json:"seed"`
	Count     int         `json:"count"`
	EdgeCases bool        `json:"edge_cases,omitempty"`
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
