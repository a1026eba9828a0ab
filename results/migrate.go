package results

import "math"

// Older records have no verdicts on metrics. Their reports showed smaller changes than
// these as none.
const (
	oldLeastShare      = 0.01 // of the baseline's value
	oldLeastAllocBytes = 1    // in B/op
	oldLeastAllocs     = 0.1  // in allocs/op
)

// migrate fills in the fields that an older record lacks, from those that it has.
// It changes no figure and no verdict. The record must be valid.
func (r *Record) migrate() {
	if len(r.Sides) == 0 && r.Revisions != nil {
		r.Sides = []Side{
			{Name: "base", Revision: new(r.Revisions.Base)},
			{Name: "head", Revision: new(r.Revisions.Head)},
		}
	}
	for i := range r.Cells {
		r.Cells[i].Package = r.Experiments[r.Cells[i].Experiment].Package
	}
	for i := range r.Comparisons {
		c := &r.Comparisons[i]
		c.Procs = r.Cells[c.Cell].Procs
		if !c.Measured() {
			continue
		}
		c.AllocBytes = withVerdict(c.AllocBytes, oldLeastAllocBytes)
		c.Allocs = withVerdict(c.Allocs, oldLeastAllocs)
		for unit, m := range c.Metrics {
			c.Metrics[unit] = withVerdict(m, 0)
		}
	}
}

// withVerdict spells out the verdict that an older record implies.
func withVerdict(m Metric, least float64) Metric {
	difference := m.Variant - m.Baseline
	switch {
	case m.Verdict != "":
	case math.Abs(difference) < least || math.Abs(difference) <= oldLeastShare*math.Abs(m.Baseline):
		m.Verdict = Same
	case m.Unsure:
		m.Verdict = Unsure
	case difference > 0:
		m.Verdict = Higher
	default:
		m.Verdict = Lower
	}
	return m
}
