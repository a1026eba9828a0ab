package baseline

import (
	"errors"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"
)

// These are made once, so that a bad row costs the old parser no formatting.
var (
	errDecimalSyntax = errors.New("not a decimal number")
	errDecimalRange  = errors.New("decimal out of range")
)

// Parse128 is the old string -> decimal parser, which rewrites the text as an
// integer at the wanted scale and then parses that. It knows no exponents or
// negative scales, and has two defects: it rejects a fraction that does not fit
// 256 bits, and it lets a huge integer part wrap around when it rounds.
func Parse128(s string, precision, scale int32) (decimal128.Num, error) {
	if err := checkDecimalType(precision, scale, decimal128.MaxPrecision); err != nil {
		return decimal128.Num{}, err
	}
	n, err := parseDecimal(s, int(precision), int(scale))
	return decimal128.New(int64(n[1]), n[0]), err
}

// Parse256 is [Parse128] for the widest decimals.
func Parse256(s string, precision, scale int32) (decimal256.Num, error) {
	if err := checkDecimalType(precision, scale, decimal256.MaxPrecision); err != nil {
		return decimal256.Num{}, err
	}
	n, err := parseDecimal(s, int(precision), int(scale))
	return decimal256.New(n[3], n[2], n[1], n[0]), err
}

func checkDecimalType(precision, scale, maxPrecision int32) error {
	if precision < 1 || precision > maxPrecision || scale < 0 || scale > precision {
		return fmt.Errorf("%w: the old parser cannot handle precision %d with scale %d", arrow.ErrInvalid, precision, scale)
	}
	return nil
}

func parseDecimal(s string, precision, scale int) (int256, error) {
	whole, fraction, _ := strings.Cut(strings.TrimSpace(s), ".")
	whole, negative := strings.CutPrefix(whole, "-")
	if !negative {
		whole = strings.TrimPrefix(whole, "+")
	}
	if whole == "" && fraction == "" {
		return int256{}, errDecimalSyntax
	}
	unscaled, err := rescale(whole, fraction, scale)
	if err != nil {
		return int256{}, err
	}
	n, err := parseInt256(unscaled)
	switch {
	case err != nil:
		return int256{}, err
	case !n.below(powersOfTen[precision]):
		return int256{}, errDecimalRange
	case negative:
		return n.negated(), nil
	}
	return n, nil
}

// rescale returns the digits of whole.fraction times 10^scale, rounded half up.
func rescale(whole, fraction string, scale int) (string, error) {
	if len(fraction) <= scale {
		return whole + fraction + strings.Repeat("0", scale-len(fraction)), nil
	}
	high, err := parseInt256(whole)
	if err != nil {
		return "", err
	}
	low, err := parseInt256(fraction)
	if err != nil {
		return "", err
	}
	return high.timesPowerOfTen(scale).plus(low.roundedOff(len(fraction) - scale)).String(), nil
}
