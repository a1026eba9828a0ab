package ab

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/abbench/abbench/runner/internal/spec"
)

func (e Experiment[In, Out]) check(q spec.Check) spec.Checked {
	c := checker[In, Out]{Experiment: e, all: e.variants()}
	if q.EdgeCases {
		if e.EdgeCases != nil {
			c.fail(c.checkPool(e.EdgeCases, "edge case", false))
		}
		return c.result
	}
	for i := 0; i < q.Count && c.result.Fault == ""; i++ {
		c.result.Seed = q.Seed + uint64(i)
		c.fail(c.checkPool(func() []In { return e.pool(q.Cell, c.result.Seed, cmp.Or(q.Pool, e.Pool)) }, "input", q.Brisk))
	}
	if e.Pool > 1 && !e.FixedInput && !c.result.Varied && c.result.Fault == "" {
		c.checkPoolVaries(q)
	}
	return c.result
}

type checker[In, Out any] struct {
	Experiment[In, Out]
	all    []Variant[In, Out]
	result spec.Checked
	// firstInput is the fingerprint that later inputs are held against.
	firstInput *uint64
}

func (c *checker[In, Out]) fail(err error) {
	if err != nil {
		c.result.Fault = err.Error()
	}
}

// checkPoolVaries catches a generator with a fixed seed of its own, which fills
// a pool with copies. One that draws from r may give equal inputs by chance, as
// it does at size 0.
func (c *checker[In, Out]) checkPoolVaries(q spec.Check) {
	var source countingSource
	c.Input(q.Cell, rand.New(&source))
	if source.draws == 0 {
		c.fail(fmt.Errorf("the input generator ignores its seed: it never uses r, so all %d inputs of the pool are the same", c.Pool))
	}
}

// checkPool gives each variant inputs of its own, so that none can spoil another's.
func (c *checker[In, Out]) checkPool(generate func() []In, noun string, brisk bool) error {
	// thoroughInputs is how many inputs of a brisk check get a full trial.
	const thoroughInputs = 2
	originals := generate()
	poolPrint := fingerprintInput(originals)
	changed := func(pool []In) bool { return fingerprintInput(pool) != poolPrint }
	copies := make([][]In, len(c.all))
	for v := range copies {
		copies[v] = generate()
	}
	if slices.ContainsFunc(copies, changed) {
		return errors.New("the input generator ignores its seed: it made different inputs from the same one. " +
			"Take all randomness from r, and do not depend on the clock or on the order of a map; " +
			"or tag the field that differs `ab:\"scratch\"`")
	}
	if c.firstInput == nil && len(originals) > 0 {
		c.firstInput = new(fingerprintInput(originals[0]))
		c.result.Fingerprint = identify(originals)
	}
	for i, original := range originals {
		c.result.Varied = c.result.Varied || fingerprintInput(original) != *c.firstInput
		if c.Items != nil {
			c.result.Items += int64(c.Items(original))
		}
		t := trial[In, Out]{checker: c, inputs: make([]In, len(copies)), original: original}
		for v := range copies {
			t.inputs[v] = copies[v][i]
		}
		if err := t.run(!brisk || i < thoroughInputs); err != nil {
			return atInput(err, noun, i, len(originals))
		}
	}
	if brisk && c.Reset == nil && slices.ContainsFunc(copies, changed) {
		return c.checkPool(generate, noun, false) // that says which variant changed which input
	}
	return nil
}

func atInput(err error, noun string, index, count int) error {
	if count == 1 {
		return err
	}
	return fmt.Errorf("%s %d of %d: %w", noun, index+1, count, err)
}

// recheck compares the outputs on the very inputs that were timed. What else can go
// wrong with a variant does not depend on the input, and check has looked for that.
func (e Experiment[In, Out]) recheck(timed *bench[In, Out], l spec.Load) spec.Checked {
	c := checker[In, Out]{Experiment: e, all: e.variants(), result: spec.Checked{Seed: l.Seed}}
	t := trial[In, Out]{checker: &c, inputs: make([]In, len(c.all))}
	for other := range c.all {
		if other == l.Variant {
			continue
		}
		fresh := e.pool(l.Cell, l.Seed, l.Pool)
		for i := range fresh {
			if e.Reset != nil {
				e.Reset(timed.inputs[i], timed.originals[i])
			}
			t.inputs[l.Variant] = timed.inputs[i]
			t.inputs[other] = fresh[i]
			if err := t.compareOnce(min(l.Variant, other), max(l.Variant, other)); err != nil {
				c.fail(atInput(err, "input", i, len(fresh)))
				return c.result
			}
		}
	}
	return c.result
}

// countingSource is a random source that notes whether it is used.
type countingSource struct {
	pcg   rand.PCG
	draws int
}

func (s *countingSource) Uint64() uint64 {
	s.draws++
	return s.pcg.Uint64()
}
