package spec

import (
	"testing"

	"github.com/abbench/abbench/shapes"
)

func TestCodeSeesEveryAxisAndTheThreshold(t *testing.T) {
	e := Experiment{Name: "Sort", Axes: []shapes.Axis{shapes.Of("kind", "random", "sorted"), shapes.Of("n", 8, 64)}}
	cell := shapes.Cell{shapes.P("n", 64)}
	if got := e.CellName(e.Complete(cell, 0.5)); got != "Sort/kind=random/n=64" {
		t.Errorf("without a gate, got %s", got)
	}
	e.Gate = &shapes.Gate{Axis: "n", At: 16}
	if got := e.Complete(cell, 0.5).Float(GateParam); got != 0.5 {
		t.Errorf("the threshold is %v", got)
	}
}
