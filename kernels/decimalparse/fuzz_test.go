package decimalparse

import (
	"strings"
	"testing"

	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
	"github.com/abbench/abbench/kernels/internal/memtest"
)

// FuzzCast splits its text into rows at each |, and compares Parse and Cast with
// the oracle.
func FuzzCast(f *testing.F) {
	r := seeded()
	for range 40 {
		width := uint8(r.IntN(4))
		precision := 1 + r.Int32N(widestTypes(0)[width].GetPrecision())
		scale := r.Int32N(precision+4) - 3
		rows := decimaltest.Rows(r, 1+r.IntN(4), decimaltest.Hostile(precision, scale))
		f.Add(strings.Join(rows, "|"), width, uint8(precision-1), int8(scale))
	}
	f.Fuzz(func(t *testing.T, text string, width, digits uint8, scale int8) {
		widest := widestTypes(0)[width%4]
		precision := 1 + int32(digits)%widest.GetPrecision()
		to := decimalType(widest.BitWidth(), precision, min(int32(scale), precision))
		rows := strings.Split(text, "|")
		eachParser(t, func(t *testing.T) {
			for _, s := range rows {
				checkParse(t, s, to)
			}
			mem := memtest.NewGarbage()
			for _, dtype := range decimaltest.TextTypes() {
				checkCast(t, mem, decimaltest.Array(nil, dtype, rows, 0), to)
			}
			mem.AssertSize(t, 0)
		})
	})
}
