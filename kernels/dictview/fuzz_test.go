package dictview

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/dictview/dicttest"
	"github.com/abbench/abbench/kernels/internal/memtest"
)

// fuzzChoices hands out the digits of a number as choices.
type fuzzChoices uint32

func (c *fuzzChoices) pick(n int) int {
	choice := int(*c % fuzzChoices(n))
	*c /= fuzzChoices(n)
	return choice
}

// sliced gives data a validity bitmap that repeats pattern, if there is one, and
// drops up to skip leading elements.
func sliced(data arrow.ArrayData, pattern []byte, skip int) arrow.Array {
	buffers := append([]*memory.Buffer{nil}, data.Buffers()[1:]...)
	nulls := 0
	if size := bitmapBytes(data.Len()); len(pattern) > 0 && size > 0 {
		nulls = array.UnknownNullCount
		buffers[0] = memory.NewBufferBytes(bytes.Repeat(pattern, size)[:size])
	}
	skip = min(skip, data.Len())
	return array.MakeFromData(array.NewData(data.DataType(), data.Len()-skip, buffers, nil, nulls, skip))
}

// fuzzKeys makes a key of each byte. Most are in range; the highest bytes give
// keys that are just too large, negative, or wrong only in their top bits.
func fuzzKeys(keyType arrow.DataType, seeds []byte, values int) arrow.ArrayData {
	width := keyType.(arrow.FixedWidthDataType).Bytes()
	var keys []byte
	for row, seed := range seeds {
		key := uint64(int(seed) * (row + 1) % max(values, 1))
		if seed >= 0xFC {
			key = []uint64{uint64(values), ^key, key | 1<<(8*width-1), key | 1<<(4*width)}[seed-0xFC]
		}
		keys = append(keys, binary.LittleEndian.AppendUint64(nil, key)[:width]...)
	}
	return array.NewData(keyType, len(seeds), []*memory.Buffer{nil, memory.NewBufferBytes(keys)}, nil, 0, 0)
}

// FuzzCast checks every path and form against the reference, on buffers that
// end at an unreadable page. The values are the fields of text between commas.
func FuzzCast(f *testing.F) {
	for choices := range uint32(48) {
		f.Add(choices*2654435761, "aa,,twelve bytes,thirteen byte,é辞📖,"+strings.Repeat("long ", 9), []byte("some keys, all in range"), []byte{}, []byte{})
		f.Add(choices*40503, "\xC3,\xA9,ok,a long value with \xED\xA0\x80 in it,1,2,3,4,5", []byte("\x00\x01\x02 keys \xFD\xFF"), []byte{0x7E, 0x01}, []byte{0xF5})
	}
	f.Fuzz(func(t *testing.T, choiceBits uint32, text string, keySeeds, keyValidity, valueValidity []byte) {
		if len(text) > 2048 || len(keySeeds) > 1024 || len(keyValidity)+len(valueValidity) > 256 {
			t.Skip("larger inputs reach no more code")
		}
		choices := fuzzChoices(choiceBits)
		valueType := dicttest.ValueTypes[choices.pick(4)]
		if valueType.(arrow.BinaryDataType).IsUtf8() {
			text = strings.ToValidUTF8(text, "?")
		}
		repeats := []int{1, 1, 3, 70}
		fields := strings.Split(strings.Repeat(","+text, repeats[choices.pick(4)])[1:], ",")
		values := sliced(newValues(valueType, fields...).Data(), valueValidity, choices.pick(10))
		keySeeds = bytes.Repeat(keySeeds, repeats[choices.pick(4)])
		keys := sliced(fuzzKeys(dicttest.KeyTypes[choices.pick(8)], keySeeds, values.Len()), keyValidity, choices.pick(10))
		dict := memtest.GuardedArray(t, memtest.End, join(keys, values)).(*array.Dictionary)
		_ = check(t, dict, dicttest.ViewTypes[choices.pick(2)], choices.pick(2) == 1) // it has compared the error
	})
}
