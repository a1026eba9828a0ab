// Package dictview casts Arrow dictionary arrays to StringView and BinaryView
// without copying the values' bytes.
//
// There are two ways to do it. [Unpack] builds one 16-byte view per dictionary
// value and gathers them by key, which suits many rows over few values.
// [Direct] builds one view per row, which suits few rows over many values.
// A [Gate] chooses between them.
//
// Both work on blocks of rows, passing each through a few tight loops that are
// vectorized where the CPU allows. The loops report only that a block holds
// something unusual. That block is then done again row by row, and this is the
// one place that raises errors about data, so they cannot depend on the path or
// the CPU.
package dictview

import (
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/internal/alloc"
)

// Options adjust [Cast]. The zero value is strict and uses the default gate.
type Options struct {
	// NullOnError makes a row null, where it would fail the cast, if its binary
	// value is not the UTF-8 that a StringView needs.
	NullOnError bool
	// Gate chooses the path.
	Gate Gate
}

// Cast returns the rows of dict as an array of type to, which is StringView or
// BinaryView. The values may be String, LargeString, Binary or LargeBinary, and
// the keys of any integer type; other types are an [arrow.ErrNotImplemented].
//
// A row is null if its key or its value is. The first row with a key out of
// range, a value over 2 GiB or, unless opts.NullOnError is set, invalid UTF-8
// fails the cast with an [arrow.ErrInvalid]. Values that no row refers to do
// not matter.
//
// The result shares the dictionary's bytes and keeps them alive; the caller
// releases it. Cast only reads dict, so goroutines may cast one array at once.
func Cast(mem memory.Allocator, dict *array.Dictionary, to arrow.DataType, opts Options) (arrow.Array, error) {
	if err := opts.Gate.Validate(); err != nil {
		return nil, err
	}
	c := caster{to: to, nullOnError: opts.NullOnError}
	if err := c.open(dict); err != nil {
		return nil, err
	}
	return c.run(mem, opts.Gate.Choose(c.keys.count, int(c.reach)))
}

// run finishes the cast that open began.
func (c *caster) run(mem memory.Allocator, path Path) (arrow.Array, error) {
	defer c.values.release()
	c.scratch = scratchPool.Get().(*scratch)
	defer scratchPool.Put(c.scratch)

	rows := c.keys.count
	out := alloc.Output{Mem: mem, Values: alloc.Bytes(mem, rows*arrow.ViewHeaderSizeBytes)}
	if rows > 0 && (c.keys.validity.present() || c.mayNullValues()) {
		out.Validity = alloc.Bytes(mem, bitmapBytes(rows))
		c.keys.validity.copyTo(out.Validity, rows)
	}
	result := column{views: reinterpret[view](out.Values), valid: out.Validity}

	var err error
	if path == Direct {
		err = c.direct(result)
	} else {
		err = c.unpack(mem, result)
	}
	if err != nil {
		out.Free()
		return nil, err
	}
	data := out.Finish(c.to, rows, result.nulls(), c.values.buffers...)
	defer data.Release()
	return array.MakeFromData(data), nil
}

// caster is the state of one cast.
type caster struct {
	keys        keys
	values      values
	to          arrow.DataType
	checkUTF8   bool
	nullOnError bool
	trustKeys   bool
	// reach is how many values the block loops serve: those that a key of this
	// type can name and whose index fits an int32.
	reach   uint32
	scratch *scratch
}

// scratch is what the loops pass to each other. It is pooled because clearing
// it on the stack would be much of the cost of a small batch.
type scratch struct {
	table   [4 << 10]byte // spares a small dictionary a trip to the allocator
	indices [gatherRows]uint32
	ends    [blockRows]uint32
	starts  [blockRows + 1]uint32 // consecutive values need one more offset
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// open checks the types and takes hold of the buffers. It reads only the
// array's Data, because the accessors of arrays write to them lazily.
func (c *caster) open(dict *array.Dictionary) error {
	if dict == nil || c.to == nil {
		return fmt.Errorf("%w: dictview: the array and the target type must not be nil", arrow.ErrInvalid)
	}
	keyData := dict.Data().(*array.Data)
	valueData := keyData.Dictionary().(*array.Data)
	from := keyData.DataType().(*arrow.DictionaryType)
	valueType, target := from.ValueType.ID(), c.to.ID()
	if !arrow.IsBaseBinary(valueType) || target != arrow.STRING_VIEW && target != arrow.BINARY_VIEW {
		return fmt.Errorf("%w: dictview: cannot cast %v to %v; want string or binary values and a view type",
			arrow.ErrNotImplemented, from, c.to)
	}
	if err := c.keys.open(keyData, from.IndexType); err != nil {
		return err
	}
	if err := c.values.open(valueData); err != nil {
		return err
	}
	c.checkUTF8 = target == arrow.STRING_VIEW && (valueType == arrow.BINARY || valueType == arrow.LARGE_BINARY)
	c.reach = uint32(min(c.values.count, c.keys.reach()))
	return nil
}

// mayNullValues reports whether a valid key can still give a null row.
func (c *caster) mayNullValues() bool {
	return c.values.validity.present() || c.checkUTF8 && c.nullOnError
}
