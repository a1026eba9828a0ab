package results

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
		c.AllocBytes = withVerdict(c.AllocBytes)
		c.Allocs = withVerdict(c.Allocs)
		for unit, m := range c.Metrics {
			c.Metrics[unit] = withVerdict(m)
		}
	}
}

// withVerdict spells out the verdict that an older record implies.
func withVerdict(m Metric) Metric {
	switch {
	case m.Verdict != "":
	case m.Unsure:
		m.Verdict = Unsure
	case m.Variant > m.Baseline:
		m.Verdict = Higher
	case m.Variant < m.Baseline:
		m.Verdict = Lower
	default:
		m.Verdict = Same
	}
	return m
}
