package decimaltest

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func TestExact(t *testing.T) {
	for _, c := range []struct {
		text             string
		precision, scale int32
		want             int64
		err              error
	}{
		{"2.675", 5, 2, 268, nil},
		{"-2.675", 5, 2, -268, nil},
		{"2.67499", 5, 2, 267, nil},
		{"\u3000+7.\n", 5, 2, 700, nil},
		{"2650", 5, -2, 27, nil},
		{"26.5E-1", 5, 1, 27, nil},
		{"7e2147483648", 5, math.MinInt32, 7, nil},
		{"0e99999999999999999999999", 5, 2, 0, nil},
		{"9e-99999999999999999999999", 5, 2, 0, nil},
		{"1e99999999999999999999999", 5, 2, 0, ErrRange},
		{"999.995", 5, 2, 0, ErrRange},
		{"+-1", 5, 2, 0, ErrSyntax},
		{"1e+", 5, 2, 0, ErrSyntax},
		{"1.2.3", 5, 2, 0, ErrSyntax},
		{"1", 77, 2, 0, ErrType},
		{"1", 5, 6, 0, ErrType},
	} {
		got, err := Exact(c.text, c.precision, c.scale)
		if !errors.Is(err, c.err) || err == nil && got.Cmp(big.NewInt(c.want)) != 0 {
			t.Errorf("Exact(%q, %d, %d) = %v, %v; want %d, %v", c.text, c.precision, c.scale, got, err, c.want, c.err)
		}
	}
}

// big.Rat has a parser of its own, and also rounds half away from zero.
func TestExactAgreesWithRat(t *testing.T) {
	r := seeded()
	for _, s := range Rows(r, 5000, Blend(Mixed, Exponent, 0.5)) {
		scale := r.IntN(8)
		rat, _ := new(big.Rat).SetString(s)
		want, _ := new(big.Int).SetString(strings.Replace(rat.FloatString(scale), ".", "", 1), 10)
		if got, err := Exact(s, 38, int32(scale)); err != nil || got.Cmp(want) != 0 {
			t.Fatalf("Exact(%q, 38, %d) = %v, %v; want %v", s, scale, got, err, want)
		}
	}
}

func TestGeneratorsKeepTheirPromises(t *testing.T) {
	for name, c := range map[string]struct {
		generate         Generator
		precision, scale int32
		err              error
	}{
		"mixed":        {Mixed, 16, 3, nil},
		"short":        {Short, 9, 3, nil},
		"long":         {Long(38, 3), 38, 3, nil},
		"all fraction": {Long(2, 2), 2, 2, nil},
		"padded":       {Padded, 16, 3, nil},
		"exponent":     {Exponent, 16, 3, nil},
		"invalid":      {Invalid, 76, 3, ErrSyntax},
	} {
		rows := Rows(seeded(), 3000, c.generate)
		if !slices.Equal(rows, Rows(seeded(), len(rows), c.generate)) {
			t.Errorf("%s: one seed gave different rows", name)
		}
		for _, s := range rows {
			if _, err := Exact(s, c.precision, c.scale); !errors.Is(err, c.err) {
				t.Fatalf("%s: %q gives %v, want %v", name, s, err, c.err)
			}
		}
	}
}

func TestHostileReachesEveryOutcomeAndLength(t *testing.T) {
	const n = 50_000
	r := seeded()
	outcomes, validLengths := map[error]int{}, map[int]bool{}
	for range n {
		to := RandomType(r)
		s := Hostile(to.GetPrecision(), to.GetScale())(r)
		_, err := Exact(s, to.GetPrecision(), to.GetScale())
		outcomes[err]++
		validLengths[len(s)] = validLengths[len(s)] || err == nil
	}
	if outcomes[nil] < n/2 || outcomes[ErrSyntax] < n/20 || outcomes[ErrRange] < n/20 || outcomes[ErrType] > 0 {
		t.Errorf("outcomes: %v", outcomes)
	}
	for length := 1; length <= 100; length++ {
		if !validLengths[length] {
			t.Errorf("no valid row of %d bytes", length)
		}
	}
}

func TestArray(t *testing.T) {
	rows := Rows(seeded(), 4000, Blend(Mixed, Long(76, 3), 0.5))
	for _, dtype := range TextTypes() {
		text := Array(seeded(), dtype, rows, 0.25).(array.StringLike)
		if err := array.ValidateFull(text); err != nil {
			t.Errorf("%s: %v", dtype, err)
		}
		if nulls := text.NullN(); nulls < 900 || nulls > 1100 {
			t.Errorf("%s: %d nulls, want about 1000", dtype, nulls)
		}
		for i, want := range rows {
			if got := text.Value(i); got != want {
				t.Fatalf("%s: row %d is %q, want %q", dtype, i, got, want)
			}
		}
	}
}

func TestDiff(t *testing.T) {
	build := func(scale int32, valid []bool, values ...decimal.Decimal64) arrow.Array {
		b := array.NewDecimal64Builder(memory.DefaultAllocator, &arrow.Decimal64Type{Precision: 9, Scale: scale})
		b.AppendValues(values, valid)
		return b.NewArray()
	}
	a := build(1, []bool{true, false}, 15, 7)
	for want, b := range map[string]arrow.Array{
		"":                 build(1, []bool{true, false}, 15, 8),
		"row 0: 15 != -15": build(1, nil, -15, 7),
		"row 1: null != 7": build(1, nil, 15, 7),
		"length: 2 != 1":   build(1, nil, 15),
		"type: decimal64(9, 1) != decimal64(9, 2)": build(2, nil, 15, 7),
	} {
		if got := Diff(a, b); got != want {
			t.Errorf("Diff = %q, want %q", got, want)
		}
	}
	for want, rows := range map[string][]string{
		"": {"1.45", "x"},
		`row 1, "2" as decimal64(9, 1): got null, want 20`: {"1.5", "2"},
	} {
		if got := DiffExact(Array(nil, arrow.BinaryTypes.String, rows, 0).(array.StringLike), a); got != want {
			t.Errorf("DiffExact = %q, want %q", got, want)
		}
	}
}
