package selftest

import (
	"fmt"
	"math"
	"slices"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

// The codes of a self-test's warnings.
const (
	// KnownAnswer sets one reading beside its true value.
	KnownAnswer results.WarningCode = "known_answer"
	// Inconclusive says that too little was measured to judge the machine.
	Inconclusive results.WarningCode = "inconclusive"
)

const (
	// safeHalfWidths is how many half-widths of its interval a reading may miss by. It
	// leaves next to no chance of a false complaint.
	safeHalfWidths = 2
	// neighbourTolerance is how much the baseline's time may differ between two cells.
	// They are not timed together, and a busy neighbour moves the clock speed a little.
	// Paying for that neighbour's garbage would show as tens of percent.
	neighbourTolerance = 0.05
	// finestResolution is the least change that the conclusion claims to resolve.
	finestResolution = 0.001
)

// Conclude judges an analysed record of [Experiments]. It returns what size of change
// the machine can resolve, and each reading beside its true value. The conclusion is
// empty if too little was measured.
func Conclude(r results.Record) (conclusion string, warnings []results.Warning) {
	readings, ok := readAll(r)
	if !ok {
		return "", []results.Warning{{Code: Inconclusive, Text: "Too little was measured to judge this machine."}}
	}
	resolution := finestResolution
	for _, x := range readings {
		if x.paired {
			resolution = max(resolution, x.miss()+safeHalfWidths*x.HalfWidth())
		}
		warnings = append(warnings, results.Warning{Code: KnownAnswer, Text: x.String()})
	}
	if slices.ContainsFunc(readings, reading.wrong) {
		return "This machine misread a known answer, so do not rely on its figures. Close other programs, and try again.", warnings
	}
	return fmt.Sprintf("This machine can resolve a change of about %s%% in a few seconds. Code that waits on memory may need more.",
		shapes.FormatNumber(shapes.Round(100*resolution, 2))), warnings
}

// A reading is the measured log ratio for a question, and the true ratio.
type reading struct {
	analysis.Estimate
	words     string
	truth     float64
	tolerance float64
	// paired reports that both times come from one cell, as they do in a real comparison.
	paired bool
}

func (x reading) miss() float64 { return math.Abs(x.Mean - math.Log(x.truth)) }

func (x reading) wrong() bool { return x.miss() >= max(safeHalfWidths*x.HalfWidth(), x.tolerance) }

func (x reading) String() string {
	return fmt.Sprintf("%s: truly %s, read %s ± %.1f.", x.words, human.Change(x.truth), human.Change(math.Exp(x.Mean)), 100*x.HalfWidth())
}

// readAll returns a reading for each question, and false if any has no interval.
func readAll(r results.Record) ([]reading, bool) {
	var readings []reading
	for _, q := range questions {
		own, alone := replicatesOf(r, q), replicatesOf(r, questions[0])
		if len(own) == 0 {
			return nil, false
		}
		x := reading{Estimate: analysis.LogRatio(own, 1), words: q.words, truth: q.ratio, tolerance: r.Precision, paired: true}
		if q.ratio == 0 {
			x = reading{Estimate: baselineRatio(own, alone), words: q.words, truth: 1, tolerance: neighbourTolerance}
		}
		if !x.Known() {
			return nil, false
		}
		readings = append(readings, x)
	}
	return readings, true
}

// replicatesOf returns the replicates of a question's first cell, unless it failed.
func replicatesOf(r results.Record, q question) []results.Replicate {
	for _, c := range r.Cells {
		if slices.Contains(c.Params, shapes.P(caseAxis, q.name)) && c.Failure == "" {
			return c.Replicates
		}
	}
	return nil
}

// baselineRatio estimates the log of the baseline's time in one cell over its time in
// another, round by round.
func baselineRatio(cell, other []results.Replicate) analysis.Estimate {
	rounds := make([]results.Replicate, min(len(cell), len(other)))
	for i := range rounds {
		rounds[i].Samples = []results.Sample{
			{Variant: 0, Ops: 1, NS: other[i].NSPerOp(0)},
			{Variant: 1, Ops: 1, NS: cell[i].NSPerOp(0)},
		}
	}
	return analysis.LogRatio(rounds, 1)
}
