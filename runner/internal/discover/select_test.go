package discover

import (
	"regexp"
	"strings"
	"testing"

	"github.com/abbench/abbench/internal/matrixfile"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

func declared(name string, axes ...shapes.Axis) *Experiment {
	return &Experiment{Binary: &compile.Binary{}, Experiment: spec.Experiment{
		Name: name, Variants: []string{"old", "new"}, Axes: axes,
		Matrices: []shapes.Matrix{{Name: shapes.DefaultMatrix, Axes: axes}, {Name: "empty"}},
	}}
}

func TestChoosingShapes(t *testing.T) {
	all := []*Experiment{declared("Sort", shapes.Of("n", 1, 2)), declared("Find", shapes.Of("kind", "linear", "binary"))}
	axis := func(name string, values ...string) []shapes.Axis { return []shapes.Axis{shapes.Of(name, values...)} }
	for want, s := range map[string]Selection{
		"Sort/n=1 Sort/n=2 Find/kind=linear Find/kind=binary": {},
		"Sort/n=1000":                       {File: matrixfile.File{Axes: axis("n", "1k")}},
		"Find/kind=linear Find/kind=binary": {File: matrixfile.File{Experiments: []string{"Find"}}},
		"Sort/n=7 Find/kind=binary":         {File: matrixfile.File{Cells: [][]shapes.Axis{axis("n", "7"), axis("kind", "binary")}}},
		"Sort/n=2":                          {Filter: regexp.MustCompile("n=2/variant=new"), AcrossSides: true},

		`axis kind: unknown value "binray": did you mean "binary"`: {File: matrixfile.File{Axes: axis("kind", "binray")}},
		`unknown experiment "Srt": did you mean "Sort"`:            {File: matrixfile.File{Experiments: []string{"Srt"}}},
		`cell 1 of the matrix file: axis kind`:                     {File: matrixfile.File{Cells: [][]shapes.Axis{axis("kind", "x")}}},
		`--filter "variant=new" matches nothing`:                   {Filter: regexp.MustCompile("variant=new")},
		"the matrix empty has no cells":                            {File: matrixfile.File{Matrix: "empty"}},
	} {
		parts, err := s.Choose(all)
		var names []string
		for _, p := range parts {
			for _, c := range p.Cells {
				names = append(names, p.CellName(c))
			}
		}
		if got := strings.Join(names, " "); err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
}

func TestChosenGateAppliesOnlyWhereItIsNamed(t *testing.T) {
	e := declared("Cast", shapes.Of("ratio", 1.0))
	e.Gate = &shapes.Gate{Name: "cast", Axis: "ratio", At: 2}
	for want, chosen := range map[float64]*shapes.Gate{2: {Name: "other", At: 9}, 3: {At: 3}, 4: {Name: "cast", Axis: "ratio", At: 4}} {
		if got := e.GateInForce(chosen); got.At != want || got.Name != "cast" || e.Gate.At != 2 {
			t.Errorf("%+v: got %+v", chosen, got)
		}
	}
}

func TestCellAcrossSidesFindsVariantsByName(t *testing.T) {
	head := declared("Sort", shapes.Of("n", 1))
	base := declared("Sort", shapes.Of("n", 1))
	base.Variants = []string{"new", "other"}
	counterparts := []Counterpart{{Side: "base", Experiment: base}, {Side: "head", Experiment: head}}
	described := []describedShape{{experiment: base}, {experiment: head}}
	shape := shapes.Cell{shapes.P("n", 1)}

	cell, lacking := cellAcrossSides(counterparts, described, shape, "new")
	if lacking != "" || strings.Join(cell.Variants, " ") != "base head" || cell.Runs[0].Variant != 0 || cell.Runs[1].Variant != 1 {
		t.Errorf("got %+v, %q", cell, lacking)
	}
	if _, lacking := cellAcrossSides(counterparts, described, shape, "old"); lacking != "base has no such variant" {
		t.Errorf("got %q", lacking)
	}
	base.Axes = nil
	if _, lacking := cellAcrossSides(counterparts, described, shape, "new"); lacking != "base has no axis n" {
		t.Errorf("got %q", lacking)
	}
}

func TestVariantParamDoesNotReplaceAnAxis(t *testing.T) {
	e := declared("Sort", shapes.Of("variant", "a"))
	if got := e.withVariant(shapes.Cell{shapes.P("variant", "a")}, "old").Name(); got != "variant=a/variant_=old" {
		t.Errorf("got %s", got)
	}
}
