package measure

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/process"
)

// wholeRun is the length that the benchmarks in testdata tell from a short run's.
const wholeRun = 300 * time.Millisecond

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// planHabits builds and surveys the benchmarks in testdata that match.
func planHabits(t *testing.T, bench string) (Config, []discover.Cell) {
	archive, err := txtar.ParseFile("testdata/habits.txtar")
	noError(t, err)
	dir := t.TempDir()
	noError(t, txtar.Write(archive, dir))
	sides := []compile.Side{{Name: "base"}, {Name: "head", Env: []string{"SIDE=head"}}}
	builder, err := compile.Open(t.Context(), compile.Config{Dir: dir, Sides: sides, Patterns: []string{"."}})
	noError(t, err)
	t.Cleanup(builder.Close)
	cfg := Config{Supervisor: process.NewSupervisor(time.Minute, 0), Precision: 0.5, WholeRun: wholeRun}
	plan, err := discover.Benchmarks(t.Context(), cfg.Supervisor, builder, discover.BenchmarkQuery{Bench: bench})
	noError(t, err)
	return cfg, plan.Cells
}

func hasWarning(r Row, code results.WarningCode) bool {
	return slices.ContainsFunc(r.Warnings, func(w results.Warning) bool { return w.Code == code })
}

func TestARowMeansWhatGoTestPrints(t *testing.T) {
	cfg, cells := planHabits(t, ".")
	if !cfg.Supervisor.CanSlice() {
		t.Skip("this kernel cannot slice a CPU")
	}
	result, err := Cells(t.Context(), cfg, cells, Budget{Limit: NoLimit})
	noError(t, err)
	rows := map[string]Row{}
	for _, r := range slices.Backward(result.Rows) {
		rows[r.Name] = r
		if r.Name != "FailsLate" && (r.Failure != "" || len(r.Replicates) < owedWhole || hasWarning(r, WarnNoWholeRun)) {
			t.Fatalf("%s has %d replicates and the warnings %v: %s", r.Name, len(r.Replicates), r.Warnings, r.Failure)
		}
	}
	onHead := func(name string) results.Sample { return rows[name].Replicates[0].Samples[1] }

	for name, want := range map[string]mode{
		"Once": {results.Sliced, 1}, "Seeded": {results.Sliced, 1}, "Clock": {results.InTurn, 1}, "Sleeps": {results.InTurn, 1},
		"Feeds": {results.InTurn, runtime.GOMAXPROCS(0)}, "MayFanOut": {results.InTurn, runtime.GOMAXPROCS(0)},
		"Timer": {results.InTurn, 1}, "Hoards": {results.InTurn, 1}, "Locks/held": {results.Alone, 1},
	} {
		if got := (mode{rows[name].Method, rows[name].Procs}); got != want {
			t.Errorf("%s ran as %v, want %v", name, got, want)
		}
	}
	for name, want := range map[string]float64{"Once": 200, "Late": 150, "Locks/held": 300} {
		for _, r := range rows[name].Replicates {
			if r.NSPerOp(1) != want {
				t.Errorf("%s counts a run of %v ns/op, want %v", name, r.NSPerOp(1), want)
			}
		}
	}
	if len(rows["Late"].SetAside) == 0 {
		t.Error("the short runs of Late were thrown away")
	}
	if got := onHead("Once").Metrics["cpus"]; got != float64(runtime.NumCPU()) {
		t.Errorf("a benchmark sees %v CPUs", got)
	}
	if slices.ContainsFunc(rows["Needs"].Replicates, func(r results.Replicate) bool { return r.Samples[1].Metrics["left"] != 7 }) {
		t.Error("Needs does not see what Leaves left")
	}
	if s := onHead("Metrics"); !rows["Metrics"].NoTime || s.Metrics["MB/s"] != 5 || s.AllocBytes != 12 || s.Allocs != 0 || s.Bytes != 64 {
		t.Errorf("Metrics has %+v", s)
	}
	if !hasWarning(rows["Empty"], WarnOptimisedAway) || hasWarning(rows["Seeded"], WarnOptimisedAway) {
		t.Errorf("Empty has the warnings %v, and Seeded %v", rows["Empty"].Warnings, rows["Seeded"].Warnings)
	}
	if own, next := onHead("Hoards").PeakBytes, onHead("Locks/held").PeakBytes; own < 64<<20 || next > 32<<20 {
		t.Errorf("a hoard of 64 MiB peaks at %v bytes, and the benchmark after it at %v", own, next)
	}
	if failure := rows["FailsLate"].Failure; !strings.HasPrefix(failure, "head: ") || !strings.Contains(failure, "panic: out of luck") {
		t.Errorf("FailsLate failed with %q", failure)
	}
}

func TestWhatWasMeasuredOutlivesAnInterruption(t *testing.T) {
	cfg, cells := planHabits(t, "Once|Leaves")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	cfg.Progress = func(activity string, _ time.Duration) {
		if activity == "timing Leaves" {
			interrupt()
		}
	}
	result, err := Cells(ctx, cfg, cells, Budget{Target: time.Hour, Limit: NoLimit})
	if !errors.Is(err, context.Canceled) || len(result.Rows[0].Replicates) == 0 || result.Rows[1].Failure != "" {
		t.Errorf("got %+v, %v", result.Rows, err)
	}

	cfg.Progress = nil
	var tooSmall *BudgetError
	result, err = Cells(t.Context(), cfg, cells, Budget{Target: wholeRun, Limit: wholeRun})
	if !errors.As(err, &tooSmall) || tooSmall.Need < 4*wholeRun || len(result.Rows[0].Replicates) > 0 {
		t.Errorf("a budget that cannot hold the whole runs gave %v", err)
	}
}
