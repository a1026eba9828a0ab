package decimalparse

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
	"github.com/abbench/abbench/kernels/internal/memtest"
)

func TestParseValues(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		for _, c := range []struct {
			text  string
			scale int32
			want  int64
		}{
			{"8", 2, 800},
			{"8.", 2, 800},
			{"+.25", 2, 25},
			{"-6.02", 2, -602},
			{"-0.0049", 2, 0},
			{"2.675", 2, 268},
			{"-2.675", 2, -268},
			{"2.67499999", 2, 267},
			{"9999999.994", 2, 999999999},
			{"2650", -2, 27},
			{"-50", -2, -1},
			{"99", -3, 0},
			{"6.5e2", 1, 6500},
			{"65E-2", 1, 7},
			{"1e+0004", 0, 10000},
			{"\u00a0\t 4.2\u3000\n", 1, 42},
			{"0e99999999999999999999", 2, 0},
			{"7e-99999999999999999999", 2, 0},
			{"7e2147483648", math.MinInt32, 7},
			{strings.Repeat("0", 100) + "3.5", 0, 4},
			{"0." + strings.Repeat("1", 80), 4, 1111},
		} {
			for _, to := range widestTypes(c.scale) {
				if got, err := parseAs(c.text, to); err != nil || got.String() != fmt.Sprint(c.want) {
					t.Errorf("%q as %s: got %v, %v; want %d", c.text, to, got, err, c.want)
				}
			}
		}
	})
}

func TestParseRoundsEveryTieAway(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		for cents := range int64(1000) {
			for sign, want := range map[string]int64{"": cents + 1, "-": -cents - 1} {
				s := fmt.Sprintf("%s%d.%02d5", sign, cents/100, cents%100)
				if got, err := Parse64(s, 18, 2); err != nil || int64(got) != want {
					t.Fatalf("%q: got %d, %v; want %d", s, got, err, want)
				}
			}
		}
	})
}

func TestParseErrors(t *testing.T) {
	long := strings.Repeat("7", 300)
	for s, want := range map[string]string{
		"1,5":    `cannot parse "1,5" as decimal128(4, 2): not a decimal number`,
		"99.995": `cannot parse "99.995" as decimal128(4, 2): too many digits for the precision`,
		long:     `cannot parse "` + long[:200] + `"... (300 bytes) as decimal128(4, 2): too many digits for the precision`,
	} {
		if _, err := Parse128(s, 4, 2); err == nil || err.Error() != "invalid: decimalparse: "+want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func impossibleTypes() []arrow.DecimalType {
	var types []arrow.DecimalType
	for _, widest := range widestTypes(0) {
		bits := widest.BitWidth()
		types = append(types, decimalType(bits, 0, 0), decimalType(bits, math.MinInt32, math.MinInt32),
			decimalType(bits, widest.GetPrecision()+1, 0), decimalType(bits, 5, 6))
	}
	return types
}

func TestParseRefusesImpossibleTypes(t *testing.T) {
	for _, to := range impossibleTypes() {
		if _, err := parseAs("0", to); !errors.Is(err, arrow.ErrInvalid) || errors.Is(err, ErrSyntax) || errors.Is(err, ErrRange) {
			t.Errorf("%s: got %v", to, err)
		}
	}
}

func TestParseHostileText(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		r := seeded()
		for range 150_000 {
			to := decimaltest.RandomType(r)
			checkParse(t, hostileFor(to)(r), to)
		}
	})
}

func TestParseEveryShortText(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		to := decimalType(64, 4, 1)
		var extend func(s string)
		extend = func(s string) {
			checkParse(t, s, to)
			if len(s) < 5 {
				for _, c := range "059.+-e x" {
					extend(s + string(c))
				}
			}
		}
		extend("")
	})
}

func TestParseEveryByteInEveryPlace(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		to := decimalType(256, 76, 3)
		for _, s := range []string{"7", "-1.5e+10", " 123456789012.3456 ", strings.Repeat("0123456789", 7) + ".25"} {
			for at := range len(s) {
				for c := range 256 {
					checkParse(t, s[:at]+string([]byte{byte(c)})+s[at+1:], to)
				}
			}
		}
	})
}

