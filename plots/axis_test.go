package plots

import (
	"math"
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	for want, a := range map[string]axis{
		"1/4, 1/2, 1, 2, 4":                     inputAxis("", []float64{0.25, 4}, 9),
		"16, 256, 4Ki, 64Ki":                    inputAxis("", []float64{16, 65536}, 4),
		"100, 1k, 10k, 100k, 1M":                inputAxis("", []float64{100, 1e6}, 6),
		"-5, 0, 5":                              inputAxis("", []float64{-5, 5}, 4),
		"-2%, 0%, +2%, +4%":                     ratioAxis("", []float64{1.05}, 6),
		"4× faster, 2× faster, same, 2× slower": ratioAxis("", []float64{0.2, 3}, 8),
		"0%, -10%, -50%, -99%, -25%":            changeAxis([]float64{0.001, 1}, 8),
	} {
		var labels []string
		for _, tick := range a.ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, ", "); got != want {
			t.Errorf("got ticks %q, want %q", got, want)
		}
	}
}

func TestMiddleOfAnAxis(t *testing.T) {
	for middle, a := range map[float64]axis{
		10: spanning("", []float64{1, 100}),
		50: spanning("", []float64{0, 100}),
		7:  spanning("", []float64{7}),
		1:  changeAxis([]float64{0.1, 10}, 8),
	} {
		if got := a.at(middle); math.Abs(got-0.5) > 1e-9 {
			t.Errorf("%v lies at %v, want 0.5", middle, got)
		}
	}
}
