package measure

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/runner/internal/worker"
)

const precision = 0.01

func runOf(f fidelity, number int, ratio float64) run {
	place := number % 2
	samples := []results.Sample{{Ops: 1, NS: 100, Offset: 32 * place}, {Variant: 1, Ops: 1, NS: 100 * ratio, Offset: 32 * place}}
	return run{results.Replicate{Layout: 1 + number%24, Whole: f > short, Samples: samples}, f, place}
}

// runsOf alternates between the offsets.
func runsOf(f fidelity, ratios ...float64) []run {
	var runs []run
	for i, ratio := range ratios {
		runs = append(runs, runOf(f, i, ratio))
	}
	return runs
}

func TestShortRunsCountOnlyWhileTheyAgree(t *testing.T) {
	steady := runsOf(short, 1.001, 0.999, 1, 1.002, 0.998, 1.001, 1, 0.999)
	withMetric := func(runs []run, edit func(*results.Sample)) []run {
		edit(&runs[0].Samples[1])
		return runs
	}
	for name, c := range map[string]struct {
		runs    []run
		counted int
		next    fidelity
	}{
		"no whole run yet":        {steady, 8, short},
		"they agree":              {slices.Concat(steady, runsOf(ordinary, 1.003)), 9, short},
		"a rare cost":             {slices.Concat(steady, runsOf(ordinary, 1.26)), 1, whole},
		"a small late cost":       {slices.Concat(steady, runsOf(ordinary, 1.015)), 1, whole},
		"the offset alone":        {slices.Concat(runsOf(short, 0.92, 1.08, 0.921, 1.081, 0.919), runsOf(ordinary, 0.92)), 6, short},
		"a cost that some meet":   {slices.Concat(runsOf(short, 1.21, 1.14, 1.17, 1.25, 1.12), runsOf(ordinary, 1.25)), 1, whole},
		"noise":                   {slices.Concat(runsOf(short, 1.01, 0.98, 0.99, 1.02, 1), runsOf(ordinary, 1.02)), 6, short},
		"late allocations":        {slices.Concat(steady, withMetric(runsOf(ordinary, 1), func(s *results.Sample) { s.AllocBytes = 64 })), 1, whole},
		"a late peak":             {slices.Concat(steady, withMetric(runsOf(ordinary, 1), func(s *results.Sample) { s.PeakBytes = 1e9 })), 1, whole},
		"what came before":        {slices.Concat(runsOf(whole, 1, 1.1, 1.11), runsOf(ordinary, 1.5)), 1, ordinary},
		"an unlucky ordinary run": {slices.Concat(runsOf(whole, 1, 1.01, 0.99), runsOf(ordinary, 1.02)), 4, whole},
	} {
		if got := weigh(c.runs, precision); len(got.counted) != c.counted || got.next != c.next {
			t.Errorf("%s: %d runs count, and next is %v; want %d and %v", name, len(got.counted), got.next, c.counted, c.next)
		}
	}
}

