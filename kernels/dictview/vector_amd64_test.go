//go:build !noasm

package dictview

import (
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/abbench/abbench/kernels/dictview/dicttest"
)

// forEachForm calls f with each form of the loops that this CPU can run.
func forEachForm(f func(name string)) {
	best := instructions
	defer func() { instructions = best }()
	for ; instructions >= portable; instructions-- {
		f([]string{portable: "portable", avx2: "avx2", avx512: "avx512", avx512Zen5: "avx512-zen5"}[instructions])
	}
}

// A vector form that gave up at once would still pass every test of results.
func TestVectorFormsTakeWholeBlocks(t *testing.T) {
	forEachForm(func(form string) {
		if instructions != portable {
			t.Run(form, testWholeBlocks)
		}
	})
}

func testWholeBlocks(t *testing.T) {
	for i, keyType := range dicttest.KeyTypes {
		for _, nulls := range []float64{0, 0.3} {
			spec := dicttest.Spec{
				ValueType: dicttest.ValueTypes[i%4], KeyType: keyType, Rows: blockRows, Values: 100,
				NullKeys: nulls, NullValues: 0.3, Text: []dicttest.Text{dicttest.Long, dicttest.NonASCII}[i/4],
			}
			c := caster{to: arrow.BinaryTypes.StringView}
			if err := c.open(spec.Generate(seeded(1))); err != nil {
				t.Fatal(err)
			}
			var s scratch
			indices := s.indices[:blockRows]
			views, valid, text := make([]view, blockRows), c.keys.validity.bits, c.values.head
			padded := append(text, make([]byte, 32)...) //nolint:gocritic // a copy with room for the last loads
			for loop, done := range []int{
				narrowVector(indices, c.keys.integers, valid, c.reach, 0),
				gatherVector(views, make([]view, c.reach), indices, nulls > 0),
				gatherVector(views, make([]view, c.reach, 128), indices, nulls > 0),
				intersectValidityVector(make([]byte, blockRows/8), indices, c.values.validity),
				fetchSpansVector(s.starts[:], s.ends[:], indices, c.values.offsets, text),
				buildViewsVector(views, s.starts[:], s.ends[:], valid, text),
				countValidUTF8Vector(s.starts[:blockRows], views, padded),
			} {
				if done != blockRows {
					t.Errorf("%+v: loop %d stopped after %d rows", spec, loop, done)
				}
			}
		}
	}
}
