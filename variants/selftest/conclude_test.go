package selftest

import (
	"strings"
	"testing"

	"github.com/abbench/abbench/results"
)

// reading returns a record in which every cell reads as given, give or take 0.1%.
func reading(baselines, ratios [4]float64) *results.Record {
	r := &results.Record{Precision: 0.01, Experiments: make([]results.Experiment, 1)}
	for i, ratio := range ratios {
		c := results.Cell{Variants: []string{"plain", "changed"}}
		for n := range 10 {
			noise := 1 + 0.001*float64(n%3-1)
			c.Replicates = append(c.Replicates, results.Replicate{Samples: []results.Sample{
				{Ops: 1, NS: baselines[i]}, {Variant: 1, Ops: 1, NS: baselines[i] * ratio * noise},
			}})
		}
		r.Cells = append(r.Cells, c)
	}
	r.Analyze()
	return r
}

func TestConclude(t *testing.T) {
	steady, right := [4]float64{100, 100, 100, 101}, [4]float64{1, 1.02, 1.25, 3}
	for r, want := range map[*results.Record]string{
		reading(steady, right):                         "can resolve a change of about 0.2",
		reading(steady, [4]float64{1, 1.02, 1.01, 3}):  "misread",
		reading([4]float64{100, 100, 100, 140}, right): "misread",
	} {
		if Conclude(r); len(r.Notes) != 1+len(questions) || !strings.Contains(r.Notes[0], want) {
			t.Errorf("got %q, want %q", r.Notes, want)
		}
	}
}