func TestASecondRowNeedsADifference(t *testing.T) {
	oneCPU := runsOf(short, 1.40, 1.41, 1.39, 1.40, 1.40, 1.41)
	for name, c := range map[string]struct {
		allCPUs []run
		want    outcome
	}{
		"too early":    {runsOf(short, 0.8), onTrial},
		"the same":     {runsOf(short, 1.41, 1.38, 1.42), agrees},
		"another sign": {runsOf(short, 0.8, 0.81, 0.79), differs},
		"noisy":        {runsOf(short, 1.0, 1.3, 1.5), onTrial},
		"never clear":  {runsOf(whole, 1.0, 1.1, 1.5, 1.4), differs},
	} {
		if got := judgeTrial(c.allCPUs, oneCPU); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	unchanged := runsOf(short, 1, 1.01, 0.99, 1)
	if changesNothing(oneCPU) || !changesNothing(unchanged) {
		t.Error("a change of time is not told from none")
	}
	for _, r := range unchanged {
		r.Samples[1].AllocBytes = 512
	}
	if changesNothing(unchanged) {
		t.Error("new garbage at the same time passes for no change")
	}
}

// simulate gives a cell the runs that it is owed, and then some that it wants.
func simulate(random *rand.Rand, ratio func(fidelity) float64, noise float64, rows, spare int) standing {
	s := standing{anchor: whole, needsVerdict: true, spent: time.Second}
	var runs []run
	for {
		d := s.demand(precision, rows)
		if !d.owed() {
			spare--
		}
		if d.urgency == satisfied || spare < 0 {
			return s
		}
		runs = append(runs, runOf(d.fidelity, len(s.counted), ratio(d.fidelity)*math.Exp(noise*random.NormFloat64())))
		s.evidence = weigh(runs, precision)
		s.estimates = estimatesOf(s.counted)
	}
}

// Cells that seem changed get more runs, which must not turn chance into verdicts.
func TestUnchangedTablesRarelyRaiseAnAlarm(t *testing.T) {
	const tables, rows = 300, 8
	for _, noise := range []float64{0.01, 0.05} {
		random := rand.New(rand.NewPCG(1, 2))
		var alarms float64
		for range tables {
			var table []analysis.Estimate
			for range rows {
				table = append(table, simulate(random, func(fidelity) float64 { return 1 }, noise, rows, 4).estimates[0])
			}
			verdicts := analysis.Judge(table, precision)
			if slices.Contains(verdicts, results.Faster) || slices.Contains(verdicts, results.Slower) {
				alarms += 1.0 / tables
			}
		}
		t.Logf("noise %v: %.1f%%", noise, 100*alarms)
		if alarms > 1-analysis.Confidence {
			t.Errorf("with noise of %v, %.1f%% of unchanged tables raise an alarm", noise, 100*alarms)
		}
	}
}

func TestACostThatShortRunsMissIsFound(t *testing.T) {
	const cells = 200
	random := rand.New(rand.NewPCG(3, 4))
	for _, cost := range []float64{0.02, 0.05, 0.26} {
		late := func(f fidelity) float64 { return 1 + cost*float64(min(f, whole)) }
		var called, denied int
		for range cells {
			e := simulate(random, late, 0.003, 1, 4).estimates[0]
			switch analysis.Judge([]analysis.Estimate{e}, precision)[0] {
			case results.Slower:
				called++
			case results.Same, results.Faster:
				denied++
			}
		}
		if called < cells*9/10 || denied > 0 {
			t.Errorf("a cost of %v is called %d and denied %d times of %d", cost, called, denied, cells)
		}
	}
}

func TestDemand(t *testing.T) {
	settled := slices.Concat(runsOf(short, slices.Repeat([]float64{1.5}, 11)...), runsOf(ordinary, 1.5))
	for name, c := range map[string]struct {
		runs   []run
		begun  []fidelity
		anchor fidelity
		want   urgency
	}{
		"nothing yet":         {nil, nil, ordinary, starting},
		"no whole run":        {settled[:11], nil, ordinary, anchoring},
		"no ordinary run":     {runsOf(whole, 1.5, 1.5), nil, ordinary, anchoring},
		"one is under way":    {settled[:2], []fidelity{ordinary}, ordinary, completing},
		"even costs":          {settled[:11], nil, short, satisfied},
		"too few to stop":     {settled[5:], nil, ordinary, narrowing},
		"settled":             {settled, nil, ordinary, satisfied},
		"changed, but unsure": {runsOf(ordinary, 1.02, 1.12, 1.16, 1.04), nil, ordinary, completing},
	} {
		s := standing{evidence: weigh(c.runs, precision), begun: c.begun, anchor: c.anchor, needsVerdict: true, spent: time.Second}
		s.estimates = estimatesOf(s.counted)
		if got := s.demand(precision, 10).urgency; got != c.want {
			t.Errorf("%s: got urgency %v, want %v", name, got, c.want)
		}
	}
}

func TestThePoolGrowsUntilTheRatioStopsMoving(t *testing.T) {
	learnedUpTo := func(most int) func(int) float64 {
		return func(size int) float64 {
			if size <= most {
				return 2
			}
			return 0.3
		}
	}
	for name, c := range map[string]struct {
		op       time.Duration
		bytes    int64
		ratio    func(size int) float64
		constant bool
		want     int
		settled  bool
	}{
		"small pools are all learned": {200 * time.Nanosecond, 200, learnedUpTo(256), false, 16384, true},
		"learned beyond expectation":  {100 * time.Microsecond, 200, learnedUpTo(64), false, 256, true},
		"slow operations":             {10 * time.Millisecond, 200, learnedUpTo(0), false, 1, true},
		"the bound on memory":         {time.Microsecond, 500_000, learnedUpTo(64), false, 128, false},
		"bounded while learned":       {300 * time.Nanosecond, 2 << 20, learnedUpTo(256), false, 32, false},
		"inputs that never vary":      {time.Microsecond, 200, learnedUpTo(0), true, 1, true},
	} {
		got, settled, err := growPool(func(size int) (trial, error) {
			pass := c.op * time.Duration(size)
			return trial{
				size: size, logRatios: []float64{0, math.Log(c.ratio(size))}, errors: []float64{0, 0.005},
				quickest: pass, slowest: pass, varied: size > 1 && !c.constant, heldBytes: c.bytes * int64(size),
			}, nil
		})
		if err != nil || got.size != c.want || settled != c.settled {
			t.Errorf("%s: got %d inputs, settled %t, %v; want %d, %t", name, got.size, settled, err, c.want, c.settled)
		}
	}
}

func TestTotalKeepsARareCostsWeight(t *testing.T) {
	timings := slices.Repeat([]worker.Timing{{Ops: 10, NS: 1000, AllocBytes: 80}}, 10)
	timings[9].NS += 5000
	if got := total(timings, false); got.Ops != 100 || got.NS != 15000 || got.AllocBytes != 8 {
		t.Errorf("got %+v", got)
	}
}
