package analysis

import (
	"math"
	"testing"

	"github.com/abbench/abbench/results"
)

// rising returns a curve on which the special path takes x/crossing times as long.
func rising(crossing float64) Curve {
	return Curve{{X: 1, Ratio: 1 / crossing}, {X: 1024, Ratio: 1024 / crossing}}
}

func TestRecommendKeepsTheMarginOnEveryCurve(t *testing.T) {
	f := newLossGrid([]Curve{rising(100), rising(200)}, false)
	best, plateau, ok := f.bestSafe(f.xs, 0.15)
	if !ok || best.Gate.At > 85 || best.Gate.At < 82 || best.Margin < 0.15 || plateau.Low >= best.Gate.At || plateau.High != best.Gate.At {
		t.Errorf("got %+v on %v, %v; want just under 85", best, plateau, ok)
	}
	if want := 200/best.Gate.At - 1; math.Abs(best.Loss.Worst-want) > 1e-6 {
		t.Errorf("worst loss %v, want %v", best.Loss.Worst, want)
	}
	if _, _, ok := newLossGrid([]Curve{rising(1.1)}, false).bestSafe(f.xs, 0.15); ok {
		t.Error("recommended a gate for a path that never leads by the margin")
	}
}

func TestRecommendAbove(t *testing.T) {
	f := newLossGrid([]Curve{{{X: 1, Ratio: 100}, {X: 1000, Ratio: 0.1}}}, true)
	if best, _, ok := f.bestSafe(f.xs, 0.2); !ok || best.Gate.At < 125 || best.Gate.At > 128 {
		t.Errorf("got %+v, want just over 125", best)
	}
}

func TestMinimaxSplitsTheLoss(t *testing.T) {
	f := newLossGrid([]Curve{rising(50), rising(200)}, false)
	if best := f.minimax(f.xs); math.Abs(best.Gate.At-100) > 3 || math.Abs(best.Loss.Worst-1) > 0.05 {
		t.Errorf("got %+v, want a loss of 100%% at 100", best)
	}
}

func TestBestFindsThePlateau(t *testing.T) {
	losses := []results.Loss{{Mean: 0.011}, {Mean: 0.2}, {Mean: 0.014}, {Mean: 0.01}, {Mean: 0.012}, {Mean: 0.02}}
	if best, from, to := leastLoss(losses); best != 3 || from != 2 || to != 4 {
		t.Errorf("got %d on %d to %d", best, from, to)
	}
}
