// Package selftest has experiments whose answers are known, and says how near a
// record of them comes.
package selftest

import (
	"math/rand/v2"

	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/shapes"
)

const (
	steps      = 5000
	rarePeriod = 500
	garbage    = 32 << 10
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
func allocate() []byte { return make([]byte, garbage) }

// A question is a variant to set against chain(steps).
type question struct {
	name, words string
	// ratio is the true one, or 0 if only the baseline's time is known.
	ratio float64
	run   func()
}

var questions = []question{
	{"copy", "Two copies of one function", 1, func() { chainCopy(steps) }},
	{"small-change", "A small change", 1.02, func() { chain(steps * 102 / 100) }},
	{"rare-cost", "A cost paid once in 500 calls", 1.25, func() {
		if calls++; calls%rarePeriod == 0 {
			chain(steps * rarePeriod / 4)
		}
		chain(steps)
	}},
	{"allocating", "Code that allocates nothing, beside code that does", 0, func() { allocate() }},
}

// Experiments returns the one experiment, which has a cell for each known answer.
func Experiments() []ab.Declared {
	axis := shapes.Of[string]("case")
	index := map[string]int{}
	for i, q := range questions {
		axis.Values, index[q.name] = append(axis.Values, q.name), i
	}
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
		Input:   func(c shapes.Cell, _ *rand.Rand) int { return index[c.String(axis.Name)] },
		Control: func(c shapes.Cell) bool { return questions[index[c.String(axis.Name)]].ratio == 1 },
		Variants: []ab.Variant[int, struct{}]{
			variant("plain", func(int) func() { return func() { chain(steps) } }),
			variant("changed", func(i int) func() { return questions[i].run }),
		},
	}}
}
