//go:build !noasm

package decimalparse

import (
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
)

// eachParser runs a test with the vector parser, if the CPU has it, and without.
func eachParser(t *testing.T, test func(*testing.T)) {
	if useAVX2 {
		t.Run("avx2", test)
		useAVX2 = false
		defer func() { useAVX2 = true }()
	}
	t.Run("portable", test)
}

func needAVX2(t *testing.T) {
	if !useAVX2 {
		t.Skip("the CPU lacks AVX2")
	}
}

// Parse hides a wrong rejection, because it asks the portable parser for the reason.
func TestVectorVerdictsMatchThePortableParser(t *testing.T) {
	needAVX2(t)
	check := func(s string, to target) {
		var got, want uint256
		verdict := parseAVX2(&got, s, to.precision, to.scale)
		problem := parsePortable(&want, s, to)
		if verdict != declined && (got != want || (verdict == accepted) != (problem == none)) {
			t.Fatalf("%q as %s: got %x with verdict %d, want %x with fault %d", s, to, got, verdict, want, problem)
		}
	}
	r := seeded()
	for range 200_000 {
		to := decimaltest.RandomType(r)
		check(hostileFor(to)(r), targetOf(to))
	}
	digits := strings.Repeat("9182736455", 14)
	for length := range longestVectorText + 2 {
		for point := range length + 1 {
			s := "-"[:r.IntN(2)] + digits[:point] + "." + digits[point:length]
			for scale := -point - 2; scale <= maxPrecision+1-point; scale++ {
				check(s, target{maxPrecision, int32(scale), arrow.Decimal256SizeBytes})
			}
		}
	}
}

// A vector parser that declined everything would pass every test of results.
func TestVectorParserFinishesUsualRows(t *testing.T) {
	needAVX2(t)
	r := seeded()
	for _, dtype := range decimaltest.TextTypes() {
		for _, to := range append(widestTypes(3), decimalType(128, 38, -3), decimalType(256, 76, 38)) {
			for i, generate := range []decimaltest.Generator{
				decimaltest.Mixed, decimaltest.Padded, decimaltest.Exponent, decimaltest.Invalid,
				decimaltest.Long(to.GetPrecision(), max(to.GetScale(), 0)),
			} {
				in, err := openInput(decimaltest.Array(r, dtype, decimaltest.Rows(r, blockRows, generate), 0).Data(), nil)
				if err != nil {
					t.Fatal(err)
				}
				values := make([]byte, blockRows*to.BitWidth()/8)
				if undone, _ := castVector(values, &in, 0, fullBlock, targetOf(to)); undone != 0 {
					t.Errorf("generator %d, %s to %s: rows %#x are undone", i, dtype, to, undone)
				}
			}
		}
	}
}
