package dictview

// direct builds the view of each row from the dictionary's buffers. The result
// comes with the keys' validity.
func (c *caster) direct(result column) error {
	for first := 0; first < len(result.views); first += blockRows {
		block := result.block(first)
		if !c.directBlock(block, first) {
			if err := c.castRowwise(block, first); err != nil {
				return err
			}
		}
	}
	return nil
}

// directBlock reports whether the block loops could do the block. Fetching all
// the offsets before any of the bytes lets the cache misses overlap.
func (c *caster) directBlock(block column, firstRow int) bool {
	n := len(block.views)
	indices, starts, ends := c.scratch.indices[:n], c.scratch.starts[:n], c.scratch.ends[:n]
	if keys := c.keys.from(firstRow); c.trustKeys && c.keys.areIndices() {
		indices = reinterpret[uint32](keys.bytes)[:n]
	} else if c.reach == 0 || !narrow(indices, keys, block.valid, c.reach, 0) {
		// A null key stands in for value 0, which must exist, until its view is zeroed.
		return false
	}
	if !fetchSpans(starts, ends, indices, c.values.offsets, c.values.head) {
		return false
	}
	if c.values.validity.present() {
		intersectValidity(block.valid, indices, c.values.validity)
	}
	return c.viewSpans(block, starts, ends)
}

// viewSpans writes the views of the values that lie between starts and ends,
// and reports whether all were in the first window and free of errors.
func (c *caster) viewSpans(block column, starts, ends []uint32) bool {
	text := c.values.head
	if !buildViews(block.views, starts, ends, block.valid, text) {
		return false
	}
	if !c.checkUTF8 {
		return true
	}
	for i := 0; ; i++ {
		i += countValidUTF8(starts[i:], block.views[i:], text)
		if i == len(starts) {
			return true
		}
		if !c.nullOnError {
			return false
		}
		block.setNull(i)
	}
}
