// Package results holds the record of a run: what was measured, on what, and
// what follows from it. Reports and plots read nothing else, so any of them can
// be made again from a saved record.
package results

import (
	"time"

	"github.com/abbench/abbench/shapes"
)

// Format is the version of the record's layout that this build writes.
const Format = 1

// Kind names the command that made a record.
type Kind string

// The kinds of record.
const (
	KindRun       Kind = "run"
	KindCompare   Kind = "compare"
	KindCalibrate Kind = "calibrate"
	KindSelftest  Kind = "selftest"
)

// A Record is everything that one run measured and concluded.
type Record struct {
	Format  int    `json:"format"`
	Kind    Kind   `json:"kind"`
	Version string `json:"version"` // of abbench
	// Command repeats the run, and is quoted for a POSIX shell.
	Command string    `json:"command"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"` // spent measuring
	Seed    uint64    `json:"seed"`
	Matrix  string    `json:"matrix,omitempty"`
	// Precision is the least change that earns a verdict: 0.01 is 1%.
	Precision float64 `json:"precision"`
	// Partial marks a run that ended early: it was interrupted, its budget ran out,
	// or a later stage failed.
	Partial bool `json:"partial,omitempty"`

	Machine   Machine   `json:"machine"`
	Toolchain Toolchain `json:"toolchain"`
	// Sides are the builds that were compared, the baseline first.
	Sides []Side `json:"sides,omitempty"`
	// Revisions repeats the revisions of the first side and the last.
	Revisions *Revisions `json:"revisions,omitempty"`

	Experiments  []Experiment  `json:"experiments"`
	Cells        []Cell        `json:"cells"`
	Comparisons  []Comparison  `json:"comparisons"`
	Measurements []Measurement `json:"measurements,omitempty"`
	Unpaired     []Unpaired    `json:"unpaired,omitempty"`
	Crossovers   []Crossover   `json:"crossovers"`
	Calibrations []Calibration `json:"calibrations,omitempty"`
	Tunings      []Tuning      `json:"tunings,omitempty"`
	// Conclusion is what a self-test says of the machine.
	Conclusion string `json:"conclusion,omitempty"`
	// Warnings are what a reader of the whole table needs to know.
	Warnings []Warning `json:"warnings,omitempty"`
}

// A Machine is the hardware that a record holds for.
type Machine struct {
	CPU  string `json:"cpu"`
	OS   string `json:"os"`
	Arch string `json:"arch"`
	CPUs int    `json:"cpus"`
	// Cache sizes are in bytes, and 0 where unknown.
	L1D int `json:"l1d"`
	L2  int `json:"l2"`
	L3  int `json:"l3"`
	// Pinned reports that serial workers shared one CPU.
	Pinned bool `json:"pinned"`
}

// SameCPU reports whether a calibration for m holds for other.
func (m Machine) SameCPU(other Machine) bool {
	return m.CPU == other.CPU && m.Arch == other.Arch && m.L1D == other.L1D && m.L2 == other.L2 && m.L3 == other.L3
}

// A Toolchain is the Go release that built the workers, and those of its
// settings (GOAMD64, GOGC, -tags and the like) that affect speed.
type Toolchain struct {
	Go       string            `json:"go"`
	Settings map[string]string `json:"settings,omitempty"`
}

// A Side is one build in a comparison. Values that may be secret are left out.
type Side struct {
	Name string `json:"name"`
	// Revision is nil for a working tree outside any git repository.
	Revision *Revision `json:"revision,omitempty"`
	// Env holds the side's own VAR=value words, and Flags its own build flags.
	Env   []string `json:"env,omitempty"`
	Flags []string `json:"flags,omitempty"`
	// Toolchain is what really built the side, as its binaries say.
	Toolchain Toolchain `json:"toolchain"`
	// RequestedGo is the release that GOTOOLCHAIN or go.mod asks for, if either does.
	RequestedGo string `json:"requested_go,omitempty"`
	PGO         PGO    `json:"pgo,omitempty"`
}

// PGO says what became of a side's profile. It is empty if there was none.
type PGO string

// The fates of a profile.
const (
	PGOApplied  PGO = "applied"   // it matches code in the binaries
	PGONoEffect PGO = "no_effect" // it was given, but changed nothing
)

// Revisions are the two sides of a comparison of git revisions.
type Revisions struct {
	Base Revision `json:"base"`
	Head Revision `json:"head"`
}

// A Revision is a commit, or the working tree on top of one.
type Revision struct {
	Name        string `json:"name"` // as the user typed it
	Commit      string `json:"commit"`
	WorkingTree bool   `json:"working_tree,omitempty"`
}

// An Experiment is a family of cells: one ab.Experiment, or one top-level Go
// benchmark with its sub-benchmarks. Package and Name identify it.
type Experiment struct {
	Package string `json:"package,omitempty"`
	Name    string `json:"name"`
	// GoBenchmark marks an existing testing.B benchmark. Its cells' names are
	// opaque text, and their params are only what could be read from them.
	GoBenchmark     bool `json:"go_benchmark,omitempty"`
	OutputsCompared bool `json:"outputs_compared"`
	// Along, if set, is the only axis along which crossings are sought.
	Along string `json:"along,omitempty"`
	// Gate is the gate in force while the experiment was measured.
	Gate *shapes.Gate `json:"gate,omitempty"`
}

