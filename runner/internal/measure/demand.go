package measure

import (
	"math"
	"slices"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

const (
	// owedShort is how many runs a cell gets whatever the budget, if short ones count.
	owedShort = 6
	// owedWhole is the same for a cell that needs whole runs.
	owedWhole = 4
	// owedToVerdict is how many it gets while it seems changed but has no verdict.
	owedToVerdict = 16
	// mostRuns keeps a record small when the budget is large.
	mostRuns = 400

	// hopelessNeed keeps a cell that cannot be settled from starving those that can.
	hopelessNeed = 15
	// undecidedFactor is how many times more of the budget a cell without a verdict may
	// take than the neediest of those that have one.
	undecidedFactor = 12
	// safelySame is the share of the precision that a cell must be within to count as
	// decided. Stopping at the first "same" would favour that verdict.
	safelySame = 0.9
)

// An urgency ranks what cells ask for. All but the first two are owed.
type urgency int

const (
	satisfied urgency = iota
	narrowing
	completing // it has too few runs for an interval or a verdict, or is on trial
	anchoring  // it lacks the run that the others are held against
	starting   // it has no run at all
)

// A demand is the run that a cell wants next.
type demand struct {
	urgency  urgency
	fidelity fidelity
	// gain ranks demands of the same urgency.
	gain float64
}

func (d demand) owed() bool { return d.urgency > narrowing }

// A standing is what a cell's demand depends on.
type standing struct {
	evidence
	estimates []analysis.Estimate // of the counted runs, for each variant after the first
	// begun is the fidelity of each run that is under way.
	begun []fidelity
	// anchor is the fidelity that at least one run must have.
	anchor fidelity
	// needsVerdict is false for a point of a curve.
	needsVerdict bool
	spent        time.Duration
}

// demand decides what a cell needs. rows is the size of the table that it is judged in.
func (s standing) demand(precision float64, rows int) demand {
	count := len(s.counted) + len(s.begun)
	anchored := slices.ContainsFunc(s.counted, func(r run) bool { return r.fidelity >= s.anchor }) ||
		slices.ContainsFunc(s.begun, func(f fidelity) bool { return f >= s.anchor })
	owed := owedShort
	if len(having(s.counted, short)) == 0 && s.next > short {
		owed = owedWhole
	}
	need, undecided, suspect := s.assess(precision, rows)
	inRounds := -float64(count)
	switch {
	case count == 0 && s.next == short:
		return demand{starting, short, 0}
	case !anchored:
		return demand{anchoring, s.anchor, 0}
	case count < owed, suspect && count < owedToVerdict:
		return demand{completing, s.next, inRounds}
	case count >= mostRuns, need <= 1 && count >= analysis.SettleAfter:
		return demand{}
	}
	worth := math.Pow(min(max(need, 1), hopelessNeed), 2)
	if undecided {
		worth = undecidedFactor * hopelessNeed * hopelessNeed
	}
	return demand{narrowing, s.next, worth / s.spent.Seconds()}
}

// assess returns how many times too wide the intervals are, whether some variant lacks a
// verdict, and whether such a variant seems to have changed.
func (s standing) assess(precision float64, rows int) (need float64, undecided, suspect bool) {
	// suspectErrors is the distance from zero, in standard errors, that chance seldom gives.
	const suspectErrors = 2
	const farFromCrossing = 0.1
	const plainSide = 1.5 // half-widths
	for _, e := range s.estimates {
		need = max(need, analysis.Need(e, precision))
		if !s.needsVerdict {
			// A point far from a crossing must still show on which side it lies.
			suspect = suspect || math.Abs(e.Mean) > farFromCrossing && math.Abs(e.Mean) < plainSide*e.HalfWidth()
			continue
		}
		changed := math.Abs(math.Expm1(e.Mean)) >= precision
		called := changed && e.P() <= (1-analysis.Confidence)/float64(rows)
		if !called && !e.Within(safelySame*precision) {
			undecided = true
			suspect = suspect || changed && math.Abs(e.Mean) > e.Doubt+suspectErrors*e.SE
		}
	}
	return need, undecided, suspect
}

// estimatesOf returns what a cell's row is going to say. With one variant that is its
// time, of which only the width matters here.
func estimatesOf(runs []run) []analysis.Estimate {
	if len(runs) == 0 {
		return nil
	}
	replicates := replicatesOf(runs)
	if len(runs[0].Samples) == 1 {
		e := analysis.Estimated(replicates, logTime(0))
		e.Mean = 0
		return []analysis.Estimate{e}
	}
	var estimates []analysis.Estimate
	for v := 1; v < len(runs[0].Samples); v++ {
		estimates = append(estimates, analysis.LogRatio(replicates, v))
	}
	return estimates
}

func replicatesOf(runs []run) []results.Replicate {
	replicates := make([]results.Replicate, len(runs))
	for i, r := range runs {
		replicates[i] = r.Replicate
	}
	return replicates
}
