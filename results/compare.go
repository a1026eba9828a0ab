package results

import (
	"maps"
	"math"
	"slices"

	"github.com/abbench/abbench/results/stats"
	"github.com/abbench/abbench/shapes"
)

// Analyze works out the comparisons, crossovers and so on from the cells.
func (r *Record) Analyze() {
	r.compare()
	r.findCrossovers()
}

// SlowerBeyond returns the comparisons that are slower, with the whole interval
// beyond a limit such as 0.05.
func (r Record) SlowerBeyond(limit float64) []Comparison {
	if limit < r.Precision {
		r.Precision = limit
		r.compare()
	}
	return slices.DeleteFunc(slices.Clone(r.Comparisons), func(c Comparison) bool { return c.Verdict != Slower || c.Low <= 1+limit })
}

// LogRatio estimates the log of a variant's time over the baseline's. The cell
// must have a replicate.
func (c *Cell) LogRatio(variant int) stats.Estimate {
	return c.estimate(func(r Replicate) float64 { return math.Log(r.NSPerOp(variant) / r.NSPerOp(0)) })
}

func (c *Cell) estimate(figure func(Replicate) float64) stats.Estimate {
	observations := make([]stats.Observation, len(c.Replicates))
	for i, r := range c.Replicates {
		observations[i] = stats.Observation{Value: figure(r), Cluster: r.Layout}
	}
	return stats.Summarize(observations)
}

var verdicts = map[stats.Verdict]Verdict{stats.Unsure: Unsure, stats.Same: Same, stats.Faster: Faster, stats.Slower: Slower}

func (r *Record) compare() {
	r.Comparisons = []Comparison{}
	var judged []int
	var table []stats.Estimate
	for i := range r.Cells {
		cell := &r.Cells[i]
		for v := 1; v < len(cell.Variants); v++ {
			c := Comparison{
				Name: cell.Name, Package: r.Experiments[cell.Experiment].Package, Cell: i,
				Baseline: cell.Variants[0], Variant: cell.Variants[v], Control: cell.Control, Verdict: Unsure,
			}
			switch {
			case cell.Failure != "":
				c.Verdict = Failed
			case len(cell.Replicates) > 0:
				e := cell.LogRatio(v)
				cell.fill(&c, v, e, r.Precision)
				judged, table = append(judged, len(r.Comparisons)), append(table, e)
			}
			r.Comparisons = append(r.Comparisons, c)
		}
	}
	for i, verdict := range stats.Judge(table, r.Precision) {
		r.Comparisons[judged[i]].Verdict = verdicts[verdict]
	}
}

func (c *Cell) fill(out *Comparison, variant int, e stats.Estimate, precision float64) {
	out.Ratio = math.Exp(e.Mean)
	if e.Known() {
		// A wild interval must still be a finite number.
		reach := min(e.HalfWidth(), 50)
		out.Low, out.High = math.Exp(e.Mean-reach), math.Exp(e.Mean+reach)
	}
	// The variant's time follows from the ratio, so that the three figures agree
	// although the machine's speed drifts.
	out.BaselineNS = math.Exp(c.estimate(func(r Replicate) float64 { return math.Log(r.NSPerOp(0)) }).Mean)
	out.VariantNS = out.BaselineNS * out.Ratio
	out.AlignmentDependent = c.dependsOnAlignment(variant, precision)

	pair := func(figure func(Sample) float64) (p Pair) {
		for _, r := range c.Replicates {
			p.Baseline += r.Mean(0, figure) / float64(len(c.Replicates))
			p.Variant += r.Mean(variant, figure) / float64(len(c.Replicates))
		}
		// An exact count should not come out a hair off.
		p.Baseline, p.Variant = shapes.Round(p.Baseline, 12), shapes.Round(p.Variant, 12)
		const reaches = 1.5 // allows for there being several figures in a row
		difference := c.estimate(func(r Replicate) float64 { return r.Mean(variant, figure) - r.Mean(0, figure) })
		p.Unsure = p.Baseline != p.Variant && math.Abs(difference.Mean) <= reaches*difference.HalfWidth()
		return p
	}
	out.AllocBytes = pair(func(s Sample) float64 { return s.AllocBytes })
	out.Allocs = pair(func(s Sample) float64 { return s.Allocs })
	for _, s := range c.Replicates[0].Samples {
		for unit := range s.Metrics {
			if out.Metrics == nil {
				out.Metrics = map[string]Pair{}
			}
			out.Metrics[unit] = pair(func(s Sample) float64 { return s.Metrics[unit] })
		}
	}
}

// dependsOnAlignment reports a variant that is clearly faster at one offset and
// clearly slower at another.
func (c *Cell) dependsOnAlignment(variant int, precision float64) bool {
	offsets := map[int]bool{}
	for _, s := range c.Replicates[0].Samples {
		offsets[s.Offset] = true
	}
	var table []stats.Estimate
	for _, offset := range slices.Sorted(maps.Keys(offsets)) {
		table = append(table, c.estimate(func(r Replicate) float64 {
			r.Samples = slices.DeleteFunc(slices.Clone(r.Samples), func(s Sample) bool { return s.Offset != offset })
			return math.Log(r.NSPerOp(variant) / r.NSPerOp(0))
		}))
	}
	found := stats.Judge(table, precision)
	return slices.Contains(found, stats.Faster) && slices.Contains(found, stats.Slower)
}
