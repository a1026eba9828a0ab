package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/abbench/abbench/results/stats"
)

const (
	// fewestReplicates is what every cell is planned for, and owedReplicates what
	// it gets even if the budget runs out first.
	fewestReplicates, owedReplicates = 6, 4
	// judgedAfter is enough for a plain change to get its verdict in a large table.
	judgedAfter = 8
	// mostReplicates keeps a record small when the budget is large.
	mostReplicates = 200
	// leastCellTime is less than the quickest cell can be measured in.
	leastCellTime = 50 * time.Millisecond
	// usualCellTime is what a budget that may stretch allows each cell.
	usualCellTime = 600 * time.Millisecond
)

// Fit returns the budget for that many cells: stretched if it may be, and an
// error if it is firm and plainly too small.
func (b Budget) Fit(cells int) (Budget, error) {
	usual := time.Duration(cells) * usualCellTime
	switch {
	case !b.Firm:
		b.Total = max(b.Total, usual)
	case b.Total < time.Duration(cells)*leastCellTime:
		return b, &BudgetError{cells, b.Total, usual}
	}
	return b, nil
}

// Measure fills in the cells. A worker's failure is its cell's alone; the error
// is for a budget that is too small, or for ctx ending, which leaves the cells
// with the replicates that were complete.
func (r *Runner) Measure(ctx context.Context, cells []*Cell, budget Budget) error {
	return r.Charged(func() error {
		visitors, err := r.planAll(ctx, cells, budget)
		if err != nil {
			return err
		}
		for round := 1; ; round++ {
			due := r.due(visitors, budget)
			if len(due) == 0 {
				return nil
			}
			r.random().Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
			for _, v := range due {
				if !r.affords(v, budget) {
					continue
				}
				r.Report("round %d, %d of %d cells", round, len(due), len(cells))
				before := r.Spent()
				err := r.visit(ctx, v)
				if err != nil {
					r.Refund(before)
				}
				if !errors.Is(err, errStalled) && v.blame(ctx, err) != nil {
					return ctx.Err()
				}
			}
		}
	})
}

func (r *Runner) affords(v *visitor, budget Budget) bool {
	return len(v.Replicates) < owedReplicates || r.Spent()+v.cost <= budget.Total
}

// blame records err as the cell's failure, unless the whole run is ending.
func (c *Cell) blame(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		c.Failure = err.Error()
	}
	return nil
}

func (r *Runner) planAll(ctx context.Context, cells []*Cell, budget Budget) ([]*visitor, error) {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c *Cell) bool { return c.Failure != "" })
	if len(cells) == 0 {
		return nil, nil
	}
	share := (budget.Total - r.Spent()) / time.Duration(len(cells))
	most := share
	if !budget.Firm {
		most *= 4
	}
	var visitors []*visitor
	for i, c := range cells {
		r.Report("probing cell %d of %d", i+1, len(cells))
		before := r.Spent()
		p, err := r.probe(ctx, c, share, most)
		if err := c.blame(ctx, err); err != nil {
			return nil, err
		}
		if c.Failure == "" {
			visitors = append(visitors, &visitor{Cell: c, plan: p})
		} else {
			r.Refund(before)
		}
	}

	need := r.Spent()
	for _, v := range visitors {
		v.size((budget.Total - r.Spent()) / time.Duration(len(visitors)))
		need += fewestReplicates * v.cost
	}
	// Only a budget that even the owed replicates would overrun is refused.
	if all := budget.Total + budget.Spare; budget.Firm && need > all*fewestReplicates/owedReplicates {
		return nil, &BudgetError{len(cells), all, need}
	}
	return visitors, nil
}

// due returns the cells for the next round: all of them until each can be
// judged, and then those in which a replicate narrows the table most.
func (r *Runner) due(visitors []*visitor, budget Budget) []*visitor {
	// hopeless keeps a cell that cannot be settled from starving those that can.
	const hopeless = 30
	var young, open []*visitor
	var best float64
	gain := map[*visitor]float64{}
	for _, v := range visitors {
		n := len(v.Replicates)
		switch {
		case v.Failure != "" || n >= mostReplicates || !r.affords(v, budget):
		case n < judgedAfter:
			young = append(young, v)
		default:
			if need := min(v.need(r.Precision), hopeless); need > 1 || n < stats.SettleAfter {
				gain[v] = need * need / float64(n) / v.cost.Seconds()
				open, best = append(open, v), max(best, gain[v])
			}
		}
	}
	if len(young) > 0 {
		return young
	}
	return slices.DeleteFunc(open, func(v *visitor) bool { return gain[v] < best/2 })
}

func (v *visitor) need(precision float64) (most float64) {
	for variant := 1; variant < len(v.Variants); variant++ {
		most = max(most, stats.Need(v.LogRatio(variant), precision))
	}
	return most
}
