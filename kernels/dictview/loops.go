package dictview

import (
	"encoding/binary"
	"math"
)

// These are the block loops. Each first offers the block to its vector form,
// which does as many leading rows as it can, and then does the rest itself. So
// the vector forms need no tails and no error handling: they just stop.
//
// A bitmap named valid has a bit for each row of the block, or is nil if no row
// is null.

// wordBytes is the shortest bitmap that intersectValidity has a vector form for.
const wordBytes = 4

// narrow converts the first len(dst) of src, putting fill in place of nulls.
// It reports whether all the others are below limit.
func narrow(dst []uint32, src integers, valid []byte, limit, fill uint32) bool {
	done := narrowVector(dst, src, valid, limit, fill)
	if done == len(dst) {
		return true
	}
	dst, rest := dst[done:], src.from(done).bytes
	if valid != nil {
		valid = valid[done/8:]
	}
	switch src.width {
	case 1:
		return narrowFrom(dst, rest, valid, limit, fill)
	case 2:
		return narrowFrom(dst, reinterpret[uint16](rest), valid, limit, fill)
	case 4:
		return narrowFrom(dst, reinterpret[uint32](rest), valid, limit, fill)
	}
	return narrowFrom(dst, reinterpret[uint64](rest), valid, limit, fill)
}

func narrowFrom[T unsigned](dst []uint32, src []T, valid []byte, limit, fill uint32) bool {
	src = src[:len(dst)]
	if valid == nil {
		for i, n := range src {
			if uint64(n) >= uint64(limit) {
				return false
			}
			dst[i] = uint32(n)
		}
		return true
	}
	// Nulls are unpredictable, so they are masked and not branched on.
	for i, n := range src {
		keep := validMask(valid, i)
		if uint64(n)&keep >= uint64(limit)|^keep {
			return false
		}
		dst[i] = (uint32(n)^fill)&uint32(keep) ^ fill
	}
	return true
}

// validMask returns all ones if bit i is set, and otherwise zero.
func validMask(valid []byte, i int) uint64 { return -uint64(valid[i>>3] >> (i & 7) & 1) }

// gather copies table[indices[i]] to dst[i], and reports whether all the
// indices are in the table. Prefetch hints that dst is not in the cache.
func gather(dst, table []view, indices []uint32, prefetch bool) bool {
	done := gatherVector(dst, table, indices, prefetch)
	dst = dst[done:]
	for i, index := range indices[done:][:len(dst)] {
		if uint(index) >= uint(len(table)) {
			return false
		}
		dst[i] = table[index]
	}
	return true
}

// intersectValidity clears bit i of valid where value indices[i] is null.
// The indices must be in range.
func intersectValidity(valid []byte, indices []uint32, values bitmap) {
	for first := intersectValidityVector(valid, indices, values); first < len(indices); first += 8 {
		var present byte
		for i, index := range indices[first:min(first+8, len(indices))] {
			bit := index + values.shift
			present |= values.bits[bit>>3] >> (bit & 7) & 1 << (i & 7)
		}
		valid[first/8] &= present
	}
}

// fetchSpans looks up the offsets of each value, and reports whether they all
// fit 32 bits. The indices must be in range. The vector form also prefetches
// the values from text.
func fetchSpans(starts, ends, indices []uint32, offsets integers, text []byte) bool {
	done := fetchSpansVector(starts, ends, indices, offsets, text)
	starts, ends, indices = starts[done:], ends[done:], indices[done:]
	if offsets.width == 4 {
		return fetchSpansFrom(starts, ends, indices, reinterpret[uint32](offsets.bytes))
	}
	return fetchSpansFrom(starts, ends, indices, reinterpret[uint64](offsets.bytes))
}

func fetchSpansFrom[T uint32 | uint64](starts, ends, indices []uint32, offsets []T) bool {
	starts, ends = starts[:len(indices)], ends[:len(indices)]
	var seen T
	for i, index := range indices {
		end, start := offsets[uint(index)+1], offsets[index]
		starts[i], ends[i] = uint32(start), uint32(end)
		seen |= start | end
	}
	return seen <= math.MaxUint32
}

// buildViews writes the view of text[starts[i]:ends[i]] to dst[i], or zero for
// a null. It reports whether every span, null or not, lies within text, which
// is data buffer 0.
func buildViews(dst []view, starts, ends []uint32, valid, text []byte) bool {
	starts, ends = starts[:len(dst)], ends[:len(dst)]
	for i := buildViewsVector(dst, starts, ends, valid, text); i < len(dst); i++ {
		start, end := uint(starts[i]), uint(ends[i])
		if start > end || end > uint(len(text)) {
			return false
		}
		if valid != nil {
			end = start + (end-start)&uint(validMask(valid, i))
		}
		if start+inlineBytes > uint(len(text)) {
			dst[i] = newView(text[start:end], 0, uint32(start))
			continue
		}
		// Lengths are unpredictable, so load the most and mask off the excess.
		bytes, mask, v := (*[inlineBytes]byte)(text[start:]), &viewMasks[min(end-start, inlineBytes+1)], &dst[i]
		v.length = uint32(end - start)
		v.prefix = binary.NativeEndian.Uint32(bytes[0:]) & mask.prefix
		v.buffer = binary.NativeEndian.Uint32(bytes[4:]) & mask.buffer
		v.offset = binary.NativeEndian.Uint32(bytes[8:])&mask.offset | uint32(start)&mask.length
	}
	return true
}

// viewMasks has, for each inline length and then for longer values, the bits of
// a view that are the value's own bytes. The length word serves as the mask of
// the offset.
var viewMasks = func() (masks [inlineBytes + 2]view) {
	for length := range masks {
		masks[length] = newView(allValid[:length], 0, 0)
		masks[length].length = 0
	}
	masks[inlineBytes+1].length = math.MaxUint32
	return masks
}()
