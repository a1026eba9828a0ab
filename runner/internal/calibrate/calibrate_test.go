package calibrate

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

var axis = shapes.Log("n", 16, 65_536)

// A model gives the times of the variants in a cell.
type model func(n, size float64) []float64

// A machine times a model with a little noise, on a clock of its own.
type machine struct {
	model    model
	random   *rand.Rand
	cellTime time.Duration // the least that a cell takes
	// failAfter, if set, is the number of cells after which timing fails.
	failAfter int
	timed     int
}

var errStopped = errors.New("stopped")

func newMachine(seed uint64, m model) *machine {
	return &machine{model: m, random: rand.New(rand.NewPCG(seed, 1)), cellTime: leastCellTime}
}

func (m *machine) cell(shape shapes.Cell, variants []int) results.Cell {
	cell := results.Cell{Name: "E/" + shape.Name(), Params: shape, Variants: variantNames[:len(variants)]}
	times := m.model(shape.Float("n"), shape.Float("size"))
	for range 10 {
		var replicate results.Replicate
		for _, v := range variants {
			replicate.Samples = append(replicate.Samples, results.Sample{Variant: v, Ops: 1, NS: times[v] * math.Exp(0.005*m.random.NormFloat64())})
		}
		cell.Replicates = append(cell.Replicates, replicate)
	}
	return cell
}

func (m *machine) time(_ context.Context, all []shapes.Cell, variants []int, _ *shapes.Gate, length time.Duration) ([]results.Cell, time.Duration, error) {
	var cells []results.Cell
	for _, shape := range all {
		if m.timed > 0 && m.timed == m.failAfter {
			return cells, length, errStopped
		}
		m.timed++
		cells = append(cells, m.cell(shape, variants))
	}
	return cells, max(length, time.Duration(len(all))*m.cellTime), nil
}

var variantNames = []string{"common", "special", "third"}

func newRecord() results.Record {
	return results.Record{Precision: 0.01, Experiments: []results.Experiment{{Name: "E"}}}
}

func (m *machine) subject(current *shapes.Gate, sizes ...int) Subject {
	e := spec.Experiment{Name: "E", Variants: variantNames[:2]}
	return Subject{Experiment: e, Cells: shapes.Cross(shapes.Of("size", sizes...), axis), Gate: current, Time: m.time}
}

var options = Options{Along: "n", Margin: 0.15, Budget: 80 * time.Second}

func run(s Subject) (results.Record, error) {
	return Run(context.Background(), newRecord(), []Subject{s}, options)
}

// simulate calibrates a model.
func simulate(t *testing.T, seed uint64, m model, current *shapes.Gate, sizes ...int) (*results.Record, results.Calibration) {
	t.Helper()
	r, err := run(newMachine(seed, m).subject(current, sizes...))
	if err != nil {
		t.Fatal(err)
	}
	return &r, r.Calibrations[0]
}

// fixedCost crosses at 500 times the size, and the special path leads by 15% from 714 times it.
func fixedCost(n, size float64) []float64 { return []float64{8 * n, 2000*size + 4*n} }

func TestOneCrossing(t *testing.T) {
	for seed := range uint64(20) {
		r, out := simulate(t, seed, fixedCost, nil, 1)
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
		r, out := simulate(t, 1, func(n, _ float64) []float64 { return []float64{8 * n, cost * n} }, nil, 1)
		if len(r.Crossovers) > 0 || out.Recommended != nil || !strings.Contains(out.Why, want) {
			t.Errorf("got %+v and %+v", r.Crossovers, out)
		}
	}
}

func TestTwoCrossingsAdmitNoGate(t *testing.T) {
	r, out := simulate(t, 1, func(n, _ float64) []float64 { return []float64{8 * n, 8*n + (n-100)*(n-3000)/500} }, nil, 1)
	if len(r.Crossovers) != 2 || math.Abs(r.Crossovers[0].At/100-1) > 0.03 || math.Abs(r.Crossovers[1].At/3000-1) > 0.03 {
		t.Errorf("crossings %+v, want 100 and 3000", r.Crossovers)
	}
	if out.Recommended != nil || !strings.Contains(out.Why, "No single threshold") {
		t.Errorf("got %+v", out)
	}
}

