// Package discover finds experiments and Go benchmarks in compiled packages, and
// turns them into a plan: the cells to measure, and what could not be paired.
package discover

import (
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/runner/internal/worker/probe"
	"github.com/abbench/abbench/shapes"
)

// A Plan is what a job is going to measure.
type Plan struct {
	// Experiments are what the cells' Experiment fields index.
	Experiments []results.Experiment
	Cells       []Cell
	Unpaired    []results.Unpaired
	Warnings    []results.Warning
}

// A Cell is one row of work. It has either Benchmarks or Runs, one for each of
// its variants, unless it has already failed.
type Cell struct {
	results.Cell
	// FixedProcs reports that the user or the experiment has set Procs. Otherwise
	// it follows from what the code is seen to do.
	FixedProcs bool
	Benchmarks []Benchmark
	Runs       []VariantRun
}

// A Benchmark is a Go benchmark without sub-benchmarks, in one program.
type Benchmark struct {
	Program *Program
	Name    string // in full: "BenchmarkSized/n=400"
}

// A Program is a test binary with the flags that it runs under.
type Program struct {
	Binary *compile.Binary
	// Args are test flags as the binary takes them: -test.bench, -test.cpu if the
	// user gave --cpu, and the user's own.
	Args []string

	// Found is filled in by [Program.Survey]: the benchmarks without
	// sub-benchmarks, and whatever skipped or failed, in their order.
	Found []Finding
	// SurveyTime is how long that took.
	SurveyTime time.Duration
}

// A Finding is what became of one benchmark in a survey.
type Finding struct {
	Name  string
	State probe.State // Timed, Skipped or Failed
	// Log is what a benchmark that failed or skipped had to say.
	Log string
	// Result is its run. Result.Bytes is what it gave to SetBytes.
	Result probe.Result
	// Opened lists the absolute paths that it opened, or that its parents or the
	// program's start-up did.
	Opened []string
}

// An Experiment is an ab.Experiment in a compiled program.
type Experiment struct {
	spec.Experiment
	Package string `json:"package,omitempty"` // "" for one in abbench's own binary

	// Side names the side that it was built for, if there are several.
	Side   string          `json:"-"`
	Binary *compile.Binary `json:"-"`
	// Args make the binary reach the experiment.
	Args []string `json:"-"`
}

// Command starts the experiment's program from one of its layouts.
func (e *Experiment) Command(path string) process.Command {
	return process.Command{Path: path, Args: e.Args, Dir: e.Binary.Dir, Env: e.Binary.Env}
}

// A VariantRun is one variant of an experiment on one shape of input.
type VariantRun struct {
	Experiment *Experiment
	Variant    int // index into Experiment.Variants
	// Input is the shape as the experiment's code sees it: with every axis, and
	// with the gate's threshold.
	Input shapes.Cell
	// EvenCost reports that the experiment says all operations cost the same here.
	EvenCost bool
}
