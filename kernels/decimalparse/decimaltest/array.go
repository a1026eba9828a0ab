package decimaltest

import (
	"fmt"
	"math/rand/v2"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// TextTypes returns the types that [Array] builds: String, LargeString and
// StringView.
func TextTypes() []arrow.DataType {
	return []arrow.DataType{arrow.BinaryTypes.String, arrow.BinaryTypes.LargeString, arrow.BinaryTypes.StringView}
}

// Array returns rows as an array of one of the [TextTypes], in which each row is
// null with probability nullShare. A null row keeps its text, as Arrow allows,
// so a cast that overlooks the validity bitmap gives itself away. The buffers
// have no spare bytes and live on the Go heap, so Release is optional.
func Array(r *rand.Rand, dtype arrow.DataType, rows []string, nullShare float64) arrow.Array {
	var contents [][]byte
	switch dtype.ID() {
	case arrow.STRING:
		contents = offsetLayout[int32](rows)
	case arrow.LARGE_STRING:
		contents = offsetLayout[int64](rows)
	case arrow.STRING_VIEW:
		contents = viewLayout(rows)
	default:
		panic(fmt.Sprintf("decimaltest: %s is not a text type", dtype))
	}
	validity, nulls := randomValidity(r, len(rows), nullShare)
	buffers := []*memory.Buffer{validity}
	for _, content := range contents {
		buffers = append(buffers, memory.NewBufferBytes(content))
	}
	data := array.NewData(dtype, len(rows), buffers, nil, nulls, 0)
	defer data.Release()
	return array.MakeFromData(data)
}

func randomValidity(r *rand.Rand, rows int, nullShare float64) (validity *memory.Buffer, nulls int) {
	if nullShare == 0 {
		return nil, 0
	}
	bitmap := make([]byte, bitutil.BytesForBits(int64(rows)))
	for i := range rows {
		if r.Float64() < nullShare {
			nulls++
		} else {
			bitutil.SetBit(bitmap, i)
		}
	}
	return memory.NewBufferBytes(bitmap), nulls
}

func offsetLayout[Offset int32 | int64](rows []string) [][]byte {
	offsets := make([]Offset, len(rows)+1)
	for i, row := range rows {
		offsets[i+1] = offsets[i] + Offset(len(row))
	}
	text := make([]byte, 0, offsets[len(rows)])
	for _, row := range rows {
		text = append(text, row...)
	}
	return [][]byte{arrow.GetBytes(offsets), text}
}

// viewLayout spreads the long rows over data buffers of the size that arrow-go's
// builder uses.
func viewLayout(rows []string) [][]byte {
	const blockSize = 32 << 10
	views := make([]arrow.ViewHeader, len(rows))
	var blocks [][]byte
	for i, row := range rows {
		views[i].SetString(row)
		if views[i].IsInline() {
			continue
		}
		if len(blocks) == 0 || len(blocks[len(blocks)-1])+len(row) > blockSize {
			blocks = append(blocks, nil)
		}
		last := len(blocks) - 1
		views[i].SetIndexOffset(int32(last), int32(len(blocks[last])))
		blocks[last] = append(blocks[last], row...)
	}
	return append([][]byte{arrow.GetBytes(views)}, blocks...)
}
