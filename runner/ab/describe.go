package ab

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

// variants returns Variants, or those that the Tunable stands for.
func (e Experiment[In, Out]) variants() []Variant[In, Out] {
	if e.Tunable == nil {
		return e.Variants
	}
	var variants []Variant[In, Out]
	for _, value := range e.Tunable.values() {
		run := e.Tunable.Run
		variants = append(variants, Variant[In, Out]{
			Name: fmt.Sprintf("%s=%d", e.Tunable.Name, value),
			Run:  func(in In) Out { return run(in, value) },
		})
	}
	return variants
}

func (t *Tunable[In, Out]) values() []int {
	others := slices.Compact(slices.Sorted(slices.Values(t.Values)))
	return append([]int{t.Current}, slices.DeleteFunc(others, func(v int) bool { return v == t.Current })...)
}

func (e Experiment[In, Out]) matrices() []shapes.Matrix {
	if slices.ContainsFunc(e.Matrices, func(m shapes.Matrix) bool { return m.Name == shapes.DefaultMatrix }) {
		return e.Matrices
	}
	standard := shapes.Matrix{Name: shapes.DefaultMatrix, Cells: e.Cells}
	switch {
	case len(e.Cells) > 0:
	case len(e.Axes) > 0:
		standard.Axes = e.Axes
	default:
		standard.Cells = []shapes.Cell{{}}
	}
	return append([]shapes.Matrix{standard}, e.Matrices...)
}

// returnsNothing reports an Out, such as struct{}, that cannot differ.
func (e Experiment[In, Out]) returnsNothing() bool { return reflect.TypeFor[Out]().Size() == 0 }

func (e Experiment[In, Out]) describe() (spec.Experiment, error) {
	d := spec.Experiment{
		Protocol:   spec.Protocol,
		ID:         e.Name,
		Name:       e.Name,
		Matrices:   e.matrices(),
		Procs:      max(0, e.Procs),
		FixedInput: e.FixedInput,
		Pool:       e.Pool,
		OwnPool:    e.Inputs != nil,
		HasOutput:  !e.returnsNothing() || e.Reset != nil,
	}
	d.Axes = shapes.Domain(e.Axes, d.Matrices)
	if e.Gate != nil {
		gate := *e.Gate
		gate.Name = cmp.Or(gate.Name, e.Name)
		d.Gate = &gate
	}
	if e.Tunable != nil {
		d.Tunable = &spec.Tunable{Name: e.Tunable.Name, Values: e.Tunable.values()}
	}
	for _, v := range e.variants() {
		d.Variants = append(d.Variants, v.Name)
	}
	if err := cmp.Or(e.validateInputs(), e.validateVariants(), validateAxes(e.Axes, d), validateGate(d)); err != nil {
		return d, fmt.Errorf("experiment %s: %w", e.Name, err)
	}
	return d, nil
}

func (e Experiment[In, Out]) validateInputs() error {
	switch {
	case (e.Input == nil) == (e.Inputs == nil):
		return errors.New("it needs exactly one of Input and Inputs")
	case e.Pool < 0 || e.Pool > 0 && e.Inputs != nil:
		return errors.New("its Pool must be positive, and goes with Input rather than Inputs")
	case e.Equal != nil && e.Diff != nil:
		return errors.New("it has both Equal and Diff")
	}
	return nil
}

func (e Experiment[In, Out]) validateVariants() error {
	if e.Tunable != nil && (len(e.Variants) > 0 || e.Gate != nil || e.Tunable.Name == "" || e.Tunable.Run == nil) {
		return errors.New("a Tunable needs Name and Run, and takes the place of Variants and Gate")
	}
	variants := e.variants()
	if len(variants) < 2 {
		return errors.New("it needs at least two variants, or a Tunable with two values")
	}
	named := map[string]bool{}
	for i, v := range variants {
		bodies := slices.DeleteFunc([]bool{v.Run != nil, v.Try != nil, v.Loop != nil}, func(set bool) bool { return !set })
		switch {
		case v.Name == "" || named[v.Name]:
			return fmt.Errorf("variant %d needs a Name of its own", i+1)
		case len(bodies) != 1:
			return fmt.Errorf("variant %s needs exactly one of Run, Try and Loop", v.Name)
		case v.Loop != nil && e.Reset != nil:
			return fmt.Errorf("variant %s owns its loop, so Reset could not run between its operations", v.Name)
		}
		named[v.Name] = true
	}
	return nil
}

func validateAxes(declared []shapes.Axis, d spec.Experiment) error {
	for i, a := range declared {
		if slices.ContainsFunc(declared[:i], func(b shapes.Axis) bool { return b.Name == a.Name }) {
			return fmt.Errorf("axis %q is declared twice", a.Name)
		}
	}
	for _, a := range d.Axes {
		switch {
		case a.Name == "" || len(a.Values) == 0:
			return fmt.Errorf("axis %q needs a name and at least one value", a.Name)
		case a.Name == spec.GateParam && d.Gate != nil:
			return fmt.Errorf("the axis name %q is taken by the Gate's threshold", a.Name)
		}
	}
	return nil
}

func validateGate(d spec.Experiment) error {
	g := d.Gate
	switch {
	case g == nil:
		return nil
	case g.Axis == "" || !(g.At > 0):
		return errors.New("its Gate needs an Axis and a positive At")
	case g.Variant != "" && !slices.Contains(d.Variants[2:], g.Variant):
		return fmt.Errorf("its Gate names %q, which is not a variant after the first two", g.Variant)
	}
	return nil
}
