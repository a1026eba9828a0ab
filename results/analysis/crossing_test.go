package analysis

import (
	"math"
	"math/rand/v2"
	"testing"
)

// simulateCurve measures a variant of the given cost against a baseline that costs 8x.
func simulateCurve(r *rand.Rand, cost func(x float64) float64, xs ...float64) (c Curve) {
	const se = 0.005
	for _, x := range xs {
		ratio := cost(x) / (8 * x) * math.Exp(se*r.NormFloat64())
		c = append(c, CurvePoint{X: x, Baseline: 8 * x, Ratio: ratio, HalfWidth: 2 * se, Decided: math.Abs(math.Log(ratio)) > 4*se})
	}
	return c
}

var doublings = []float64{16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384}

func TestCrossings(t *testing.T) {
	const trials = 500
	for name, c := range map[string]struct {
		cost func(float64) float64
		xs   []float64
		want []float64
		step bool
	}{
		"never":    {func(x float64) float64 { return 100 + 9*x }, doublings, nil, false},
		"the same": {func(x float64) float64 { return 8 * x }, doublings, nil, false},
		"straight": {func(x float64) float64 { return 2000 + 4*x }, doublings, []float64{500}, false},
		"curved":   {func(x float64) float64 { return x * x / 100 }, doublings, []float64{800}, false},
		"twice":    {func(x float64) float64 { return 8*x + (x-100)*(x-3000)/500 }, doublings, []float64{100, 3000}, false},
		"cache step": {func(x float64) float64 {
			if x < 1000 {
				return 6 * x
			}
			return 12 * x
		}, []float64{256, 512, 960, 1024, 2048}, []float64{1000}, true},
	} {
		r := rand.New(rand.NewPCG(1, 2))
		var right int
		for range trials {
			found := simulateCurve(r, c.cost, c.xs...).Crossings()
			ok := len(found) == len(c.want)
			for i := 0; ok && i < len(found); i++ {
				ok = found[i].Low <= c.want[i] && c.want[i] <= found[i].High && found[i].Step == c.step
			}
			if ok {
				right++
			}
		}
		if right < trials*93/100 {
			t.Errorf("%s: right in %d trials of %d", name, right, trials)
		}
	}
}

func TestStraightCostsGiveATightCrossing(t *testing.T) {
	x := simulateCurve(rand.New(rand.NewPCG(1, 2)), func(x float64) float64 { return 2000 + 4*x }, doublings...).Crossings()[0]
	if x.Low < 470 || x.High > 530 || x.FasterBelow {
		t.Errorf("got %+v", x)
	}
}
