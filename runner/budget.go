package runner

import (
	"time"

	"github.com/abbench/abbench/runner/internal/measure"
)

const (
	// usualCellTime is what each cell adds to a default budget.
	usualCellTime = 3 * time.Second
	// shortestBudget is the least default budget, however few the cells.
	shortestBudget = 10 * time.Second
	// longestBudget is the greatest, until the cells would be cramped.
	longestBudget = time.Minute
	// crampedCellTime is the least that a default budget leaves each cell.
	crampedCellTime = 600 * time.Millisecond
	// hopelessCellTime is less than the quickest cell can be measured in.
	hopelessCellTime = 50 * time.Millisecond
	// longestOverrun is how far past the user's budget the work that every row is
	// owed may go. A right answer comes before a quick one.
	longestOverrun = time.Minute
	// calibrationTime is the default for each experiment. A calibration measures
	// more points than its matrix lists.
	calibrationTime = time.Minute
	// selftestTime keeps a self-test, with its start-up, within 15 seconds.
	selftestTime = 14 * time.Second
)

// budgetFor returns the budget for some cells: the user's, or else the preferred one,
// or else one that suits their number. A time of 0 is not set.
func budgetFor(cells int, users, preferred time.Duration) (measure.Budget, error) {
	n := time.Duration(cells)
	if users > 0 {
		if users < n*hopelessCellTime {
			return measure.Budget{}, &BudgetError{Cells: cells, Budget: users, Need: n * crampedCellTime}
		}
		return measure.Budget{Target: users, Limit: users + min(longestOverrun, measure.NoLimit-users)}, nil
	}
	if preferred == 0 {
		preferred = min(max(n*usualCellTime, shortestBudget), longestBudget)
	}
	return measure.Budget{Target: max(preferred, n*crampedCellTime), Limit: measure.NoLimit}, nil
}
