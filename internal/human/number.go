// Package human holds the choices that tables and plots make alike: how numbers
// and names are spelled, and what is shown when not everything fits. A table
// and the plot beside it therefore agree to the letter.
package human

import (
	"math"
	"strconv"
	"strings"

	"github.com/abbench/abbench/shapes"
)

// A unit is a suffix and the amount that it stands for.
type unit struct {
	size   float64
	suffix string
}

var (
	timeUnits  = []unit{{1, " ns"}, {1e3, " µs"}, {1e6, " ms"}, {1e9, " s"}}
	byteUnits  = []unit{{1, " B"}, {1 << 10, " KiB"}, {1 << 20, " MiB"}, {1 << 30, " GiB"}}
	countUnits = []unit{{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}, {1e12, "T"}}
	byteRates  = []unit{{1, " B/s"}, {1e3, " kB/s"}, {1e6, " MB/s"}, {1e9, " GB/s"}, {1e12, " TB/s"}}
	// roundUnits are the suffixes that the command line reads back, best first.
	roundUnits = []unit{{1e9, "G"}, {1e6, "M"}, {1 << 30, "Gi"}, {1 << 20, "Mi"}, {1e3, "k"}, {1 << 10, "Ki"}}
)

// scaled spells x in the largest unit that leaves it at 1 or more.
func scaled(x float64, units []unit, spell func(float64) string) string {
	best := units[0]
	for _, u := range units {
		if shapes.Round(math.Abs(x)/u.size, 3) >= 1 {
			best = u
		}
	}
	return spell(x/best.size) + best.suffix
}

// fixed spells x with thousands separators, or with the fewest decimals that
// keep it exact if decimals is -1.
func fixed(x float64, decimals int) string {
	size := math.Abs(x)
	if size >= 1e18 || math.IsNaN(x) || decimals < 0 && size > 0 && size < 1e-9 {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	text := strconv.FormatFloat(size, 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	if x < 0 {
		return "-" + text
	}
	return text
}

// padded keeps three digits, trailing zeros included, so that columns line up.
func padded(x float64) string {
	x = shapes.Round(x, 3)
	if x == 0 {
		return "0"
	}
	return fixed(x, min(9, max(0, 2-int(math.Floor(math.Log10(math.Abs(x)))))))
}

// Approx spells a measured number to three digits, and whole from 1,000 up.
func Approx(x float64) string {
	if math.Abs(x) >= 1000 {
		return fixed(x, 0)
	}
	return fixed(shapes.Round(x, 3), -1)
}

// Exact spells a chosen number without loss: 100, 1k, 8Ki, 12,345, 0.0625.
func Exact(x float64) string {
	for _, u := range roundUnits {
		if n := x / u.size; n != 0 && n == math.Trunc(n) && math.Abs(n) < 1000 {
			return fixed(n, 0) + u.suffix
		}
	}
	return fixed(x, -1)
}

// Full spells a number with all its digits: 1,001.
func Full(x float64) string { return fixed(x, -1) }

// Count spells an amount to three digits: 12, 1.5k, 340M.
func Count(x float64) string { return scaled(x, countUnits, Approx) }

// Time spells a measured duration to three digits: 4.30 µs.
func Time(ns float64) string { return scaled(ns, timeUnits, padded) }

// RoundTime spells a duration without trailing zeros: 5 µs.
func RoundTime(ns float64) string { return scaled(ns, timeUnits, Approx) }

// Bytes spells an amount of memory: 48 B, 1.5 KiB.
func Bytes(n float64) string { return scaled(math.Round(n), byteUnits, Approx) }

// ByteRate spells bytes per second in the decimal units of go test.
func ByteRate(perSecond float64) string { return scaled(perSecond, byteRates, padded) }

// Rate spells a measured count per second, without a unit: 1.20G.
func Rate(perSecond float64) string { return scaled(perSecond, countUnits, padded) }

// Percent spells a share, such as a loss or a margin: 0.153 is 15.3%.
func Percent(share float64) string {
	return fixed(math.Round(share*1000)/10, -1) + "%"
}

// Change spells a ratio of times as a signed percentage: +1.2%, -99.96%, +3,400%.
func Change(ratio float64) string { return points(ratio-1, changeDecimals(ratio)) + "%" }

// Interval spells the bounds of a ratio in percent, to as many decimals as
// [Change] gives the ratio itself.
func Interval(ratio, low, high float64) string {
	decimals := changeDecimals(ratio)
	return "[" + points(low-1, decimals) + ", " + points(high-1, decimals) + "]"
}

// changeDecimals grows as a ratio nears zero, where -99.9% and -99.99% are a
// factor of ten apart and -100% is never true.
func changeDecimals(ratio float64) int {
	switch {
	case ratio >= 2:
		return 0
	case ratio >= 0.005 || ratio <= 0:
		return 1
	}
	return min(10, max(2, int(math.Ceil(-math.Log10(ratio*100)))))
}

// Points spells a difference of two shares in percentage points: 0.03 is +3.0.
func Points(difference float64) string { return points(difference, 1) }

func points(difference float64, decimals int) string {
	text := fixed(math.Abs(difference)*100, decimals)
	switch {
	case strings.Trim(text, "0.") == "":
		return text
	case difference < 0:
		return "-" + text
	}
	return "+" + text
}

// Plural spells a count with its noun: 1 cell, 2,000 cells.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fixed(float64(n), 0) + " " + noun
}
