package dictview

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
)

// castRowwise does the block of the result that starts at firstRow, one row at
// a time. It takes whatever the block loops decline: bad data, and values
// beyond the first window.
func (c *caster) castRowwise(block column, firstRow int) error {
	for i := range block.views {
		if err := c.castRow(block, i, firstRow+i); err != nil {
			return fmt.Errorf("%w: dictview: cannot cast row %d to %v: %w", arrow.ErrInvalid, firstRow+i, c.to, err)
		}
	}
	return nil
}

func (c *caster) castRow(block column, i, row int) error {
	if block.isNull(i) {
		block.setNull(i)
		return nil
	}
	key := c.keys.signExtended(row)
	if key < uint64(c.values.count) {
		return c.castValue(block, i, int(key))
	}
	text := strconv.FormatUint(key, 10)
	if c.keys.signed {
		text = strconv.FormatInt(int64(key), 10)
	}
	return fmt.Errorf("key %s is out of range for a dictionary of %d values", text, c.values.count)
}

// castValue writes the view of the dictionary's value at index to place i of
// block.
func (c *caster) castValue(block column, i, index int) error {
	if c.values.validity.isNull(index) {
		block.setNull(i)
		return nil
	}
	start, end := c.values.span(index)
	buffer, w := c.values.windowOf(index, end)
	if start > end || start < w.start || end > w.end {
		return c.values.misfitError(index)
	}
	value := c.values.bytes[start:end]
	switch {
	case !c.checkUTF8 || utf8.Valid(value):
		block.views[i] = newView(value, uint32(buffer), uint32(start-w.start))
	case c.nullOnError:
		block.setNull(i)
	default:
		return fmt.Errorf("value %s is not valid UTF-8", excerpt(value))
	}
	return nil
}

// misfitError says why the value at index lies in no window.
func (v *values) misfitError(index int) error {
	start, end := v.span(index)
	if start <= end && end <= uint64(len(v.bytes)) && end-start > maxWindowBytes {
		return fmt.Errorf("value %s is longer than the %d bytes that a view can hold", excerpt(v.bytes[start:end]), maxWindowBytes)
	}
	return fmt.Errorf("the offsets of value %d are out of order or outside the dictionary's %d bytes", index, len(v.bytes))
}

// excerpt quotes a value for an error message, cutting a long one short.
func excerpt(value []byte) string {
	const longest = 64
	if len(value) <= longest {
		return fmt.Sprintf("%q", value)
	}
	return fmt.Sprintf("%q... (%d bytes)", value[:longest], len(value))
}
