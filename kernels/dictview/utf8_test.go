package dictview

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/abbench/abbench/kernels/internal/memtest"
)

func TestUTF8IsCheckedValueByValue(t *testing.T) {
	for _, valueType := range []arrow.DataType{arrow.BinaryTypes.Binary, arrow.BinaryTypes.LargeBinary} {
		values := newValues(valueType, "\xC3", "\xA9", "é", strings.Repeat("x", 99)+"\xFF", strings.Repeat("y", 50))
		for keys, mention := range map[string]string{
			"[2, 0, 1]":  `row 1 to string_view: value "\xc3" is not valid UTF-8`,
			"[1, 99]":    `row 0 to string_view: value "\xa9"`,
			"[2, 99, 1]": "row 1 to string_view: key 99",
			"[3]":        `xxx"... (100 bytes) is not valid UTF-8`,
		} {
			requireInvalid(t, check(t, newDict(t, int32Keys, keys, values), stringView, false), mention)
		}
		all := join(countingKeys(blockRows+30, values.Len()), values)
		requireRows(t, all, stringView, true)
		requireRows(t, all, binaryView, false)
		unreferenced := newDict(t, int32Keys, "[4"+strings.Repeat(", 2, null", 20)+"]", values)
		requireRows(t, unreferenced, stringView, false)
	}
}

func TestACharacterSplitBetweenValuesIsInvalid(t *testing.T) {
	padding := strings.Repeat("x", 2*chunkBytes)
	for cut := 1; cut < len("📖"); cut++ {
		for _, after := range []string{"", padding} {
			values := newValues(arrow.BinaryTypes.Binary, "é", "a"+"📖"[:cut], "", "📖"[cut:]+after, after)
			dict := join(countingKeys(20, values.Len()), values)
			requireInvalid(t, check(t, dict, stringView, false), "row 1 ")
			requireRows(t, dict, stringView, true)
		}
	}
}

func TestABadByteIsFoundAnywhereInAValue(t *testing.T) {
	forEachForm(func(form string) {
		for length := 1; length < 8*chunkBytes; length++ {
			text := memtest.GuardedAt(t, memtest.Edge(length%2), bytes.Repeat([]byte("a"), length))
			bounds, views := []uint32{0, uint32(length)}, []view{{length: uint32(length)}}
			vouchers := func() int { return countValidUTF8(bounds[:1], views, text) + countValidRun(bounds, text) }
			if vouchers() != 2 {
				t.Fatalf("%s: %d bytes of ASCII were refused", form, length)
			}
			for at := range text {
				text[at] = 0xFF
				if vouchers() != 0 {
					t.Fatalf("%s: missed a bad byte at %d of %d", form, at, length)
				}
				text[at] = 'a'
			}
		}
	})
}

// Every sequence of four bytes from the edges of UTF-8's ranges is placed at the
// start, across the middle and across the end of a 32-byte load.
func TestUTF8LoopAgreesWithTheStandardLibrary(t *testing.T) {
	edges := []byte{0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF1, 0xF4, 0xF5, 0xFF}
	n := len(edges)
	forEachForm(func(form string) {
		for _, at := range []int{0, 14, 28, 29, 30, 31} {
			// The bytes after the value would complete an unfinished sequence.
			text := append(bytes.Repeat([]byte("a"), at), bytes.Repeat([]byte{0x80}, 68)...)
			starts, views := []uint32{0}, []view{{length: uint32(at + 4)}}
			for i := range n * n * n * n {
				text[at], text[at+1], text[at+2], text[at+3] = edges[i%n], edges[i/n%n], edges[i/n/n%n], edges[i/n/n/n]
				if got := countValidUTF8(starts, views, text) == 1; got != utf8.Valid(text[at:at+4]) {
					t.Fatalf("%s: % X at byte %d: valid = %v", form, text[at:at+4], at, got)
				}
			}
		}
	})
}
