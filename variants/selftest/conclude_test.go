package selftest

import (
	"strings"
	"testing"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

// recordOf returns a record in which every cell reads as given, give or take 0.1%.
func recordOf(baselines, ratios [4]float64) *results.Record {
	r := &results.Record{Precision: 0.01, Experiments: make([]results.Experiment, 1)}
	for i, ratio := range ratios {
		c := results.Cell{Params: shapes.Cell{shapes.P(caseAxis, questions[i].name)}, Variants: []string{"plain", "changed"}}
		for n := range 10 {
			noise := 1 + 0.001*float64(n%3-1)
			c.Replicates = append(c.Replicates, results.Replicate{Samples: []results.Sample{
				{Ops: 1, NS: baselines[i]}, {Variant: 1, Ops: 1, NS: baselines[i] * ratio * noise},
			}})
		}
		r.Cells = append(r.Cells, c)
	}
	return new(analysis.Analyze(*r))
}

func TestConclude(t *testing.T) {
	steady, right := [4]float64{100, 100, 100, 101}, [4]float64{1, 1.02, 1.25, 3}
	for r, want := range map[*results.Record]string{
		recordOf(steady, right):                         "can resolve a change of about 0.",
		recordOf(steady, [4]float64{1, 1.02, 1.01, 3}):  "misread",
		recordOf([4]float64{100, 100, 100, 140}, right): "misread",
	} {
		conclusion, readings := Conclude(*r)
		if len(readings) != len(questions) || !strings.Contains(conclusion, want) {
			t.Errorf("got %q and %q, want %q", conclusion, readings, want)
		}
	}
}

func TestTooLittleIsNoConclusion(t *testing.T) {
	r := recordOf([4]float64{100, 100, 100, 100}, [4]float64{1, 1.02, 1.25, 3})
	r.Cells[2].Replicates = r.Cells[2].Replicates[:1]
	conclusion, warnings := Conclude(*r)
	if conclusion != "" || len(warnings) != 1 || warnings[0].Code != Inconclusive {
		t.Errorf("got %q and %q", conclusion, warnings)
	}
}
