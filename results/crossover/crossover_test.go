package crossover

import (
	"math"
	"math/rand/v2"
	"testing"
)

// simulate measures a variant of the given cost against a baseline that costs 8x.
func simulate(r *rand.Rand, cost func(x float64) float64, xs ...float64) (c Curve) {
	const se = 0.005
	for _, x := range xs {
		ratio := cost(x) / (8 * x) * math.Exp(se*r.NormFloat64())
		c = append(c, Point{X: x, Baseline: 8 * x, Ratio: ratio, Reach: 2 * se, Decided: math.Abs(math.Log(ratio)) > 4*se})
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
			found := simulate(r, c.cost, c.xs...).Crossings()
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
	x := simulate(rand.New(rand.NewPCG(1, 2)), func(x float64) float64 { return 2000 + 4*x }, doublings...).Crossings()[0]
	if x.Low < 470 || x.High > 530 || x.FasterBelow {
		t.Errorf("got %+v", x)
	}
}

// rising returns a curve on which the special path takes x/crossing times as long.
func rising(crossing float64) Curve {
	return Curve{{X: 1, Ratio: 1 / crossing}, {X: 1024, Ratio: 1024 / crossing}}
}

func TestRecommendKeepsTheMarginOnEveryCurve(t *testing.T) {
	f := Field{Curves: []Curve{rising(100), rising(200)}}
	best, low, high, ok := f.Recommend(f.Grid(), 0.15)
	if !ok || best.At > 85 || best.At < 82 || best.Margin < 0.15 || low >= best.At || high != best.At {
		t.Errorf("got %+v on %v to %v, %v; want just under 85", best, low, high, ok)
	}
	if want := 200/best.At - 1; math.Abs(best.Loss.Worst-want) > 1e-6 {
		t.Errorf("worst loss %v, want %v", best.Loss.Worst, want)
	}
	if _, _, _, ok := (Field{Curves: []Curve{rising(1.1)}}).Recommend(f.Grid(), 0.15); ok {
		t.Error("recommended a gate for a path that never leads by the margin")
	}
}

func TestRecommendAbove(t *testing.T) {
	f := Field{Curves: []Curve{{{X: 1, Ratio: 100}, {X: 1000, Ratio: 0.1}}}, Above: true}
	if best, _, _, ok := f.Recommend(f.Grid(), 0.2); !ok || best.At < 125 || best.At > 128 {
		t.Errorf("got %+v, want just over 125", best)
	}
}

func TestMinimaxSplitsTheLoss(t *testing.T) {
	f := Field{Curves: []Curve{rising(50), rising(200)}}
	if best := f.Minimax(f.Grid()); math.Abs(best.At-100) > 3 || math.Abs(best.Loss.Worst-1) > 0.05 {
		t.Errorf("got %+v, want a loss of 100%% at 100", best)
	}
}

func TestBestFindsThePlateau(t *testing.T) {
	losses := []Loss{{Mean: 0.011}, {Mean: 0.2}, {Mean: 0.014}, {Mean: 0.01}, {Mean: 0.012}, {Mean: 0.02}}
	if best, from, to := Best(losses); best != 3 || from != 2 || to != 4 {
		t.Errorf("got %d on %d to %d", best, from, to)
	}
}
