// Package shapes describes the inputs that an experiment is measured on.
//
// An [Axis] is one thing that varies, a [Cell] is one value for each of several
// axes, and a [Matrix] is a named set of cells. Values are held as canonical
// text, so that a cell crosses a process boundary, a command line or a record
// unchanged.
package shapes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Value is the set of Go types that an axis can range over.
type Value interface {
	string | bool | int | int32 | int64 | uint | uint32 | uint64 | float64
}

// A Param is one axis's value in a cell.
type Param struct {
	Axis  string `json:"axis"`
	Value string `json:"value"`
	Kind  Kind   `json:"kind"`
}

// P returns the param that sets axis to v.
func P[T Value](axis string, v T) Param {
	switch v := any(v).(type) {
	case string:
		return Param{axis, v, Text}
	case bool:
		return Param{axis, strconv.FormatBool(v), Text}
	case float64:
		return Param{axis, FormatNumber(v), Fraction}
	default:
		return Param{axis, fmt.Sprint(v), Integer}
	}
}

// Number returns the param's value, and whether it is a number.
func (p Param) Number() (float64, bool) {
	if p.Kind == Text {
		return 0, false
	}
	x, err := strconv.ParseFloat(p.Value, 64)
	return x, err == nil
}

// A Cell is one input shape. Its accessors panic on an axis that the cell
// lacks, which fails the cell with a message instead of measuring a zero.
type Cell []Param

// Lookup returns the cell's param for axis.
func (c Cell) Lookup(axis string) (Param, bool) {
	if i := c.index(axis); i >= 0 {
		return c[i], true
	}
	return Param{}, false
}

func (c Cell) index(axis string) int {
	return slices.IndexFunc(c, func(p Param) bool { return p.Axis == axis })
}

// String returns the value of axis as text.
func (c Cell) String(axis string) string {
	p, ok := c.Lookup(axis)
	if !ok {
		panic(fmt.Sprintf("shapes: cell %q has no axis %q", c.Name(), axis))
	}
	return p.Value
}

// Int returns the value of an integer axis.
func (c Cell) Int(axis string) int { return parsed(c, axis, "an integer", strconv.Atoi) }

// Bool returns the value of an axis made from true and false.
func (c Cell) Bool(axis string) bool { return parsed(c, axis, "true or false", strconv.ParseBool) }

// Float returns the value of a numeric axis.
func (c Cell) Float(axis string) float64 {
	return parsed(c, axis, "a number", func(s string) (float64, error) { return strconv.ParseFloat(s, 64) })
}

func parsed[T Value](c Cell, axis, want string, parse func(string) (T, error)) T {
	v, err := parse(c.String(axis))
	if err != nil {
		panic(fmt.Sprintf("shapes: axis %q is %q, which is not %s", axis, c.String(axis), want))
	}
	return v
}

// With returns a copy of c in which params replace or follow c's own.
func (c Cell) With(params ...Param) Cell {
	c = slices.Clone(c)
	for _, p := range params {
		if i := c.index(p.Axis); i >= 0 {
			c[i] = p
		} else {
			c = append(c, p)
		}
	}
	return c
}

// Without returns a copy of c that lacks axis.
func (c Cell) Without(axis string) Cell {
	return slices.DeleteFunc(slices.Clone(c), func(p Param) bool { return p.Axis == axis })
}

// Name spells the cell as a sub-benchmark is spelled: "rows=8192/arm=String".
func (c Cell) Name() string {
	parts := make([]string, len(c))
	for i, p := range c {
		parts[i] = p.Axis + "=" + p.Value
	}
	return strings.Join(parts, "/")
}
