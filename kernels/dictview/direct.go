package dictview

// direct builds the view of each row from the dictionary's buffers. The result
// comes with the keys' validity.
func (c *caster) direct(result column) error {
	for first := 0; first < len(result.views); first += blockRows {
		block := result.block(first, blockRows)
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
	// A null key stands in for value 0, which must exist, until its view is zeroed.
	if keys := c.keys.from(firstRow); c.trustKeys && c.keys.areIndices() {
		indices = reinterpret[uint32](keys.bytes)[:n]
	} else if c.reach == 0 || !narrow(indices, keys, block.valid, c.reach, 0) {
		return false
	}
	if !fetchSpans(starts, ends, indices, c.values.offsets, c.values.head) {
		return false
	}
	if c.values.validity.present() {
		intersectValidity(block.valid, indices, c.values.validity)
	}
	return buildViews(block.views, starts, ends, block.valid, c.values.head) &&
		(!c.checkUTF8 || c.screenUTF8(block, starts, 0))
}
