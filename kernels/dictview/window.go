package dictview

import (
	"math"
	"sort"

	"github.com/apache/arrow-go/v18/arrow/memory"
)

// maxWindowBytes is the longest data buffer that views can address: offset plus
// length must fit an int32.
const maxWindowBytes = math.MaxInt32

// window is a stretch of the values' bytes that is one data buffer of the result.
type window struct {
	firstValue int
	start, end uint64
}

// divide cuts the values' bytes into windows, between values and without
// copying. It searches the offsets and does not scan them, so the direct path
// stays cheap on a huge dictionary. A value too long for any window is left out.
func (v *values) divide(whole *memory.Buffer) {
	size := uint64(len(v.bytes))
	for next, start := 0, uint64(0); ; start = min(v.offsets.at(next), size) {
		limit := min(start+maxWindowBytes, size)
		fitting := sort.Search(v.count-next, func(i int) bool { return v.offsets.at(next+i+1) > limit })
		w := window{firstValue: next, start: start, end: start}
		if fitting > 0 {
			w.end = max(v.offsets.at(next+fitting), start)
		}
		// The first window starts at byte zero, not at a value, and stays even
		// if it is empty, so that the block loops need no base offset.
		if fitting > 0 || v.windows == nil {
			v.windows = append(v.windows, w)
			v.buffers = append(v.buffers, memory.SliceBuffer(whole, int(w.start), int(w.end-w.start)))
			next += fitting
		} else {
			next++
		}
		if next == v.count {
			break
		}
	}
	v.head = v.buffers[0].Bytes()
}

// windowOf returns the data buffer that should hold value i, which stops at end,
// and its bounds. Like the block loops, it takes the first whenever that will do.
func (v *values) windowOf(i int, end uint64) (buffer int, w window) {
	if headEnd := uint64(len(v.head)); v.windows == nil || end <= headEnd {
		return 0, window{end: headEnd}
	}
	buffer = sort.Search(len(v.windows), func(w int) bool { return v.windows[w].firstValue > i }) - 1
	return buffer, v.windows[buffer]
}

// release drops the references that divide took.
func (v *values) release() {
	for i := range v.windows {
		v.buffers[i].Release()
	}
}
