package runner

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/abbench/abbench/results"
)

func TestKnownAnswersOnARoughMachine(t *testing.T) {
	for name, c := range map[string]struct {
		cost
		want float64
	}{
		"small change": {perOp(5000, 5100), 1.02},
		"large change": {perOp(1e6, 1e3), 0.001},
		"nanoseconds":  {perOp(2, 1), 0.5},
		"rare cost": {func(w *fake, n int) (float64, error) {
			flushes := (w.done+n)/1000 - w.done/1000
			return 2000*float64(n) + 1e6*float64(flushes*(1-w.Variant)), nil
		}, 2.0 / 3},
		"very rare cost": {func(w *fake, n int) (float64, error) {
			flushes := (w.done+n)/10_000 - w.done/10_000
			return 2000*float64(n) + 1e7*float64(flushes*w.Variant), nil
		}, 1.5},
		"cost of a turn": {func(w *fake, n int) (float64, error) { return 40e3 + float64(n*(1000+2000*w.Variant)), nil }, 3},
		"slow first call": {func(w *fake, n int) (float64, error) {
			if w.done == 0 && w.Variant == 1 {
				return 2e7, nil
			}
			return 1000 * float64(n), nil
		}, 1},
	} {
		const runs = 30
		var sum float64
		for seed := range uint64(runs) {
			m := newMachine(seed)
			m.rough = true
			cell, _ := m.cell(c.cost)
			miss := m.measure(t, 10*time.Second, cell).Comparisons[0].Ratio/c.want - 1
			if sum += miss; math.Abs(miss) > 0.04 || cell.Procs != 1 {
				t.Errorf("%s, seed %d: off by %.1f%%, on %d CPUs", name, seed, 100*miss, cell.Procs)
			}
		}
		if math.Abs(sum/runs) > 0.004 {
			t.Errorf("%s: off by %.2f%% on average", name, 100*sum/runs)
		}
	}
}

func TestUnchangedTablesRarelyRaiseAnAlarm(t *testing.T) {
	const runs, cellsPerRun = 200, 5
	var alarms, misses int
	for seed := range uint64(runs) {
		m := newMachine(seed)
		m.rough = true
		cells := make([]*Cell, cellsPerRun)
		for i := range cells {
			cells[i], _ = m.cell(perOp(1000, 1000))
		}
		table := m.measure(t, 5*time.Second, cells...).Comparisons
		if slices.ContainsFunc(table, func(c results.Comparison) bool { return c.Verdict == results.Faster || c.Verdict == results.Slower }) {
			alarms++
		}
		for _, c := range table {
			if c.Low > 1 || c.High < 1 {
				misses++
			}
		}
	}
	if alarms > runs/20 || misses > runs*cellsPerRun/20 {
		t.Errorf("in %d runs, %d false alarms and %d intervals that miss", runs, alarms, misses)
	}
}

func TestAlignmentIsAveragedAndMarked(t *testing.T) {
	m := newMachine(1)
	cell, s := m.cell(func(w *fake, n int) (float64, error) {
		return float64(n * (1000 + 250*((w.Variant+w.Offset/32)%2))), nil
	})
	s.offsets = []int{0, 32}
	if got := m.measure(t, 10*time.Second, cell).Comparisons[0]; got.Verdict != results.Same || !got.AlignmentDependent {
		t.Errorf("got %+v", got)
	}
}

func TestCostThatGrowsWithTheCountGetsWholeRuns(t *testing.T) {
	m := newMachine(1)
	cell, _ := m.cell(func(w *fake, n int) (float64, error) {
		return float64(100+300*w.Variant) * math.Pow(float64(n), 1.3), nil
	})
	if got := m.measure(t, 20*time.Second, cell).Comparisons[0]; cell.TurnNS != 1e9 || math.Abs(got.Ratio-4) > 0.001 {
		t.Errorf("ratio %v in turns of %v ns", got.Ratio, cell.TurnNS)
	}
}

func TestSetUpOnTheClockIsSpreadAsInAWholeRun(t *testing.T) {
	for _, setUp := range []float64{1e6, 10e6, 50e6} {
		for budget, warned := range map[time.Duration]bool{20 * time.Second: false, 2 * time.Second: setUp > 30e6} {
			m := newMachine(1)
			cell, _ := m.cell(func(w *fake, n int) (float64, error) { return setUp + float64(n*(1000+1000*w.Variant)), nil })
			s := m.session()
			if err := s.Add(t.Context(), []*Cell{cell}, Budget{Total: budget, Firm: true, Spare: time.Hour}); err != nil {
				t.Fatal(err)
			}
			got := s.Record.Comparisons[0]
			if warned != (len(cell.Notes) > 0) || !warned && (got.BaselineNS > 1100 || math.Abs(got.Ratio/2-1) > 0.03) {
				t.Errorf("set-up of %v ns in %v: %v ns, ratio %v, notes %q", setUp, budget, got.BaselineNS, got.Ratio, cell.Notes)
			}
		}
	}
}

