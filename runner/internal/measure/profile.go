package measure

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/worker"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// mostOps is the largest count that `go test` gives a benchmark.
const mostOps = 1e9

// Profile writes a CPU profile of each variant of a measured row to its path, in processes
// of their own. All run as many operations as the slowest does in length, so that the
// difference between two profiles is that between the variants.
func Profile(ctx context.Context, cfg Config, row Row, paths []string, length time.Duration) error {
	var slowest float64
	for v := range row.Variants {
		slowest = max(slowest, row.Replicates[0].NSPerOp(v))
	}
	ops := int(min(max(1, float64(length)/slowest), mostOps))
	if len(row.Planned.Benchmarks) == 0 {
		return profileExperiment(ctx, cfg, row, paths, ops)
	}
	for v, b := range row.Planned.Benchmarks {
		order := probe.Order{Ops: ops, Procs: row.Procs, Profile: paths[v]}
		if err := profileBenchmark(ctx, cfg, b, order); err != nil {
			return fmt.Errorf("%s: %w", row.Variants[v], err)
		}
	}
	return nil
}

func profileExperiment(ctx context.Context, cfg Config, row Row, paths []string, ops int) error {
	var layouts []compile.Layout
	for _, r := range row.Planned.Runs {
		layouts = append(layouts, compile.Layout{Path: r.Experiment.Binary.Plain()})
	}
	t, err := startTeam(ctx, cfg.Supervisor, row.Planned, layouts, row.Procs, rand.New(rand.NewPCG(cfg.Seed, 0)))
	if err != nil {
		return err
	}
	defer t.close()
	if err := t.load(cfg.Seed, row.Pool); err != nil {
		return err
	}
	for v, m := range t.members {
		if _, err := m.turn(t.warmUp(shortTurn)); err != nil {
			return err
		}
		if _, err := m.turn(worker.Turn{Profile: paths[v], Ops: ops}); err != nil {
			return err
		}
	}
	return nil
}

func profileBenchmark(ctx context.Context, cfg Config, b discover.Benchmark, order probe.Order) error {
	process, err := cfg.Supervisor.StartBenchmarks(ctx, b.Program.Command(b.Program.Binary.Plain()))
	if err != nil {
		return err
	}
	defer process.Close()
	w := &walker{Process: process, passed: map[string]bool{}}
	wanted := func(name string) bool { return name == b.Name }
	onTheWay := func(name string) (probe.Order, bool) { return probe.Order{Skip: b.Program.IsDeadEnd(name)}, false }
	if fault := w.advance(wanted, onTheWay); fault != nil {
		return fault.err
	}
	w.enter(order)
	if _, fault := w.await(); fault != nil {
		return fault.err
	}
	return nil
}
