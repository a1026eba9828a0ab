package calibrate

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

var axis = shapes.Log("n", 16, 65_536)

// A model gives the times of the variants in a cell.
type model func(n, size float64) []float64

// observe adds noisy measurements of cells to a record.
func observe(r *results.Record, random *rand.Rand, m model, cells []shapes.Cell) {
	for _, c := range cells {
		cell := results.Cell{Name: c.Name(), Params: c}
		times := m(c.Float("n"), c.Float("size"))
		cell.Variants = []string{"common", "special", "third"}[:len(times)]
		for range 10 {
			var replicate results.Replicate
			for v, ns := range times {
				replicate.Samples = append(replicate.Samples, results.Sample{Variant: v, Ops: 1, NS: ns * math.Exp(0.005*random.NormFloat64())})
			}
			cell.Replicates = append(cell.Replicates, replicate)
		}
		r.Cells = append(r.Cells, cell)
	}
	r.Analyze()
}

func newRecord() *results.Record {
	return &results.Record{Precision: 0.01, Experiments: []results.Experiment{{Name: "E", Along: "n"}}}
}

// simulate goes through a calibration's stages on a model.
func simulate(seed uint64, m model, current *results.Gate, sizes ...int) (*results.Record, results.Calibration) {
	const margin = 0.15
	r, random, cells := newRecord(), rand.New(rand.NewPCG(seed, 1)), shapes.Cross(shapes.Of("size", sizes...), axis)
	observe(r, random, m, coarsePoints(cells, axis, 10*len(sizes)))
	for range refineEnds {
		observe(r, random, m, refinements(seriesOf(r, 0, "n", "special"), cells[0], axis, margin))
	}
	out := results.Calibration{Axis: "n", Common: "common", Special: "special", Margin: margin, Integer: true}
	c := curves{series: seriesOf(r, 0, "n", "special"), axis: axis}
	c.model = modelGate("E", current, c.series)
	c.advise(&out, current)
	r.Calibrations = append(r.Calibrations, out)
	return r, out
}

// fixedCost crosses at 500 times the size, and the special path leads by 15% from 714 times it.
func fixedCost(n, size float64) []float64 { return []float64{8 * n, 2000*size + 4*n} }

func TestOneCrossing(t *testing.T) {
	for seed := range uint64(20) {
		r, out := simulate(seed, fixedCost, nil, 1)
		if len(r.Crossovers) != 1 || math.Abs(r.Crossovers[0].At/500-1) > 0.02 || r.Crossovers[0].Step {
			t.Fatalf("seed %d: crossings %+v, want one at 500", seed, r.Crossovers)
		}
		if g := out.Recommended.Gate; !g.Above || math.Abs(g.At/714-1) > 0.05 || out.Stepped != nil {
			t.Errorf("seed %d: gate %+v, want n ≥ 714", seed, g)
		}
	}
}

func TestNoCrossing(t *testing.T) {
	for want, cost := range map[string]float64{"nowhere clearly faster": 9, "nowhere clearly slower": 5} {
		r, out := simulate(1, func(n, _ float64) []float64 { return []float64{8 * n, cost * n} }, nil, 1)
		if len(r.Crossovers) > 0 || out.Recommended != nil || !strings.Contains(out.Why, want) {
			t.Errorf("got %+v and %+v", r.Crossovers, out)
		}
	}
}

func TestTwoCrossingsAdmitNoGate(t *testing.T) {
	r, out := simulate(1, func(n, _ float64) []float64 { return []float64{8 * n, 8*n + (n-100)*(n-3000)/500} }, nil, 1)
	if len(r.Crossovers) != 2 || math.Abs(r.Crossovers[0].At/100-1) > 0.03 || math.Abs(r.Crossovers[1].At/3000-1) > 0.03 {
		t.Errorf("crossings %+v, want 100 and 3000", r.Crossovers)
	}
	if out.Recommended != nil || !strings.Contains(out.Why, "No single threshold") {
		t.Errorf("got %+v", out)
	}
}

func TestCacheStep(t *testing.T) {
	r, out := simulate(1, func(n, _ float64) []float64 {
		if n < 5000 {
			return []float64{8 * n, 5 * n}
		}
		return []float64{8 * n, 14 * n}
	}, nil, 1)
	if len(r.Crossovers) != 1 || !r.Crossovers[0].Step || r.Crossovers[0].Low > 5000 || r.Crossovers[0].High < 5000 {
		t.Errorf("crossings %+v, want a step at 5000", r.Crossovers)
	}
	if g := out.Recommended.Gate; g.Above || g.At < 4500 || g.At > 5100 {
		t.Errorf("gate %+v, want it at the step", g)
	}
}

