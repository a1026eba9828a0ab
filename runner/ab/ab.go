// Package ab declares experiments: variants of some code, and the inputs on
// which they must agree and are to be timed.
//
// An experiment lives in an ordinary test:
//
//	func TestSum(t *testing.T) {
//		ab.Run(t, ab.Experiment[[]int, int]{
//			Axes:  []shapes.Axis{shapes.Log("n", 16, 4096)},
//			Input: func(c shapes.Cell, r *rand.Rand) []int { return r.Perm(c.Int("n")) },
//			Variants: []ab.Variant[[]int, int]{
//				{Name: "plain", Run: sum},
//				{Name: "unrolled", Run: sumUnrolled},
//			},
//		})
//	}
//
// `go test` checks that the outputs are equal and times nothing.
// `abbench run ./pkg` checks, then times.
package ab

import (
	"math/rand/v2"

	"github.com/abbench/abbench/shapes"
)

// An Experiment compares variants that turn an In into an Out. It needs Input
// (or Inputs) and two Variants (or a Tunable); the rest is optional.
//
// Variants must leave their input as it was, unless there is a Reset. A struct
// field of the input that they may write, such as a buffer for the result, is
// tagged `ab:"scratch"`.
type Experiment[In, Out any] struct {
	// Name defaults to the test's name without "Test".
	Name string

	// Axes are what varies. The default matrix is all their combinations.
	Axes []shapes.Axis
	// Cells, if given, are the default matrix instead. A cell takes the first
	// value of each axis that it leaves out.
	Cells []shapes.Cell
	// Matrices are further sets of cells for `--matrix NAME`. One that is named
	// "default" replaces the default matrix.
	Matrices []shapes.Matrix

	// Input makes a cell's input, taking all its randomness from r.
	Input func(c shapes.Cell, r *rand.Rand) In
	// Pool is how many inputs take turns in a cell. A processor learns a small pool
	// by heart, so by default abbench enlarges it until the result stops moving.
	Pool int
	// Inputs makes a cell's whole pool, in place of Input and Pool, for inputs
	// that share a part.
	Inputs func(c shapes.Cell, r *rand.Rand) []In
	// FixedInput says that the input is meant to be the same for every seed.
	FixedInput bool
	// EdgeCases makes inputs that are checked and never timed.
	EdgeCases func() []In
	// Reset restores an input that a variant changed from an untouched twin. It
	// runs before every operation, off the clock.
	Reset func(used, original In)

	// Variants are the code to compare. The first is the baseline.
	Variants []Variant[In, Out]
	// Tunable makes a variant of each value of an integer, in place of Variants.
	Tunable *Tunable[In, Out]
	// Gate is the threshold that chooses between the first two variants today.
	Gate *Gate

	// Equal replaces the default equality, which compares everything that an
	// output holds but its functions, unexported fields too. That takes NaN to
	// equal NaN and nil to equal empty, and honours a type's own Equal method.
	// With a Reset it also compares the inputs that the variants leave behind.
	Equal func(baseline, variant Out) bool
	// Diff is like Equal, but describes the difference: "" means none.
	Diff func(baseline, variant Out) string
	// SharedOutputs allows variants to return the very same slice, map or
	// pointer, as they do when they look it up in a table that never changes.
	SharedOutputs bool
	// Release disposes of an output. It is part of the timed operation.
	Release func(Out)

	// Bytes and Items say how much one operation processes, for throughput.
	Bytes, Items func(In) int
	// Procs is each worker's GOMAXPROCS unless `--cpu` is given. The default is 1,
	// or all CPUs for code that is found to be parallel.
	Procs int
	// Control reports the cells in which all variants run the same code.
	Control func(shapes.Cell) bool
	// EvenCost reports the cells in which no variant has a rare cost, such as a
	// flush, a rehash or the collection of a large heap. They need no long run.
	EvenCost func(shapes.Cell) bool
	// Memory estimates the bytes that one worker needs for a cell, so that a
	// matrix too large for the machine is refused before it is tried.
	Memory func(shapes.Cell) int64
}

// A Variant is one implementation. It has exactly one of Run, Try and Loop.
type Variant[In, Out any] struct {
	Name string
	// Run performs one operation.
	Run func(In) Out
	// Try is Run for code that can fail. Variants must fail on the same inputs,
	// though not in the same words.
	Try func(In) (Out, error)
	// Loop performs the operation n times and returns a result that depends on
	// all of them. It is for operations of a few nanoseconds, which the call to
	// Run would dilute.
	Loop func(in In, n int) Out
}

// A Tunable is a threshold that has no two curves to cross, such as the length
// at which a sort turns to insertion.
type Tunable[In, Out any] struct {
	Name    string
	Current int // the baseline
	Values  []int
	Run     func(in In, value int) Out
}

// A Gate is the threshold at which the code under test switches from the first
// variant to the second. Only Axis and At are needed.
type Gate = shapes.Gate
