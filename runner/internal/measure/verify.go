package measure

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

// A Tally is what an equality check covered in one experiment.
type Tally struct {
	*Experiment
	Cells  int
	Inputs int64
	// Items sums the experiment's own count of items, such as rows.
	Items int64
	// Varied is false if no cell's input depended on its seed.
	Varied bool
}

// Verify checks a part's edge cases, and each of its cells on the inputs of that
// many seeds, on all CPUs. It calls progress with each number of inputs done.
func Verify(ctx context.Context, s runner.Session, p Part, with Settings, inputs int64, progress func(done int)) (Tally, error) {
	v := verifier{Entry: p.Declare(s, with), cells: p.Cells, inputs: inputs, progress: progress}
	v.tally = Tally{Experiment: p.Experiment, Cells: len(p.Cells)}
	if _, err := v.describe(ctx, p.Cells, nil); err != nil {
		return v.tally, err
	}
	edges := checker{Entry: v.Entry}
	_, err := edges.check(ctx, nil, 0, 0)
	if edges.close(); isFinal(ctx, err) {
		return v.tally, err
	} else if err != nil {
		return v.tally, fmt.Errorf("%s, checking the edge cases: %w", v.Name, err)
	}
	workers, ctx := errgroup.WithContext(ctx)
	for range min(int64(s.CPUs), inputs*int64(len(p.Cells))) {
		workers.Go(func() error { return v.work(ctx) })
	}
	err = workers.Wait()
	return v.tally, err
}

type verifier struct {
	*Entry
	inputs   int64
	progress func(done int)

	mu    sync.Mutex
	cells []shapes.Cell // those with inputs left
	taken int64         // inputs of cells[0]
	tally Tally
}

// take hands out the next inputs: two at first, to see whether they differ, and
// then up to want.
func (v *verifier) take(want int) (cell shapes.Cell, seed uint64, count int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.cells) == 0 {
		return nil, 0, 0
	}
	// What was a good batch for the last cell may be far too much for this one.
	count = int(min(int64(want), v.taken/2+2, v.inputs-v.taken))
	cell, seed = v.cells[0], v.session.Seed+uint64(v.taken)
	if v.taken += int64(count); v.taken == v.inputs {
		v.cells, v.taken = v.cells[1:], 0
	}
	return cell, seed, count
}

func (v *verifier) work(ctx context.Context) error {
	const batchTime = 200 * time.Millisecond
	c := checker{Entry: v.Entry}
	defer c.close()
	for want := 2; ; {
		cell, seed, count := v.take(want)
		if count == 0 {
			return nil
		}
		start := time.Now()
		found, err := c.check(ctx, cell, seed, count)
		if isFinal(ctx, err) {
			return err
		} else if err != nil {
			return fmt.Errorf("%s, on one of the %d seeds from %d: %w", v.CellName(cell), count, seed, err)
		}
		want = max(2, int(float64(count)*float64(batchTime)/float64(time.Since(start)+1)))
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
