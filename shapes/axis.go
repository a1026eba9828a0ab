package shapes

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Kind says which values an axis accepts.
type Kind string

// The kinds of axis.
const (
	Text     Kind = "text"
	Integer  Kind = "integer"
	Fraction Kind = "fraction"
)

// An Axis is one property of the input and the values that it takes.
type Axis struct {
	Name   string   `json:"name"`
	Kind   Kind     `json:"kind"`
	Values []string `json:"values"`
	// Open lets the command line give a text axis values that are not listed.
	Open bool `json:"open,omitempty"`
}

// Of returns an axis over the given values.
func Of[T Value](name string, values ...T) Axis {
	var zero T
	a := Axis{Name: name, Kind: P(name, zero).Kind}
	for _, v := range values {
		a.Values = append(a.Values, P(name, v).Value)
	}
	return a
}

// Log returns an axis that doubles from low and ends at high.
func Log[T int | float64](name string, low, high T) Axis {
	valid := low > 0 && high >= low && !math.IsInf(float64(high), 0)
	if !valid {
		panic(fmt.Sprintf("shapes: Log(%q, %v, %v) needs 0 < low <= high", name, low, high))
	}
	var values []T
	for v := low; v > 0 && v < high; v *= 2 {
		values = append(values, v)
	}
	return Of(name, append(values, high)...)
}

// Numeric reports whether the axis ranges over numbers.
func (a Axis) Numeric() bool { return a.Kind != Text }

// At returns the param nearest to x on a numeric axis. Fractions keep four
// digits, which is finer than any measurement and short enough for a table.
func (a Axis) At(x float64) Param {
	if a.Kind == Integer {
		return P(a.Name, int64(math.Round(x)))
	}
	return P(a.Name, Round(x, 4))
}

// Parse returns the axis with the values that a user typed in place of its own.
func (a Axis) Parse(typed []string) (Axis, error) {
	out := Axis{Name: a.Name, Kind: a.Kind, Open: a.Open}
	for _, text := range typed {
		value, err := a.canonical(text)
		if err != nil {
			return Axis{}, fmt.Errorf("axis %s: %w", a.Name, err)
		}
		out.Values = append(out.Values, value)
	}
	if len(out.Values) == 0 {
		return Axis{}, fmt.Errorf("axis %s has no values", a.Name)
	}
	return out, nil
}

func (a Axis) canonical(text string) (string, error) {
	if a.Kind == Text {
		if a.Open || slices.Contains(a.Values, text) {
			return text, nil
		}
		text = strings.TrimSpace(text)
		if slices.Contains(a.Values, text) {
			return text, nil
		}
		return "", &UnknownValueError{text, a.Values}
	}
	if a.Kind == Integer {
		n, err := ParseInteger(text)
		return P(a.Name, n).Value, err
	}
	x, err := ParseNumber(text)
	return FormatNumber(x), err
}

// An UnknownValueError is a typed value that a text axis does not have.
type UnknownValueError struct {
	Value string
	Known []string
}

func (e *UnknownValueError) Error() string {
	return fmt.Sprintf("unknown value %q (known: %s)", e.Value, strings.Join(e.Known, ", "))
}
