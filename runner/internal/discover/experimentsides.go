package discover

import (
	"context"
	"fmt"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// A Counterpart is one of the last side's experiments as some side has it.
type Counterpart struct {
	Side string
	// Experiment is nil if the side lacks it, and Reason then says why.
	Experiment *Experiment
	Reason     string
}

// Counterparts returns each part's experiment on every side, by part and then by
// side. All sides run the last side's test files.
func (f ExperimentFinder) Counterparts(ctx context.Context, parts []Part) ([][]Counterpart, error) {
	type listing struct {
		experiments []*Experiment
		err         error
	}
	trees := f.Builder.Trees
	last := len(trees) - 1
	all := make([][]Counterpart, len(parts))
	for side, tree := range trees[:last] {
		listings := map[string]listing{} // by package
		for i, p := range parts {
			l, listed := listings[p.Package]
			if !listed {
				l.experiments, l.err = f.onSide(ctx, trees[last].All[p.Package], side)
				listings[p.Package] = l
			}
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			all[i] = append(all[i], counterpartAmong(l.experiments, l.err, p.Name, tree.Name))
		}
	}
	for i, p := range parts {
		all[i] = append(all[i], Counterpart{Side: trees[last].Name, Experiment: p.Experiment})
	}
	return all, nil
}

// counterpartAmong picks an experiment from those that a side listed, or failed to list.
func counterpartAmong(listed []*Experiment, failure error, name, side string) Counterpart {
	if failure != nil {
		return Counterpart{Side: side, Reason: fmt.Sprintf("%s cannot run it: %v", side, failure)}
	}
	for _, e := range listed {
		if e.Name == name {
			return Counterpart{Side: side, Experiment: e}
		}
	}
	return Counterpart{Side: side, Reason: side + " has no such experiment"}
}

// PlanSides returns a plan that sets the sides against each other, with a cell for
// each shape and variant that the selection keeps.
func (f ExperimentFinder) PlanSides(ctx context.Context, parts []Part, selection Selection, with Settings) (Plan, error) {
	counterparts, err := f.Counterparts(ctx, parts)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	for i, p := range parts {
		if err := f.addAcrossSides(ctx, &plan, p, counterparts[i], selection, with); err != nil {
			return Plan{}, err
		}
	}
	return plan, nil
}

func (f ExperimentFinder) addAcrossSides(ctx context.Context, plan *Plan, p Part, counterparts []Counterpart, selection Selection, with Settings) error {
	described := make([][]describedShape, len(counterparts))
	for side, c := range counterparts {
		if c.Experiment == nil {
			plan.Unpaired = append(plan.Unpaired, results.Unpaired{Package: p.Package, Name: p.Name, Reason: c.Reason})
			return nil
		}
		var err error
		described[side], err = c.Experiment.describeShapes(ctx, f.Supervisor, p.Cells, c.Experiment.GateInForce(with.Gate))
		if err != nil {
			return fmt.Errorf("%s: %w", c.Side, err)
		}
	}

	// Outputs are checked between the variants of each side, which is not what these rows compare.
	plan.Experiments = append(plan.Experiments, results.Experiment{Package: p.Package, Name: p.Name, Along: with.Along})
	for i, shape := range p.Cells {
		onSides := make([]describedShape, len(counterparts))
		for side := range counterparts {
			onSides[side] = described[side][i]
		}
		for _, variant := range p.Variants {
			params := p.withVariant(shape, variant)
			if !selection.keeps(p.CellName(params)) {
				continue
			}
			cell, lacking := cellAcrossSides(counterparts, onSides, shape, variant)
			cell.Experiment = len(plan.Experiments) - 1
			cell.Name = p.CellName(params)
			cell.Params = params
			if lacking != "" {
				plan.Unpaired = append(plan.Unpaired, results.Unpaired{Package: p.Package, Name: cell.Name, Reason: lacking})
				continue
			}
			if err := p.checkMemory(cell.Name, onSides[len(onSides)-1].Memory, len(onSides), f.Supervisor.Memory); err != nil {
				return err
			}
			plan.Cells = append(plan.Cells, p.forEachCPUCount(cell, with.CPUs)...)
		}
	}
	return nil
}

// cellAcrossSides returns a cell that runs one variant on every side, or else what
// some side lacks.
func cellAcrossSides(counterparts []Counterpart, described []describedShape, shape shapes.Cell, variant string) (cell Cell, lacking string) {
	for side, c := range counterparts {
		index := slices.Index(c.Experiment.Variants, variant)
		if index < 0 {
			return Cell{}, c.Side + " has no such variant"
		}
		// A side would pass over an axis that it lacks, and time another input.
		for _, param := range shape {
			if _, ok := c.Experiment.Axis(param.Axis); !ok {
				return Cell{}, fmt.Sprintf("%s has no axis %s", c.Side, param.Axis)
			}
		}
		cell.Variants = append(cell.Variants, c.Side)
		cell.Runs = append(cell.Runs, described[side].run(index))
		for _, w := range c.Experiment.Binary.Warnings() {
			if !slices.Contains(cell.Warnings, w) {
				cell.Warnings = append(cell.Warnings, w)
			}
		}
	}
	return cell, ""
}

// withVariant returns a shape with one more param, which names the variant.
func (e *Experiment) withVariant(shape shapes.Cell, variant string) shapes.Cell {
	axis := "variant"
	for slices.Contains(e.axisNames(), axis) {
		axis += "_"
	}
	return shape.With(shapes.P(axis, variant))
}
