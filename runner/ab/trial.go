package ab

import "fmt"

// A trial holds all variants to one input.
type trial[In, Out any] struct {
	*checker[In, Out]
	inputs   []In // a copy for each variant
	original In
	print    uint64
}

// An outcome is what one call gave.
type outcome[Out any] struct {
	variant int
	out     Out
	err     error
	// returned is false if the call never happened.
	returned bool
}

// run compares every variant with the baseline, thoroughly or by one call of each.
func (t trial[In, Out]) run(thorough bool) error {
	if thorough || t.Reset != nil {
		t.print = fingerprintInput(t.original)
		return t.runThoroughly()
	}
	for v := 1; v < len(t.all); v++ {
		if err := t.compareOnce(0, v); err != nil {
			return err
		}
	}
	return nil
}

// runThoroughly calls every variant twice. Each output is held against another variant's,
// never its own earlier one, which a variant may rightly overwrite.
func (t trial[In, Out]) runThoroughly() error {
	baseline, err := t.call(0)
	defer t.release(baseline)
	if err != nil {
		return err
	}
	var last outcome[Out]
	for v := 1; v < len(t.all); v++ {
		t.release(last)
		last, err = t.challenge(baseline, v)
		if err != nil {
			t.release(last)
			return err
		}
	}
	defer t.release(last)
	if baseline.err != nil {
		t.result.SharedError = baseline.err.Error()
	}
	again, err := t.call(0)
	defer t.release(again)
	if err != nil {
		return err
	}
	return t.secondCall(0, t.compare(again, last))
}

// challenge calls variant v twice and returns its second outcome.
func (t trial[In, Out]) challenge(baseline outcome[Out], v int) (outcome[Out], error) {
	// An output with an equality of its own may rightly share what changes.
	watched := !t.SharedOutputs || t.Equal == nil && t.Diff == nil
	var before uint64
	if watched {
		before = fingerprintInput(baseline.out)
	}
	first, err := t.call(v)
	if err != nil {
		return first, err
	}
	if watched && fingerprintInput(baseline.out) != before || !t.SharedOutputs && shareMemory(baseline.out, first.out) {
		return first, fmt.Errorf("%s and %s return the same buffer, so comparing them proves nothing. "+
			"Give each its own, or set SharedOutputs if neither writes to it", t.all[0].Name, t.all[v].Name)
	}
	if err := t.compare(baseline, first); err != nil {
		return first, err
	}
	t.release(first)
	second, err := t.call(v)
	if err != nil {
		return second, err
	}
	return second, t.secondCall(v, t.compare(baseline, second))
}

func (t trial[In, Out]) secondCall(v int, mismatch error) error {
	if mismatch == nil {
		return nil
	}
	return fmt.Errorf("%s gives a different answer on its second call: %w", t.all[v].Name, mismatch)
}

// call runs variant v once. The error is about the input; the variant's own is
// part of the outcome.
func (t trial[In, Out]) call(v int) (outcome[Out], error) {
	variant, in := t.all[v], t.inputs[v]
	if t.Reset != nil {
		t.Reset(in, t.original)
		if fingerprintInput(in) != t.print {
			return outcome[Out]{}, fmt.Errorf("the input that %s changed is not restored by Reset", variant.Name)
		}
	}
	o := t.invoke(v)
	if t.Reset == nil && fingerprintInput(in) != t.print {
		return o, fmt.Errorf("%s changes its input (%s). If it is meant to, give the experiment a Reset, "+
			"or tag the field `ab:\"scratch\"`", variant.Name, defaultDiff("in", in, t.original))
	}
	if t.Reset != nil && fingerprintInput(t.original) != t.print {
		return o, fmt.Errorf("%s changes the input that Reset restores from: make each input afresh", variant.Name)
	}
	return o, nil
}

func (t trial[In, Out]) invoke(v int) outcome[Out] {
	variant, in := t.all[v], t.inputs[v]
	o := outcome[Out]{variant: v, returned: true}
	switch {
	case variant.Run != nil:
		o.out = variant.Run(in)
	case variant.Try != nil:
		o.out, o.err = variant.Try(in)
	default:
		o.out = variant.Loop(in, t.loopCount())
	}
	return o
}

// compareOnce holds one call of each of two variants against the other.
func (t trial[In, Out]) compareOnce(first, second int) error {
	a := t.invoke(first)
	defer t.release(a)
	b := t.invoke(second)
	defer t.release(b)
	return t.compare(a, b)
}

// loopCount is more than one if every variant owns its loop, so that the check
// covers the looping too.
func (t trial[In, Out]) loopCount() int {
	for _, v := range t.all {
		if v.Loop == nil {
			return 1
		}
	}
	return 7
}

func (t trial[In, Out]) compare(baseline, other outcome[Out]) error {
	names := [2]string{t.all[baseline.variant].Name, t.all[other.variant].Name}
	var diff string
	switch {
	case baseline.err != nil && other.err != nil:
	case baseline.err != nil:
		diff = fmt.Sprintf("only %s fails: %v", names[0], baseline.err)
	case other.err != nil:
		diff = fmt.Sprintf("only %s fails: %v", names[1], other.err)
	default:
		diff = t.diff(baseline.out, other.out)
		if diff == "" && t.Reset != nil && (t.returnsNothing() || t.Equal == nil && t.Diff == nil) {
			diff = t.diffInputs(t.inputs[baseline.variant], t.inputs[other.variant])
		}
	}
	if diff == "" {
		return nil
	}
	return fmt.Errorf("%s and %s differ: %s", names[0], names[1], diff)
}

// diffInputs compares what work in place has left behind.
func (t trial[In, Out]) diffInputs(baseline, other In) string {
	if fingerprintInput(baseline) == fingerprintInput(other) {
		return ""
	}
	diff := defaultDiff("in", baseline, other)
	if diff != "" && !t.returnsNothing() {
		diff += " afterwards. If only the output counts, give the experiment an Equal"
	}
	return diff
}

func (t trial[In, Out]) release(o outcome[Out]) {
	if t.Release != nil && o.returned && o.err == nil {
		t.Release(o.out)
	}
}