func TestCacheStep(t *testing.T) {
	r, out := simulate(t, 1, func(n, _ float64) []float64 {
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
	_, out := simulate(t, 1, fixedCost, nil, 1, 16)
	g := out.Stepped.Gate
	if math.Abs(g.ThresholdAt(1)/714-1) > 0.05 || math.Abs(g.ThresholdAt(16)/16/714-1) > 0.05 || out.Stepped.Loss.Mean >= out.Recommended.Loss.Mean {
		t.Errorf("got %+v", out.Stepped)
	}
}

func TestSteppedGateIsRecommendedWhereOneThresholdWouldBeAStepBack(t *testing.T) {
	_, out := simulate(t, 1, fixedCost, &shapes.Gate{Axis: "n", At: 550, Above: true}, 1, 2)
	g := out.Recommended.Gate
	if g.At != 550 || math.Abs(g.ThresholdAt(1.7)/2/714-1) > 0.05 || out.Single == nil || out.Recommended.Loss.Mean >= out.Current.Loss.Mean {
		t.Errorf("got %+v", out.Recommended)
	}
}

func TestSpreadFollowsLength(t *testing.T) {
	a, b := shapes.Cell{shapes.P("s", "a")}, shapes.Cell{shapes.P("s", "b")}
	counts := map[string]int{}
	for _, shape := range spread([]stretch{{a, 1, 2}, {a, 5, 5}, {b, 8, 64}}, shapes.Of("x", 0.5), 8, rand.New(rand.NewPCG(1, 1))) {
		s, x := shape.String("s"), shape.Float("x")
		if s == "a" && x <= 2 || s == "b" && x >= 8 && x <= 64 {
			counts[s]++
		}
	}
	if counts["a"] != 2 || counts["b"] != 6 {
		t.Errorf("got %v", counts)
	}
}

func TestCurrentGateStaysOnlyIfItIsSafe(t *testing.T) {
	for at, stays := range map[float64]bool{550: true, 300: false, 5000: false} {
		_, out := simulate(t, 1, fixedCost, &shapes.Gate{Axis: "n", At: at, Above: true}, 1)
		if (out.Recommended.Gate.At == at) != stays {
			t.Errorf("current gate %v: recommended %+v", at, out.Recommended)
		}
	}
}

func TestConfirmationCountsRegressions(t *testing.T) {
	_, out := simulate(t, 1, fixedCost, nil, 1)
	if got := out.Confirmation; got.Shapes != mostFresh || got.Regressions != 0 {
		t.Errorf("on shapes of the calibrated size, got %+v", got)
	}
	// At this size the gate, which was chosen for size 1, is wrong at 1000 and 1500.
	other, m := newRecord(), newMachine(1, fixedCost)
	for _, shape := range shapes.Cross(shapes.Of("size", 4), shapes.Of("n", 100, 1000, 1500, 9000)) {
		cell := m.cell(shape, bothPaths)
		cell.Fresh = true
		other.Cells = append(other.Cells, cell)
	}
	if got := analysis.Confirm(analysis.Analyze(other), out); got.Shapes != 4 || got.Regressions != 2 || math.Abs(got.Recommended.Worst-0.5) > 0.02 {
		t.Errorf("got %+v", got)
	}
}

func TestShare(t *testing.T) {
	a, _ := simulate(t, 1, fixedCost, nil, 1)
	b, _ := simulate(t, 2, fixedCost, nil, 4)
	shared, err := analysis.Share([]*results.Record{a, b}, "E")
	if err != nil {
		t.Fatal(err)
	}
	// The losses are equal where 8n/(2000+4n) = (8000+4n)/8n.
	if at := shared.Gate.At; math.Abs(at/1129-1) > 0.05 || shared.Machines[1].Own.Loss.Worst > 0.02 || shared.Machines[1].Shared.Loss.Worst < 0.3 {
		t.Errorf("got %+v", shared)
	}
	var bad *analysis.RecordError
	if _, err := analysis.Share([]*results.Record{a, new(newRecord())}, "E"); !errors.As(err, &bad) || bad.Index != 1 {
		t.Errorf("a record without a calibration gave %v", err)
	}
}

func TestTuning(t *testing.T) {
	s := newMachine(1, func(n, _ float64) []float64 { return []float64{120, 150, 100 + n} }).subject(nil)
	s.Cells = shapes.Cross(shapes.Of("size", 1), shapes.Of("n", 0, 10, 25))
	s.Experiment.Variants = variantNames
	s.Experiment.Tunable = &spec.Tunable{Name: "cutoff", Values: []int{12, 4, 32}}
	r, err := run(s)
	if err != nil {
		t.Fatal(err)
	}
	got := r.Tunings[0]
	if got.Best != 32 || got.Current != 12 || got.Plateau.Low != 32 || math.Abs(got.Values[0].Loss.Worst-0.5) > 0.02 {
		t.Errorf("got %+v", got)
	}
}

func TestAFailedStageKeepsEveryCell(t *testing.T) {
	whole, _ := simulate(t, 1, fixedCost, nil, 1)
	for failAfter := 1; failAfter < len(whole.Cells); failAfter++ {
		m := newMachine(1, fixedCost)
		m.failAfter = failAfter
		r, err := run(m.subject(nil, 1))
		if !errors.Is(err, errStopped) || !r.Partial || len(r.Comparisons) != failAfter {
			t.Errorf("after %d cells: %v, with %d comparisons", failAfter, err, len(r.Comparisons))
		}
		if confirming := whole.Cells[failAfter].Fresh; confirming != (len(r.Calibrations) == 1) {
			t.Errorf("after %d cells: got %+v", failAfter, r.Calibrations)
		}
	}
}

func TestCostlyCellsGetFewerPoints(t *testing.T) {
	for _, cellTime := range []time.Duration{leastCellTime, 2600 * time.Millisecond, 5 * time.Second} {
		m := newMachine(1, fixedCost)
		m.cellTime = cellTime
		r, err := run(m.subject(nil, 1))
		if err != nil || r.Seconds > options.Budget.Seconds() || r.Calibrations[0].Confirmation == nil {
			t.Errorf("at %v a cell: %v, %d cells in %v s, %+v", cellTime, err, len(r.Cells), r.Seconds, r.Calibrations)
		}
	}
}

func TestAxisOf(t *testing.T) {
	cells := shapes.Cross(shapes.Of("size", 1, 2), axis)
	gated := spec.Experiment{Gate: &shapes.Gate{Axis: "n"}}
	if got, err := AxisOf(gated, cells, ""); err != nil || got.Name != "n" {
		t.Errorf("with a gate, got %v, %v", got, err)
	}
	for along, want := range map[string]string{"": "choose one of the axes size, n", "sise": `did you mean "size"`} {
		if _, err := AxisOf(spec.Experiment{}, cells, along); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("along %q: got %v, want %q", along, err, want)
		}
	}
}
