package decimalparse

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
)

// The two things that can be wrong with a text, for use with [errors.Is].
var (
	ErrSyntax = errors.New("not a decimal number")
	ErrRange  = errors.New("too many digits for the precision")
)

// fault is what the parser says about a text. Unlike an error, it costs nothing
// to make for a row that only becomes null.
type fault uint8

const (
	none fault = iota
	badSyntax
	outOfRange
)

func (f fault) err() error {
	if f == badSyntax {
		return ErrSyntax
	}
	return ErrRange
}

func textError(s string, to target, f fault) error {
	return fmt.Errorf("%w: decimalparse: cannot parse %s as %s: %w", arrow.ErrInvalid, quote(s), to, f.err())
}

func rowError(row int, s string, to target, f fault) error {
	return fmt.Errorf("%w: decimalparse: row %d: cannot cast %s to %s: %w", arrow.ErrInvalid, row, quote(s), to, f.err())
}

// quote shows s, cut short if it is far longer than a number needs to be.
func quote(s string) string {
	const shownBytes = 200
	if len(s) <= shownBytes {
		return strconv.Quote(s)
	}
	return strconv.Quote(s[:shownBytes]) + fmt.Sprintf("... (%d bytes)", len(s))
}

func (t target) String() string {
	return fmt.Sprintf("decimal%d(%d, %d)", 8*t.width, t.precision, t.scale)
}

func (t target) invalidError() error {
	return fmt.Errorf("%w: decimalparse: no such type as %s; want a precision from 1 to %d and a scale no larger",
		arrow.ErrInvalid, t, t.maxPrecision())
}
