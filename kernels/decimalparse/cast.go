package decimalparse

import (
	"fmt"
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/internal/alloc"
)

// Options adjust [Cast]. The zero value is strict.
type Options struct {
	// NullOnError makes a row null, where it would fail the cast, if it is not a
	// number or does not fit the precision.
	NullOnError bool
}

// Cast returns the rows of text as decimals of type to. Null rows stay null.
// The text is a String, LargeString or StringView array; other types are an
// [arrow.ErrNotImplemented].
//
// Unless opts.NullOnError is set, the first bad row fails the cast with an
// [arrow.ErrInvalid] that names it, and that is also an [ErrSyntax] or an
// [ErrRange]. A precision that the type cannot have, a scale above it, or a row
// that points outside the array's buffers is an [arrow.ErrInvalid] in either mode.
//
// The caller releases the result. Cast only reads text, so goroutines may cast
// one array at once.
func Cast(mem memory.Allocator, text arrow.Array, to arrow.DecimalType, opts Options) (arrow.Array, error) {
	if text == nil || to == nil {
		return nil, fmt.Errorf("%w: decimalparse: the array and the target type must not be nil", arrow.ErrInvalid)
	}
	c := caster{to: targetOf(to), nullOnError: opts.NullOnError}
	if !c.to.valid() {
		return nil, c.to.invalidError()
	}
	var spare [6][]byte
	var err error
	if c.in, err = openInput(text.Data(), spare[:]); err != nil {
		return nil, err
	}
	rows, width := c.in.rows, c.to.width
	out := output{Output: alloc.Output{Mem: mem, Values: alloc.Bytes(mem, rows*width)}, rows: rows}
	for first := 0; first < rows; first += blockRows {
		count := min(rows-first, blockRows)
		all := fullBlock >> (blockRows - count)
		valid := c.in.valid(first) & all
		values := out.Values[first*width : (first+count)*width]
		if valid != all {
			clear(values) // for the null rows, which nothing else writes
		}
		bad, err := c.block(values, first, valid)
		if err != nil {
			out.Free()
			return nil, err
		}
		out.setValidity(first, all, valid&^bad)
	}
	return out.finish(to), nil
}

// rowSet has a bit for each row of a block, the first row lowest. The loops
// visit set bits, so a null row costs them no branch.
type rowSet uint64

const (
	blockRows = 64
	fullBlock = ^rowSet(0)
)

// caster is what stays the same during one cast.
type caster struct {
	in          input
	to          target
	nullOnError bool
}

// block parses some rows of the block that starts at row first. It returns
// those that are to become null, whose values it sets to zero.
func (c *caster) block(values []byte, first int, rows rowSet) (bad rowSet, err error) {
	width := c.to.width
	rows, bad = castVector(values, &c.in, first, rows, c.to)
	if !c.nullOnError {
		rows |= bad // only the portable parser says what is wrong
	}
	for ; rows != 0; rows &= rows - 1 {
		i := bits.TrailingZeros64(uint64(rows))
		s, ok := c.in.text(first + i)
		if !ok {
			return 0, fmt.Errorf("%w: decimalparse: row %d points outside the array's buffers", arrow.ErrInvalid, first+i)
		}
		var n uint256
		if problem := parsePortable(&n, s, c.to); problem != none {
			if !c.nullOnError {
				return 0, rowError(first+i, s, c.to, problem)
			}
			bad |= 1 << i
		}
		store(values[i*width:][:width], &n)
	}
	return bad, nil
}