func TestGateStepsWithSize(t *testing.T) {
	_, out := simulate(1, fixedCost, nil, 1, 16)
	g := out.Stepped.Gate
	if math.Abs(g.ThresholdAt(1)/714-1) > 0.05 || math.Abs(g.ThresholdAt(16)/16/714-1) > 0.05 || out.Stepped.Loss.Mean >= out.Recommended.Loss.Mean {
		t.Errorf("got %+v", out.Stepped)
	}
}

func TestSteppedGateIsRecommendedWhereOneThresholdWouldBeAStepBack(t *testing.T) {
	_, out := simulate(1, fixedCost, &results.Gate{Axis: "n", At: 550, Above: true}, 1, 2)
	g := out.Recommended.Gate
	if g.At != 550 || math.Abs(g.ThresholdAt(1.7)/2/714-1) > 0.05 || out.Single == nil || out.Recommended.Loss.Mean >= out.Current.Loss.Mean {
		t.Errorf("got %+v", out.Recommended)
	}
}

func TestSpreadFollowsLength(t *testing.T) {
	a, b := shapes.Cell{shapes.P("s", "a")}, shapes.Cell{shapes.P("s", "b")}
	counts := map[string]int{}
	spread([]stretch{{a, 1, 2}, {a, 5, 5}, {b, 8, 64}}, 8, rand.New(rand.NewPCG(1, 1)), func(setting shapes.Cell, x float64) {
		if s := setting.String("s"); s == "a" && x < 2 || s == "b" && x >= 8 && x < 64 {
			counts[s]++
		}
	})
	if counts["a"] != 2 || counts["b"] != 6 {
		t.Errorf("got %v", counts)
	}
}

func TestCurrentGateStaysOnlyIfItIsSafe(t *testing.T) {
	for at, stays := range map[float64]bool{550: true, 300: false, 5000: false} {
		_, out := simulate(1, fixedCost, &results.Gate{Axis: "n", At: at, Above: true}, 1)
		if (out.Recommended.Gate.At == at) != stays {
			t.Errorf("current gate %v: recommended %+v", at, out.Recommended)
		}
	}
}

func TestConfirmationCountsRegressions(t *testing.T) {
	r, out := simulate(1, fixedCost, nil, 1)
	first := len(r.Cells)
	// At this size the gate, which was chosen for size 1, is wrong at 1000 and 1500.
	observe(r, rand.New(rand.NewPCG(1, 1)), fixedCost, shapes.Cross(shapes.Of("size", 4), shapes.Of("n", 100, 1000, 1500, 9000)))
	for i := first; i < len(r.Cells); i++ {
		r.Cells[i].Fresh = true
	}
	if got := judge(r, &out); got.Shapes != 4 || got.Regressions != 2 || math.Abs(got.Recommended.Worst-0.5) > 0.02 {
		t.Errorf("got %+v", got)
	}
}

func TestShare(t *testing.T) {
	a, _ := simulate(1, fixedCost, nil, 1)
	b, _ := simulate(2, fixedCost, nil, 4)
	shared, err := Share([]*results.Record{a, b}, "E")
	if err != nil {
		t.Fatal(err)
	}
	// The losses are equal where 8n/(2000+4n) = (8000+4n)/8n.
	if at := shared.Gate.At; math.Abs(at/1129-1) > 0.05 || shared.Machines[1].Own.Loss.Worst > 0.02 || shared.Machines[1].Shared.Loss.Worst < 0.3 {
		t.Errorf("got %+v", shared)
	}
	var bad *RecordError
	if _, err := Share([]*results.Record{a, newRecord()}, "E"); !errors.As(err, &bad) || bad.Index != 1 {
		t.Errorf("a record without a calibration gave %v", err)
	}
}

func TestTuning(t *testing.T) {
	r := newRecord()
	observe(r, rand.New(rand.NewPCG(1, 1)), func(n, _ float64) []float64 { return []float64{120, 150, 100 + n} },
		shapes.Cross(shapes.Of("size", 1), shapes.Of("n", 0, 10, 25)))
	got, ok := tuning(r, 0, spec.Tunable{Name: "cutoff", Values: []int{12, 4, 32}})
	if !ok || got.Best != 32 || got.Current != 12 || got.Plateau.Low != 32 || math.Abs(got.Values[0].Loss.Worst-0.5) > 0.02 {
		t.Errorf("got %+v", got)
	}
}
