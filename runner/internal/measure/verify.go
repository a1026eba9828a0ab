package measure

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/spec"
)

const (
	// batchTime is about how long a worker checks before it reports.
	batchTime = 200 * time.Millisecond
	// firstBatch is enough seeds to see whether their inputs differ.
	firstBatch = 2
)

// A Tally is what an equality check covered in one experiment.
type Tally struct {
	Cells  int
	Inputs int64
	// Items sums the experiment's own count of items, such as rows.
	Items int64
	// Varied is false if no cell's input depended on its seed.
	Varied bool
}

// Verify checks an experiment's edge cases, and each of its cells on the inputs of that
// many seeds, on all CPUs. It calls progress with each number of inputs done.
func Verify(ctx context.Context, cfg Config, cells []discover.Cell, inputs int64, progress func(done int)) (Tally, error) {
	v := verifier{Config: cfg, experiment: cells[0].Runs[0].Experiment, cells: cells, inputs: inputs, progress: progress}
	v.tally.Cells = len(cells)
	edges := checker{Config: cfg, experiment: v.experiment}
	err := edges.checkEdgeCases(ctx)
	edges.close()
	if endsRun(ctx, err) {
		return v.tally, err
	}
	if err != nil {
		return v.tally, fmt.Errorf("%s, %w", v.experiment.Name, err)
	}
	workers, ctx := errgroup.WithContext(ctx)
	for range min(int64(cfg.Supervisor.CPUs()), inputs*int64(len(cells))) {
		workers.Go(func() error { return v.work(ctx) })
	}
	err = workers.Wait()
	return v.tally, err
}

type verifier struct {
	Config
	experiment *discover.Experiment
	inputs     int64
	progress   func(done int)

	mu    sync.Mutex
	cells []discover.Cell // those with inputs left
	taken int64           // inputs of cells[0]
	tally Tally
}

// take hands out up to want of the next inputs.
func (v *verifier) take(want int) (cell discover.Cell, seed uint64, count int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.cells) == 0 {
		return cell, 0, 0
	}
	// What was a good batch for the last cell may be far too much for this one.
	count = int(min(int64(want), v.taken/2+firstBatch, v.inputs-v.taken))
	cell = v.cells[0]
	seed = v.Seed + uint64(v.taken)
	v.taken += int64(count)
	if v.taken == v.inputs {
		v.cells = v.cells[1:]
		v.taken = 0
	}
	return cell, seed, count
}

func (v *verifier) work(ctx context.Context) error {
	c := checker{Config: v.Config, experiment: v.experiment}
	defer c.close()
	for want := firstBatch; ; {
		cell, seed, count := v.take(want)
		if count == 0 {
			return nil
		}
		began := time.Now()
		found, err := c.check(ctx, cell, seed, count)
		if endsRun(ctx, err) {
			return err
		}
		if err != nil {
			return fmt.Errorf("%s, on one of the %d seeds from %d: %w", cell.Name, count, seed, err)
		}
		want = max(firstBatch, int(float64(count)*float64(batchTime)/float64(time.Since(began)+1)))
		v.count(found, count)
	}
}

func (v *verifier) count(found spec.Checked, inputs int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.tally.Inputs += int64(inputs)
	v.tally.Items += found.Items
	v.tally.Varied = v.tally.Varied || found.Varied
	v.progress(inputs)
}
