package decimalparse

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/abbench/abbench/kernels/decimalparse/decimaltest"
	"github.com/abbench/abbench/kernels/recycle"
)

const benchRows = 65536

func BenchmarkParse(b *testing.B) {
	for _, c := range []struct {
		name, text string
		bits       int
		scale      int32
	}{
		{"integer", "12345678912345678", 128, 3},
		{"exact-scale", "12345678912345.123", 128, 3},
		{"padded-scale", "12345678912345.1", 128, 6},
		{"rounded-scale", "12345678912345.1235", 128, 3},
		{"signed", "-12345678912345.1235", 128, 3},
		{"38-digits", strings.Repeat("9", 38), 128, 0},
		{"76-digits", strings.Repeat("9", 76), 256, 0},
		{"rounded-scale", strings.Repeat("9", 69) + ".9995", 256, 3},
		{"one-digit", "7", 128, 3},
		{"price", "19.99", 128, 2},
		{"exponent", "1.2345e+07", 128, 3},
	} {
		b.Run(fmt.Sprintf("bits=%d/text=%s", c.bits, c.name), func(b *testing.B) {
			var err error
			for b.Loop() {
				if c.bits == 128 {
					_, err = Parse128(c.text, 38, c.scale)
				} else {
					_, err = Parse256(c.text, 76, c.scale)
				}
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}

func BenchmarkCast(b *testing.B) {
	usual := decimalType(128, 38, 3)
	for _, c := range []struct {
		name     string
		generate decimaltest.Generator
		to       arrow.DecimalType
		rows     int
		nulls    float64
	}{
		{"mixed", decimaltest.Mixed, usual, benchRows, 0},
		{"mixed", decimaltest.Mixed, usual, benchRows, 0.1},
		{"mixed", decimaltest.Mixed, usual, benchRows, 0.5},
		{"mixed", decimaltest.Mixed, usual, 512, 0.1},
		{"mixed", decimaltest.Mixed, usual, 16, 0},
		{"short", decimaltest.Short, decimalType(32, 9, 3), benchRows, 0},
		{"mixed", decimaltest.Mixed, decimalType(64, 18, 3), benchRows, 0},
		{"mixed", decimaltest.Mixed, decimalType(256, 76, 3), benchRows, 0},
		{"mixed", decimaltest.Mixed, decimalType(256, 76, 38), benchRows, 0},
		{"mixed", decimaltest.Mixed, decimalType(128, 38, -3), benchRows, 0},
		{"long", decimaltest.Long(38, 18), decimalType(128, 38, 18), benchRows, 0},
		{"long", decimaltest.Long(76, 3), decimalType(256, 76, 3), benchRows, 0},
		{"padded", decimaltest.Padded, usual, benchRows, 0},
		{"exponent", decimaltest.Exponent, usual, benchRows, 0},
		{"tenth-invalid", decimaltest.Blend(decimaltest.Mixed, decimaltest.Invalid, 0.1), usual, benchRows, 0},
		{"invalid", decimaltest.Invalid, usual, benchRows, 0},
		{"too-large", decimaltest.Mixed, decimalType(32, 9, 3), benchRows, 0},
	} {
		for _, dtype := range decimaltest.TextTypes() {
			name := fmt.Sprintf("from=%s/text=%s/to=%d,%d/rows=%d/nulls=%v",
				dtype.Name(), c.name, c.to.GetPrecision(), c.to.GetScale(), c.rows, c.nulls)
			b.Run(name, func(b *testing.B) {
				r, mem := seeded(), recycle.New()
				text := decimaltest.Array(r, dtype, decimaltest.Rows(r, c.rows, c.generate), c.nulls)
				for b.Loop() {
					out, err := Cast(mem, text, c.to, Options{NullOnError: true})
					if err != nil {
						b.Fatal(err)
					}
					out.Release()
				}
				reportPerRow(b, c.rows)
			})
		}
	}
}

// BenchmarkFromString is what an arrow-go user has without this package.
func BenchmarkFromString(b *testing.B) {
	rows := decimaltest.Rows(seeded(), benchRows, decimaltest.Mixed)
	for b.Loop() {
		for _, s := range rows {
			if _, err := decimal128.FromString(s, 38, 3); err != nil {
				b.Fatal(err)
			}
		}
	}
	reportPerRow(b, len(rows))
}

func reportPerRow(b *testing.B, rows int) {
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
}