// A Cell is the raw measurement of all variants on one input shape.
type Cell struct {
	Experiment int         `json:"experiment"`        // index into Record.Experiments
	Package    string      `json:"package,omitempty"` // the experiment's; loading and analysing fill it in
	Name       string      `json:"name"`              // "Sized/n=400"
	Params     shapes.Cell `json:"params"`
	Variants   []string    `json:"variants"` // the first is the baseline
	Control    bool        `json:"control,omitempty"`
	// Fresh marks a shape that confirms a calibration and had no part in it.
	Fresh bool `json:"fresh,omitempty"`

	// Procs is the workers' GOMAXPROCS. Two cells may differ in nothing else.
	Procs  int     `json:"gomaxprocs"`
	Method Method  `json:"method,omitempty"`
	TurnNS float64 `json:"turn_ns"` // the length that an experiment's turns aimed for
	// Pool is how many inputs an experiment's workers went through.
	Pool int `json:"pool,omitempty"`
	// NoTime marks a benchmark that suppresses ns/op, and has only its other metrics.
	NoTime bool `json:"no_time,omitempty"`
	// Bytes and Items are what one operation processes, where that is known.
	Bytes float64 `json:"bytes,omitempty"`
	Items float64 `json:"items,omitempty"`

	Replicates []Replicate `json:"replicates"`
	// SetAside holds replicates that were measured but do not count, such as short
	// runs that disagree with a whole one.
	SetAside []Replicate `json:"set_aside,omitempty"`
	// Failure says why the cell could not be measured. Its first line is the
	// cause, and the worker's last output may follow.
	Failure string `json:"failure,omitempty"`
	// Warnings are what a reader of this row needs to know.
	Warnings []Warning `json:"warnings,omitempty"`
}

// A Key identifies a cell across runs and machines.
type Key struct {
	Package string
	Name    string
	Procs   int
}

// Key returns the cell's key.
func (c Cell) Key() Key { return Key{Package: c.Package, Name: c.Name, Procs: c.Procs} }

// A Method is how a cell's variants shared the machine.
type Method string

// The methods, from the most precise to the most cautious.
const (
	// Sliced variants ran together, taking slices of a few milliseconds.
	Sliced Method = "sliced"
	// InTurn variants ran one after the other, while the others' processes waited.
	InTurn Method = "in_turn"
	// Alone variants ran one after the other, with no other worker alive.
	Alone Method = "alone"
)

// A Warning is something that a reader must know to judge a figure.
type Warning struct {
	// Code is for programs. Each is declared beside the code that raises it.
	Code WarningCode `json:"code"`
	Text string      `json:"text"` // whole sentences
}

// A WarningCode names a kind of warning, such as "optimised_away".
type WarningCode string

// FixedAlignment is the code of a warning that the layouts cannot move the hot code
// within its cache line. It is declared here because reports act on it.
const FixedAlignment WarningCode = "fixed_alignment"

// A Replicate is one visit to a cell, with fresh processes and fresh inputs.
type Replicate struct {
	// Layout numbers the link layout from 1. It is 0 for a binary that has only one.
	Layout int    `json:"layout"`
	Seed   uint64 `json:"seed"`
	// Whole marks a run as long as that of `go test -bench`.
	Whole   bool     `json:"whole,omitempty"`
	Samples []Sample `json:"samples"`
}

// A Sample is the sum of one worker process's turns.
type Sample struct {
	Variant int     `json:"variant"` // index into Cell.Variants
	Offset  int     `json:"offset"`  // bytes by which the code was moved in its 64-byte line
	Ops     int64   `json:"ops"`
	NS      float64 `json:"ns"` // for all of Ops
	// PeakBytes is the most memory that the worker held, or 0 if that is unknown.
	PeakBytes float64 `json:"peak_bytes,omitempty"`
	// Disturbance is the share of NS that may be due to other programs.
	Disturbance float64 `json:"disturbance,omitempty"`
	// The rest are per operation. Bytes is what a benchmark gave to SetBytes, and
	// Metrics has its MB/s and whatever else it reported.
	Bytes      float64            `json:"bytes,omitempty"`
	AllocBytes float64            `json:"alloc_bytes"`
	Allocs     float64            `json:"allocs"`
	Metrics    map[string]float64 `json:"metrics,omitempty"`
}

// NSPerOp returns a variant's time per operation, averaged over its samples.
func (r Replicate) NSPerOp(variant int) float64 {
	return r.Mean(variant, func(s Sample) float64 { return s.NS / float64(s.Ops) })
}

// Mean averages one figure of a variant's samples. There are several only in older
// records, whose replicates visit every offset.
func (r Replicate) Mean(variant int, figure func(Sample) float64) float64 {
	var sum, n float64
	for _, s := range r.Samples {
		if s.Variant == variant {
			sum += figure(s)
			n++
		}
	}
	return sum / n
}

// Unpaired is a Go benchmark that could not be run on both sides.
type Unpaired struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	Reason  string `json:"reason"`
}
