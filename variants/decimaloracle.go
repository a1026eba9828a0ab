package variants

import (
	"fmt"
	"math/big"
	"math/rand/v2"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/abbench/abbench/kernels/decimalparse"
	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/shapes"
)

// readings are the unscaled values of a column's rows, with nil for a bad row.
type readings struct {
	of     column
	values []*big.Int
}

func reading(in column, row func(i int) *big.Int) readings {
	r := readings{in, make([]*big.Int, in.text.Len())}
	for i := range r.values {
		r.values[i] = row(i)
	}
	return r
}

func (a readings) diff(b readings) string {
	for i, x := range a.values {
		if y := b.values[i]; (x == nil) != (y == nil) || x != nil && x.Cmp(y) != 0 {
			return fmt.Sprintf("row %d, %q as %v: %v against %v", i, a.of.row(i), a.of.to, x, y)
		}
	}
	return ""
}

func exactly(in column) readings {
	return reading(in, func(i int) *big.Int {
		value, _ := decimaltest.Exact(in.row(i), in.to.GetPrecision(), in.to.GetScale()) // nil if it fails
		return value
	})
}

func byCast(in column) (readings, error) {
	out, err := castColumn(in)
	if err != nil {
		return readings{}, err
	}
	defer out.Release()
	return reading(in, func(i int) *big.Int { return decimaltest.Value(out, i) }), nil
}

func byParse(in column) readings {
	precision, scale := in.to.GetPrecision(), in.to.GetScale()
	unless := func(err error, value *big.Int) *big.Int {
		if err != nil {
			return nil
		}
		return value
	}
	return reading(in, func(i int) *big.Int {
		switch in.to.ID() {
		case arrow.DECIMAL32:
			n, err := decimalparse.Parse32(in.row(i), precision, scale)
			return unless(err, big.NewInt(int64(n)))
		case arrow.DECIMAL64:
			n, err := decimalparse.Parse64(in.row(i), precision, scale)
			return unless(err, big.NewInt(int64(n)))
		case arrow.DECIMAL128:
			n, err := decimalparse.Parse128(in.row(i), precision, scale)
			return unless(err, n.BigInt())
		}
		n, err := decimalparse.Parse256(in.row(i), precision, scale)
		return unless(err, n.BigInt())
	})
}

// decimalOracle is for `abbench check`: it holds the cast and the single parsers
// to exact arithmetic, with a random input and output type for each seed.
func decimalOracle() ab.Experiment[column, readings] {
	const rows = 1000
	return ab.Experiment[column, readings]{
		Name:     "decimal-oracle",
		Axes:     []shapes.Axis{allocatorAxis},
		Matrices: only(shapes.Matrix{Name: "oracle", Axes: []shapes.Axis{shapes.Of("text", "hostile", "mixed")}}),
		Input: func(c shapes.Cell, r *rand.Rand) column {
			from, to := decimaltest.TextTypes(), decimaltest.RandomType(r)
			text := decimaltest.Rows(r, rows, generator(c.String("text"), to))
			return column{decimaltest.Array(r, from[r.IntN(len(from))], text, 0), to, allocator(c)}
		},
		Variants: []ab.Variant[column, readings]{{Name: "exact", Run: exactly}, {Name: "cast", Try: byCast}, {Name: "parse", Run: byParse}},
		Diff:     readings.diff,
		// Each output refers to its input, for the sake of the message.
		SharedOutputs: true,
		Items:         func(in column) int { return in.text.Len() },
	}
}
