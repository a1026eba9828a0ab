package shapes

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// numberSyntax matches a decimal or a fraction, and then its suffix.
var numberSyntax = regexp.MustCompile(`^([+-]?(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?(?:/\d+)?) ?(%|[kKmMgG]i?)?$`)

var suffixes = map[string]*big.Rat{
	"": big.NewRat(1, 1), "%": big.NewRat(1, 100),
	"k": big.NewRat(1e3, 1), "m": big.NewRat(1e6, 1), "g": big.NewRat(1e9, 1),
	"ki": big.NewRat(1<<10, 1), "mi": big.NewRat(1<<20, 1), "gi": big.NewRat(1<<30, 1),
}

// parseExact works in rationals so that "1.1k" is 1100 and not a hair more.
func parseExact(text string) (*big.Rat, error) {
	m := numberSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if m != nil {
		// Read as one fraction, "1/010" would be octal.
		above, below, _ := strings.Cut(strings.ReplaceAll(m[1], "_", ""), "/")
		x, ok := new(big.Rat).SetString(above)
		divisor, _ := new(big.Rat).SetString(cmp.Or(below, "1")) // the pattern admits only digits
		if ok && divisor.Sign() != 0 {
			return x.Mul(x.Quo(x, divisor), suffixes[strings.ToLower(m[2])]), nil
		}
	}
	return nil, fmt.Errorf("%q is not a number: write it like 1000, 1_000, 1k, 4Ki, 1e6, 0.25, 1/4 or 25%%", text)
}

// ParseNumber reads a number as people type it: 1_000, 1k, 4Ki, 1e6, 1/16, 5%.
func ParseNumber(text string) (float64, error) {
	exact, err := parseExact(text)
	if err != nil {
		return 0, err
	}
	x, _ := exact.Float64()
	if math.IsInf(x, 0) {
		return 0, fmt.Errorf("%q is too large", text)
	}
	return x, nil
}

// ParseInteger is [ParseNumber] for whole numbers.
func ParseInteger(text string) (int64, error) {
	exact, err := parseExact(text)
	switch {
	case err != nil:
		return 0, err
	case !exact.IsInt():
		return 0, fmt.Errorf("%q is not a whole number", text)
	case !exact.Num().IsInt64():
		return 0, fmt.Errorf("%q is too large", text)
	}
	return exact.Num().Int64(), nil
}

// FormatNumber returns the canonical text of x.
func FormatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// Round rounds x to the given number of significant digits.
func Round(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // reads back what it wrote
	return rounded
}
