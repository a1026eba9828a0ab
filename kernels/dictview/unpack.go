package dictview

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/internal/alloc"
)

const (
	// cachedRows is the most rows whose result, of 4 MiB, is likely to be in a
	// cache. Prefetching slows the writing of one that is.
	cachedRows = 1 << 18
	// gatherRows is the block of the gather, which needs less scratch per row
	// than the loops that build views.
	gatherRows = 4 * blockRows
	// stretchRows bounds a call to assembly, which the scheduler cannot interrupt.
	stretchRows = 32 * blockRows
)

// unpack builds a table of the values' views, and copies one to each row. The
// result comes with the keys' validity.
func (c *caster) unpack(mem memory.Allocator, result column) error {
	// The table has one more view than values: the zero view, for null keys.
	entries := int(c.reach) + 1
	viewBytes := entries * arrow.ViewHeaderSizeBytes
	storage := c.scratch.table[:]
	if size := viewBytes + bitmapBytes(entries); size <= len(storage) {
		storage = storage[:size]
	} else {
		storage = alloc.Bytes(mem, size)
		defer mem.Free(storage)
	}
	table := reinterpret[view](storage[:cap(storage)])[:entries] // spare capacity allows wider loads
	table[c.reach] = view{}

	unpacked := column{views: table[:c.reach]}
	if c.mayNullValues() {
		unpacked.valid = storage[viewBytes:]
		c.values.validity.copyTo(unpacked.valid, int(c.reach))
	}
	if !c.unpackValues(unpacked) {
		// A bad value is an error only if a row refers to it.
		return c.direct(result)
	}
	var validity bitmap
	if unpacked.nulls() > 0 {
		validity.bits = unpacked.valid
	}
	rows := c.gatherBlockRows(validity)
	for first := 0; first < len(result.views); first += rows {
		block := result.block(first, rows)
		if !c.gatherBlock(block, first, table, validity) {
			if err := c.castRowwise(block, first); err != nil {
				return err
			}
		}
	}
	return nil
}

// unpackValues writes the view of each value, and reports whether all were
// free of errors.
func (c *caster) unpackValues(unpacked column) bool {
	for first := 0; first < len(unpacked.views); first += blockRows {
		block := unpacked.block(first, blockRows)
		if c.unpackBlock(block, first) {
			continue
		}
		for i := range block.views {
			if c.castValue(block, i, first+i) != nil {
				return false
			}
		}
	}
	return true
}

// unpackBlock reports whether the block loops could do the block.
func (c *caster) unpackBlock(block column, firstValue int) bool {
	n := len(block.views)
	offsets := c.values.offsets.from(firstValue)
	bounds := c.scratch.starts[:n+1]
	if offsets.width == 4 {
		bounds = reinterpret[uint32](offsets.bytes)[:n+1]
	} else {
		last := offsets.at(n)
		bounds[n] = uint32(last)
		if last > math.MaxInt32 || !narrow(bounds[:n], offsets, nil, math.MaxInt32, 0) {
			return false
		}
	}
	text := c.values.head
	return buildViews(block.views, bounds[:n], bounds[1:], block.valid, text) &&
		(!c.checkUTF8 || c.screenUTF8(block, bounds[:n], countValidRun(bounds, text)))
}

func (c *caster) gatherBlockRows(validity bitmap) int {
	switch {
	case c.keys.areIndices() && !validity.present():
		return stretchRows // with one loop, nothing has to stay in the cache for the next
	case c.keys.count > cachedRows:
		return blockRows // the stores drain to memory during a short pause, and idle in a long one
	}
	return gatherRows
}

// gatherBlock copies the block's views from the table, and reports whether
// every key was within reach.
func (c *caster) gatherBlock(block column, firstRow int, table []view, validity bitmap) bool {
	keys := c.keys.from(firstRow)
	var indices []uint32
	if c.keys.areIndices() {
		// These keys serve as they are, but must not reach the view for nulls.
		indices, table = reinterpret[uint32](keys.bytes)[:len(block.views)], table[:c.reach]
	} else {
		indices = c.scratch.indices[:len(block.views)]
		if !narrow(indices, keys, block.valid, c.reach, c.reach) {
			return false
		}
	}
	if !gather(block.views, table, indices, c.keys.count > cachedRows) {
		return false
	}
	if validity.present() {
		intersectValidity(block.valid, indices, validity)
	}
	return true
}