func TestALoopThatAdvancesInBatchesGetsMany(t *testing.T) {
	m := newMachine(1)
	cell, _ := m.cell(func(w *fake, n int) (float64, error) {
		return math.Ceil(float64(n)/1e5) * 7e6 * float64(1+w.Variant), nil
	})
	if got := m.measure(t, 10*time.Second, cell).Comparisons[0]; math.Abs(got.Ratio/2-1) > 0.03 || got.BaselineNS > 72 {
		t.Errorf("got %+v", got)
	}
}

func TestParallelCodeGetsAllCPUs(t *testing.T) {
	m := newMachine(1)
	cell, s := m.cell(perOp(1000, 1000))
	s.threads = 3
	if m.measure(t, time.Second, cell); cell.Procs != 4 {
		t.Errorf("it got %d", cell.Procs)
	}
}

func TestBudgetGoesToTheCellThatNeedsIt(t *testing.T) {
	m := newMachine(1)
	steady, _ := m.cell(perOp(1000, 2000))
	unsteady, _ := m.cell(func(w *fake, n int) (float64, error) {
		return float64(n) * (1000 + float64(w.Variant)*float64(w.Seed%200)), nil
	})
	r := m.measure(t, 10*time.Second, steady, unsteady)
	if len(steady.Replicates) > 10 || len(unsteady.Replicates) < 25 || r.Seconds > 10 || r.Seconds < 9 {
		t.Errorf("%d and %d replicates in %v s", len(steady.Replicates), len(unsteady.Replicates), r.Seconds)
	}
}

func TestAFailureIsItsCellsAlone(t *testing.T) {
	m := newMachine(1)
	hanging, _ := m.cell(func(w *fake, n int) (float64, error) {
		if w.Variant == 1 && w.Launch.Layout == 3 {
			return 60e9, errors.New("no answer")
		}
		return 1000 * float64(n), nil
	})
	loopless, _ := m.cell(func(*fake, int) (float64, error) { return 50, nil })
	sound, _ := m.cell(perOp(1000, 500))
	table := m.measure(t, 5*time.Second, hanging, loopless, sound).Comparisons
	if hanging.Failure != "b: no answer" || !strings.Contains(loopless.Failure, "does not grow") {
		t.Errorf("the failures are %q and %q", hanging.Failure, loopless.Failure)
	}
	if table[0].Verdict != results.Failed || table[2].Verdict != results.Faster || len(sound.Replicates) < 10 {
		t.Errorf("got %+v", table)
	}
}

func TestASuspensionCostsOneReplicate(t *testing.T) {
	m := newMachine(1)
	var suspended bool
	cell, _ := m.cell(func(w *fake, n int) (float64, error) {
		if w.Launch.Layout == 2 && w.done > 10*n && !suspended {
			m.pause, suspended = 60e9, true
		}
		return 1000 * float64(n), nil
	})
	r := m.measure(t, 2*time.Second, cell)
	if !suspended || r.Seconds > 2 || len(cell.Replicates) < 10 || cell.Replicates[1].NSPerOp(0) != cell.Replicates[1].NSPerOp(1) {
		t.Errorf("after %v s: %+v", r.Seconds, cell.Replicates)
	}
}

func TestSmallBudgetSaysWhatItNeeds(t *testing.T) {
	m := newMachine(1)
	cell, _ := m.cell(perOp(2e9, 1e9))
	var short *BudgetError
	if err := m.session().Add(t.Context(), []*Cell{cell}, Budget{Total: 5 * time.Second, Firm: true}); !errors.As(err, &short) {
		t.Fatalf("got %v", err)
	}
	cell, _ = m.cell(perOp(2e9, 1e9))
	if r := m.measure(t, short.Need, cell); r.Comparisons[0].Verdict != results.Faster || r.Seconds > 1.1*short.Need.Seconds() {
		t.Errorf("given the %v that it asked for, it took %v s to find %+v", short.Need, r.Seconds, r.Comparisons[0])
	}
}

func TestInterruptionKeepsWholeReplicates(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	m := newMachine(1)
	cell, _ := m.cell(func(w *fake, n int) (float64, error) {
		if w.Launch.Layout == 5 {
			interrupt()
		}
		return 1000 * float64(n), ctx.Err()
	})
	s := m.session()
	err := s.Add(ctx, []*Cell{cell}, Budget{Total: time.Minute})
	if !errors.Is(err, context.Canceled) || cell.Failure != "" || len(s.Record.Cells[0].Replicates) != 4 || m.running != 0 {
		t.Errorf("got %v, %+v", err, cell.Cell)
	}
}
