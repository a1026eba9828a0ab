package variants

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"

	"github.com/abbench/abbench/kernels/decimalparse"
	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/shapes"
	"github.com/abbench/abbench/variants/internal/baseline"
)

// A literal is one string and the type to parse it as.
type literal struct {
	name, text       string
	precision, scale int32
}

var literals = []literal{
	{"128-integer", "12345678912345678", 38, 3},
	{"128-exact", "12345678912345.123", 38, 3},
	{"128-padded", "12345678912345.1", 38, 6},
	{"128-rounded", "12345678912345.1235", 38, 3},
	{"128-signed", "-12345678912345.1235", 38, 3},
	{"128-38-digits", strings.Repeat("9", 38), 38, 0},
	{"256-76-digits", strings.Repeat("9", 76), 76, 0},
	{"256-rounded", strings.Repeat("9", 69) + ".9995", 76, 3},
}

// parsed is the outcome of parsing a literal, as unscaled digits.
type parsed struct {
	Value decimal256.Num
	Valid bool
}

type parser[T decimal128.Num | decimal256.Num] func(s string, precision, scale int32) (T, error)

// repeat is the loop of a variant. The call goes through a func value, so the
// compiler cannot drop it.
func (parse parser[T]) repeat(in literal, n int) (value T, valid bool) {
	var err error
	for range n {
		value, err = parse(in.text, in.precision, in.scale)
	}
	return value, err == nil
}

func parsing(name string, narrow parser[decimal128.Num], wide parser[decimal256.Num]) ab.Variant[literal, parsed] {
	return ab.Variant[literal, parsed]{Name: name, Loop: func(in literal, n int) parsed {
		if in.precision > decimal128.MaxPrecision {
			value, valid := wide.repeat(in, n)
			return parsed{value, valid}
		}
		value, valid := narrow.repeat(in, n)
		return parsed{decimal256.FromDecimal128(value), valid}
	}}
}

// decimalParse times the old parser against the new on single strings.
func decimalParse() ab.Experiment[literal, parsed] {
	axis := shapes.Of[string]("text")
	for _, l := range literals {
		axis.Values = append(axis.Values, l.name)
	}
	cells := shapes.Cross(axis)
	return ab.Experiment[literal, parsed]{
		Name: "decimal-parse", Axes: []shapes.Axis{axis}, Matrices: matrices([]shapes.Cell{cells[3], cells[6]}, cells, nil),
		Input: func(c shapes.Cell, _ *rand.Rand) literal {
			return literals[slices.Index(axis.Values, c.String("text"))]
		},
		FixedInput: true, Procs: 1,
		// The old parser's garbage is collected every few milliseconds.
		EvenCost: func(shapes.Cell) bool { return true },
		Variants: []ab.Variant[literal, parsed]{
			parsing("old", baseline.Parse128, baseline.Parse256),
			parsing("new", decimalparse.Parse128, decimalparse.Parse256),
		},
	}
}
