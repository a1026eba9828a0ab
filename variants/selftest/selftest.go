// Package selftest has experiments whose answers are known, and says how near a
// record of them comes.
package selftest

import (
	"math/rand/v2"
	"slices"

	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/shapes"
)

const (
	// steps is the length of the plain variant's chain: a few microseconds.
	steps = 5000
	// rarePeriod is how many calls there are to each payment of the rare cost.
	rarePeriod = 500
	// garbageBytes is what the allocating variant allocates in a call.
	garbageBytes = 32 << 10
	// caseAxis names the axis whose values are the questions.
	caseAxis = "case"
)

// The work is a chain of dependent steps, so its time is in proportion to their
// number on any processor.
var (
	state uint64 = 1
	calls int
)

//go:noinline
func chain(n int) {
	x := state
	for range n {
		x = x*0x9e3779b97f4a7c15 ^ x>>31
	}
	state = x
}

// chainCopy is chain at another address.
//
//go:noinline
func chainCopy(n int) {
	x := state
	for range n {
		x = x*0x9e3779b97f4a7c15 ^ x>>31
	}
	state = x
}

//go:noinline
func allocate() []byte { return make([]byte, garbageBytes) }

// A question is a variant to set against chain(steps).
type question struct {
	name, words string
	// ratio is the true one, or 0 if only the baseline's time is known.
	ratio float64
	// rare marks a variant whose calls do not all cost the same.
	rare bool
	run  func()
}

// questions begins with the control, whose baseline has a harmless neighbour.
var questions = []question{
	{name: "copy", words: "Two copies of one function", ratio: 1, run: func() { chainCopy(steps) }},
	{name: "small-change", words: "A small change", ratio: 1.02, run: func() { chain(steps * 102 / 100) }},
	{name: "rare-cost", words: "A cost paid once in 500 calls", ratio: 1.25, rare: true, run: chainWithRareCost},
	// Collecting the garbage is a rare cost too, but only the baseline's time is read here.
	{name: "allocating", words: "Code that allocates nothing, beside code that does", run: func() { allocate() }},
}

// chainWithRareCost costs a quarter more than chain(steps) on average.
func chainWithRareCost() {
	calls++
	if calls%rarePeriod == 0 {
		chain(steps * rarePeriod / 4)
	}
	chain(steps)
}

// Experiments returns the one experiment, which has a cell for each known answer.
func Experiments() []ab.Declared {
	axis := shapes.Of[string](caseAxis)
	for _, q := range questions {
		axis.Values = append(axis.Values, q.name)
	}
	index := func(c shapes.Cell) int { return slices.Index(axis.Values, c.String(caseAxis)) }
	variant := func(name string, body func(question int) func()) ab.Variant[int, struct{}] {
		return ab.Variant[int, struct{}]{Name: name, Loop: func(question, n int) (none struct{}) {
			run := body(question)
			for range n {
				run()
			}
			return none
		}}
	}
	return []ab.Declared{ab.Experiment[int, struct{}]{
		Name: "selftest", Axes: []shapes.Axis{axis}, FixedInput: true, Procs: 1,
		Input:    func(c shapes.Cell, _ *rand.Rand) int { return index(c) },
		Control:  func(c shapes.Cell) bool { return questions[index(c)].ratio == 1 },
		EvenCost: func(c shapes.Cell) bool { return !questions[index(c)].rare },
		Variants: []ab.Variant[int, struct{}]{
			variant("plain", func(int) func() { return func() { chain(steps) } }),
			variant("changed", func(i int) func() { return questions[i].run }),
		},
	}}
}
