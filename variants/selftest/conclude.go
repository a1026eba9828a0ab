package selftest

import (
	"fmt"
	"math"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results/stats"
	"github.com/abbench/abbench/shapes"
)

// Conclude adds to a record of [Experiments] what size of change the machine can
// resolve, and each reading beside its true value.
func Conclude(r *results.Record) {
	if len(r.Cells) != len(questions) {
		return
	}
	var readings []string
	var resolution float64
	trusted := true
	for i, q := range questions {
		if !r.Comparisons[i].HasInterval() {
			return
		}
		e, truth, tolerable := r.Cells[i].LogRatio(1), q.ratio, r.Precision
		if truth == 0 {
			// These times do not alternate, and a neighbour moves the clock speed a little.
			// Paying for its garbage would show as tens of percent.
			e, truth, tolerable = besideAgainstAlone(r.Cells[i], r.Cells[0]), 1, 0.05
		}
		miss := math.Abs(e.Mean - math.Log(truth))
		// Twice the interval's reach leaves next to no chance of a false complaint.
		trusted = trusted && miss < max(2*e.HalfWidth(), tolerable)
		if q.ratio != 0 {
			resolution = max(resolution, miss+2*e.HalfWidth())
		}
		readings = append(readings, fmt.Sprintf("%s: truly %s, read %s ± %.1f.", q.words, human.Change(truth), human.Change(math.Exp(e.Mean)), 100*e.HalfWidth()))
	}
	conclusion := fmt.Sprintf("This machine can resolve a change of about %s%% in a few seconds. Code that waits on memory may need more.",
		shapes.FormatNumber(shapes.Round(100*max(resolution, 0.001), 2)))
	if !trusted {
		conclusion = "This machine misread a known answer, so do not rely on its figures. Close other programs, and try again."
	}
	r.Notes = append(append(r.Notes, conclusion), readings...)
}

// besideAgainstAlone compares the baseline's own time in two cells, round by round.
func besideAgainstAlone(beside, alone results.Cell) stats.Estimate {
	rounds := make([]stats.Observation, min(len(beside.Replicates), len(alone.Replicates)))
	for i := range rounds {
		rounds[i].Value = math.Log(beside.Replicates[i].NSPerOp(0) / alone.Replicates[i].NSPerOp(0))
	}
	return stats.Summarize(rounds)
}
