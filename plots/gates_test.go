package plots

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results"
)

// uprights returns the x of each vertical line of the given width.
func uprights(f chart, width vg.Length) (xs []vg.Length) {
	for _, s := range painted(f).strokes {
		if s.width == width && len(s.points) == 2 && s.points[0].X == s.points[1].X {
			xs = append(xs, s.points[0].X)
		}
	}
	return xs
}

func TestEachTimePanelHasItsOwnThreshold(t *testing.T) {
	times := allCharts(recordtest.SteppedCalibration())[1]
	current, single, recommended := uprights(times, currentLine().Width), uprights(times, alternativeLine().Width), uprights(times, advisedLine().Width)
	want := []float64{0.5, 0.5, 0.304, 0.177, 0.177, 0.5, 0.5, 0.5, 0.5, 0.5}
	if len(recommended) != len(want) {
		t.Fatalf("%d panels mark the recommended gate, want %d", len(recommended), len(want))
	}
	for i, x := range recommended {
		// The other two gates give the panel's scale.
		if got := 0.5 * math.Pow(0.177/0.5, float64((x-current[i])/(single[i]-current[i]))); math.Abs(got-want[i]) > 1e-6 {
			t.Errorf("panel %d marks %v, want %v", i, got, want[i])
		}
	}
}

func TestEachRatioCurveMarksASteppedGate(t *testing.T) {
	for thresholds, rec := range map[int]*results.Record{2: recordtest.Calibration(), 3: recordtest.SteppedCalibration()} {
		var xs []vg.Length
		for _, s := range painted(allCharts(rec)[0]).strokes {
			if isDiamond := s.width == advisedLine().Width && len(s.points) > 2; isDiamond {
				xs = append(xs, s.points[0].X)
			}
		}
		if len(xs) != 1+10 {
			t.Fatalf("got %d diamonds, want one in the key and one on each of 10 curves", len(xs))
		}
		if places := slices.Compact(slices.Sorted(slices.Values(xs[1:]))); len(places) != thresholds {
			t.Errorf("the diamonds stand at %d thresholds, want %d", len(places), thresholds)
		}
	}
}