func TestParseEveryLengthPointAndScale(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		digits := strings.Repeat("9182736455", 8)
		for length := 1; length <= len(digits); length++ {
			for point := 0; point <= length; point++ {
				s := "-"[:length%2] + digits[:point] + "." + digits[point:length]
				for scale := int32(-40 + point%5); scale <= 76; scale += 5 {
					checkParse(t, s, decimalType(256, 76, scale))
				}
			}
		}
	})
}

func TestParseAtEveryPrecisionLimit(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		for _, widest := range widestTypes(0) {
			for precision := int32(1); precision <= widest.GetPrecision(); precision++ {
				for scale := int32(0); scale <= precision; scale++ {
					to := decimalType(widest.BitWidth(), precision, scale)
					whole := int(precision - scale)
					largest := strings.Repeat("9", whole) + "." + strings.Repeat("9", int(scale))
					for _, s := range []string{"-" + largest + "4", largest + "5", largest[:whole], "1" + strings.Repeat("0", whole)} {
						checkParse(t, s, to)
					}
				}
			}
		}
	})
}

func TestParseTrimsExactlyTheWhiteSpace(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		for c := range rune(0x3100) {
			_, err := Parse32(string(c)+"-1."+string(c), 9, 0)
			if want := unicode.Is(unicode.White_Space, c); (err == nil) != want {
				t.Errorf("%U: got %v, but it being white space is %v", c, err, want)
			}
		}
	})
}

// A parser that is quadratic in the text or linear in the exponent would not
// finish these.
func TestParseHugeText(t *testing.T) {
	const n = 4 << 20
	zeros, nines := strings.Repeat("0", n), strings.Repeat("9", n)
	for _, c := range []struct {
		text string
		want int64
		err  error
	}{
		{zeros + "1.5" + zeros, 15, nil},
		{"0.1" + nines, 2, nil},
		{fmt.Sprintf("0.%s37e%d", zeros, n+1), 37, nil},
		{fmt.Sprintf("%se-%d", nines, n), 10, nil},
		{"1e" + zeros + "2", 1000, nil},
		{"1e-" + nines, 0, nil},
		{"1e" + nines, 0, ErrRange},
		{"1" + zeros, 0, ErrRange},
		{nines + "x", 0, ErrSyntax},
		{"0." + nines + ".", 0, ErrSyntax},
	} {
		if got, err := Parse64(c.text, 18, 1); int64(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("%.20q...: got %d, %v; want %d, %v", c.text, got, err, c.want, c.err)
		}
	}
}

func TestParseStaysInsideTheString(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		const size = 512
		r := seeded()
		before, after := memtest.Map(t, memtest.Start, size), memtest.Map(t, memtest.End, size)
		for range 20_000 {
			to := decimaltest.RandomType(r)
			s := hostileFor(to)(r)
			s = s[:min(len(s), size)]
			for _, place := range [][]byte{before[:len(s)], after[size-len(s):]} {
				copy(place, s)
				checkParse(t, unsafe.String(unsafe.SliceData(place), len(place)), to)
			}
		}
	})
}

func TestParseDoesNotAllocate(t *testing.T) {
	eachParser(t, func(t *testing.T) {
		for _, text := range [][]byte{[]byte("7"), []byte("-1234.5678"), []byte("\u2003 1.5e3 "), []byte("0.123456789012345678901234")} {
			allocs := testing.AllocsPerRun(10, func() {
				s := string(text) // stays on the stack unless a parser lets it escape
				_, err32 := Parse32(s, 9, 2)
				_, err64 := Parse64(s, 18, 2)
				_, err128 := Parse128(s, 38, 32)
				_, err256 := Parse256(s, 76, 70)
				if err := errors.Join(err32, err64, err128, err256); err != nil {
					t.Fatal(err)
				}
			})
			if allocs != 0 {
				t.Errorf("%q: %v allocations", text, allocs)
			}
		}
	})
}
