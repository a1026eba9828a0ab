package dictview

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// These are the block loops. Each first offers the block to its vector form,
// which does as many leading rows as it can, and then does the rest itself. So
// the vector forms need no tails and no error handling: they just stop.
//
// A bitmap named valid has a bit for each row of the block, or is nil if no row
// is null.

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
	for first := 0; first < len(src); first += wordBits {
		end := min(first+wordBits, len(src))
		if !narrowMasked(dst[first:end], src[first:end], firstWord(valid[first/8:]), limit, fill) {
			return false
		}
	}
	return true
}

// narrowMasked masks nulls, which are too unpredictable to branch on.
func narrowMasked[T unsigned](dst []uint32, src []T, valid uint64, limit, fill uint32) bool {
	dst = dst[:len(src)]
	for i, n := range src {
		keep := -(valid & 1)
		valid >>= 1
		kept := uint64(n) & keep
		if kept >= uint64(limit) && keep != 0 {
			return false
		}
		dst[i] = uint32(kept) | fill&^uint32(keep)
	}
	return true
}

// gather copies table[indices[i]] to dst[i], and reports whether all the
// indices are in the table. Prefetch hints that dst is not in the cache.
func gather(dst, table []view, indices []uint32, prefetch bool) bool {
	done := gatherVector(dst, table, indices, prefetch)
	indices = indices[:len(dst)]
	size := uint(len(table))
	for ; done+4 <= len(dst); done += 4 {
		from, to := (*[4]uint32)(indices[done:done+4]), (*[4]view)(dst[done:done+4])
		a, b, c, d := uint(from[0]), uint(from[1]), uint(from[2]), uint(from[3])
		if a >= size || b >= size || c >= size || d >= size {
			return false
		}
		*to[0].bytes() = *table[a].bytes()
		*to[1].bytes() = *table[b].bytes()
		*to[2].bytes() = *table[c].bytes()
		*to[3].bytes() = *table[d].bytes()
	}
	for i := done; i < len(dst); i++ {
		if uint(indices[i]) >= size {
			return false
		}
		dst[i] = table[indices[i]]
	}
	return true
}

// intersectValidity clears bit i of valid where value indices[i] is null.
// The indices must be in range.
func intersectValidity(valid []byte, indices []uint32, values bitmap) {
	first := intersectValidityVector(valid, indices, values)
	for ; first+8 <= len(indices); first += 8 {
		at := (*[8]uint32)(indices[first : first+8])
		valid[first/8] &= values.bit(at[0]) | values.bit(at[1])<<1 | values.bit(at[2])<<2 | values.bit(at[3])<<3 |
			values.bit(at[4])<<4 | values.bit(at[5])<<5 | values.bit(at[6])<<6 | values.bit(at[7])<<7
	}
	for i := first; i < len(indices); i++ {
		valid[i>>3] &^= (values.bit(indices[i]) ^ 1) << (i & 7)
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
	done := buildViewsVector(dst, starts, ends, valid, text)
	for i := done; i < len(dst); i++ {
		if i += buildViewsByWord(dst[i:], starts[i:], ends[i:], text); i == len(dst) {
			break
		}
		if starts[i] > ends[i] || uint(ends[i]) > uint(len(text)) {
			return false
		}
		dst[i] = newView(text[starts[i]:ends[i]], 0, starts[i])
	}
	if valid != nil {
		zeroNulls(dst[done:], valid[done/8:])
	}
	return true
}

// buildViewsByWord returns how many views it wrote before a span that is bad, or
// too near the end of text to load. It makes no calls, which would spill its
// registers.
func buildViewsByWord(dst []view, starts, ends []uint32, text []byte) int {
	starts, ends = starts[:len(dst)], ends[:len(dst)]
	order, size := binary.NativeEndian, int64(len(text))
	for i := range dst {
		start, end := int64(starts[i]), int64(ends[i])
		length := end - start
		if length < 0 || end > size || start > size-inlineBytes {
			return i
		}
		// Lengths are unpredictable, so load the most and mask off the excess. The
		// compiler would make min a branch here, because it feeds an address.
		excess := length - (inlineBytes + 1)
		shape := &viewShapes[(inlineBytes+1+excess&(excess>>63))&15]
		bytes, v := (*[inlineBytes]byte)(text[start:start+inlineBytes]), &dst[i]
		v.length = uint32(length)
		v.prefix = order.Uint32(bytes[:]) & shape.prefixMask
		order.PutUint64(v.bytes()[8:], order.Uint64(bytes[4:])&shape.restMask|uint64(start)*shape.offsetUnit)
	}
	return len(dst)
}

// viewShape says how to make a view of a given length, in either byte order.
type viewShape struct {
	prefixMask uint32
	restMask   uint64 // the value's own bytes among the view's last eight
	offsetUnit uint64 // those eight bytes for an offset of 1, or zero if inline
}

// viewShapes is indexed by length. Every length above inlineBytes has one shape.
var viewShapes = func() (shapes [16]viewShape) {
	for length := range shapes {
		atZero, atOne := newView(allValid[:length], 0, 0), newView(allValid[:length], 0, 1)
		mask := binary.NativeEndian.Uint64(atZero.bytes()[8:])
		shapes[length] = viewShape{atZero.prefix, mask, binary.NativeEndian.Uint64(atOne.bytes()[8:]) - mask}
	}
	return shapes
}()

// zeroNulls visits only the nulls, so it mispredicts once a word and not once a null.
func zeroNulls(views []view, valid []byte) {
	for first := 0; first < len(views); first += wordBits {
		for nulls := ^firstWord(valid[first/8:]); nulls != 0; nulls &= nulls - 1 {
			i := first + bits.TrailingZeros64(nulls)
			if i >= len(views) {
				return
			}
			views[i] = view{}
		}
	}
}
