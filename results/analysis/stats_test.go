package analysis

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/abbench/abbench/results"
)

// A noise returns the errors of one cell's replicates, one after another.
type noise func(r *rand.Rand) func(n int) Observation

func independent(draw func(r *rand.Rand) float64) noise {
	return func(r *rand.Rand) func(int) Observation {
		return func(int) Observation { return Observation{Value: draw(r)} }
	}
}

var noises = map[string]noise{
	"normal": independent((*rand.Rand).NormFloat64),
	"heavy tails": independent(func(r *rand.Rand) float64 {
		return r.NormFloat64() / math.Sqrt(r.ExpFloat64()) // Student's t with two degrees of freedom
	}),
	"outliers": independent(func(r *rand.Rand) float64 {
		if r.IntN(10) == 0 {
			return 30 * r.NormFloat64()
		}
		return r.NormFloat64()
	}),
	// The machine goes through calm and rough spells.
	"drift": func(r *rand.Rand) func(int) Observation {
		var level float64
		return func(int) Observation {
			level = 0.9*level + 0.4*r.NormFloat64()
			return Observation{Value: math.Exp(level) * r.NormFloat64()}
		}
	},
	// The two offsets differ by far more than the noise, and the first run is a whole one.
	"offsets": func(r *rand.Rand) func(int) Observation {
		return func(n int) Observation {
			offset := n % 2
			return Observation{Value: float64(20*offset-10) + r.NormFloat64(), Cluster: 1 + n%24, Offset: 32 * offset, Whole: n == 0}
		}
	},
	// Most of the error belongs to twelve layouts that are used again and again.
	"layouts": func(r *rand.Rand) func(int) Observation {
		var luck [12]float64
		for i := range luck {
			luck[i] = r.NormFloat64()
		}
		return func(n int) Observation {
			return Observation{Value: luck[n%len(luck)] + 0.3*r.NormFloat64(), Cluster: 1 + n%len(luck)}
		}
	},
}

const precision = 0.01

// sample takes replicates as the runner does: up to most, and fewer if the cell settles.
func sample(r *rand.Rand, of noise, truth, scale float64, most int) Estimate {
	next := of(r)
	var seen []Observation
	for n := range most {
		o := next(n)
		o.Value = truth + scale*o.Value
		seen = append(seen, o)
		if len(seen) >= SettleAfter && Need(Summarize(seen), precision) <= 1 {
			break
		}
	}
	return Summarize(seen)
}

// slack is three standard errors of a simulated rate near 5%.
func slack(trials int) float64 { return 3 * math.Sqrt(0.05*0.95/float64(trials)) }

func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials, truth = 2000, 0.02
	plans := map[string]struct {
		scale float64
		most  int
	}{"six replicates": {0.01, 6}, "stops at once": {0.001, 40}, "stops midway": {0.003, 40}}
	for name, of := range noises {
		for planName, plan := range plans {
			r := rand.New(rand.NewPCG(1, 2))
			var covered float64
			for range trials {
				if e := sample(r, of, truth, plan.scale, plan.most); math.Abs(e.Mean-truth) <= e.HalfWidth() {
					covered += 1.0 / trials
				}
			}
			t.Logf("%s, %s: %.1f%%", name, planName, 100*covered)
			if covered < Confidence-slack(trials) || covered > 0.995 {
				t.Errorf("%s, %s: intervals cover the truth %.1f%% of the time", name, planName, 100*covered)
			}
		}
	}
}

func TestUnchangedTablesRarelyRaiseAnAlarm(t *testing.T) {
	const trials = 600
	for name, of := range noises {
		for _, cells := range []int{1, 20} {
			r := rand.New(rand.NewPCG(3, 4))
			var alarms float64
			for range trials {
				table := make([]Estimate, cells)
				for i := range table {
					table[i] = sample(r, of, 0, 0.05, 11)
				}
				// With no least change, nothing but the test itself holds alarms back.
				if v := Judge(table, 0); slices.Contains(v, results.Faster) || slices.Contains(v, results.Slower) {
					alarms += 1.0 / trials
				}
			}
			t.Logf("%s, %d cells: %.1f%%", name, cells, 100*alarms)
			if alarms > 1-Confidence {
				t.Errorf("%s, %d cells: %.1f%% of tables raise a false alarm", name, cells, 100*alarms)
			}
		}
	}
}

func TestJudge(t *testing.T) {
	cases := []struct {
		Estimate
		want results.Verdict
	}{
		{Estimate{Mean: 0.02, SE: 0.001, DF: 10}, results.Slower},
		{Estimate{Mean: -0.02, SE: 0.001, DF: 10}, results.Faster},
		{Estimate{Mean: 0.005, SE: 0.0001, DF: 10}, results.Same},  // certain, but too small to matter
		{Estimate{Mean: 0.009, SE: 0.001, DF: 10}, results.Unsure}, // its interval crosses the margin
		{Estimate{Mean: 0.05, SE: 0.021, DF: 10}, results.Unsure},  // would pass alone, but not in a table
		{Estimate{Mean: 0, SE: 0.02, DF: 10}, results.Unsure},
		{Estimate{Mean: 1}, results.Unsure},
	}
	var table []Estimate
	for _, c := range cases {
		table = append(table, c.Estimate)
	}
	for i, got := range Judge(table, precision) {
		if got != cases[i].want {
			t.Errorf("%+v: verdict %s, want %s", table[i], got, cases[i].want)
		}
	}
	if got := Judge(table[4:5], precision); got[0] != results.Slower {
		t.Errorf("alone, %+v has verdict %s", table[4], got[0])
	}
}

func TestOneWildReplicateDoesNotMoveTheEstimate(t *testing.T) {
	seen := []Observation{{Value: 0.1}, {Value: 0.1}, {Value: 0.1}, {Value: 0.1}, {Value: 0.1}, {Value: 9}}
	if e := Summarize(seen); math.Abs(e.Mean-0.1) > 1e-12 {
		t.Errorf("mean %v, want 0.1", e.Mean)
	}
}

func TestEachOffsetCountsAlike(t *testing.T) {
	var seen []Observation
	for i := range 9 {
		seen = append(seen, Observation{Value: 0.3, Offset: 32})
		if i < 3 {
			seen = append(seen, Observation{Value: -0.1})
		}
	}
	if e := Summarize(seen); math.Abs(e.Mean-0.1) > 1e-12 || e.HalfWidth() > 1e-12 {
		t.Errorf("got %v ± %v, want exactly 0.1", e.Mean, e.HalfWidth())
	}
}

func TestTheIntervalHoldsTheWholeRun(t *testing.T) {
	seen := append(slices.Repeat([]Observation{{Value: 0}}, 12), Observation{Value: 0.015, Whole: true})
	e := Summarize(seen)
	if e.Mean+e.HalfWidth() < 0.015 || e.Within(precision) {
		t.Errorf("%v ± %v leaves out the whole run's 0.015", e.Mean, e.HalfWidth())
	}
}

func TestOtherProgramsWidenTheInterval(t *testing.T) {
	disturbed := func(share float64) []results.Replicate {
		samples := []results.Sample{{Ops: 1, NS: 100}, {Variant: 1, Ops: 1, NS: 120, Disturbance: share}}
		return slices.Repeat([]results.Replicate{{Samples: samples}}, 6)
	}
	table := []Estimate{LogRatio(disturbed(0.05), 1), LogRatio(disturbed(0.2), 1)}
	if got := Judge(table, precision); got[0] != results.Slower || got[1] != results.Unsure {
		t.Errorf("+20%% with 5%% and 20%% of the time lost to others is %v", got)
	}
}
