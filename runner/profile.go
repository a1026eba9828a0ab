package runner

import (
	"context"
	"slices"
	"time"

	"github.com/abbench/abbench/runner/worker"
)

// Profile writes a CPU profile of each variant of a measured cell to its path,
// in processes of their own. All run as many operations as the slowest does in
// length, so that the difference between two profiles is that between the variants.
func (r *Runner) Profile(ctx context.Context, c *Cell, paths []string, length time.Duration) error {
	perOp := make([]float64, len(c.Variants))
	for v := range perOp {
		perOp[v] = c.Replicates[0].NSPerOp(v)
	}
	n := int(min(max(1, float64(length)/slices.Max(perOp)), mostOps))
	t, err := r.assemble(ctx, c, Layout{Offsets: []int{0}}, r.Seed, c.Procs)
	if err != nil {
		return err
	}
	defer t.close()
	for _, m := range t {
		if _, err := m.take(worker.Turn{N: 1}); err != nil {
			return err
		}
		if _, err := m.take(worker.Turn{N: n, Profile: paths[m.Variant]}); err != nil {
			return err
		}
	}
	return nil
}
