package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

// Settings are the user's choices for all experiments.
type Settings struct {
	// CPUs gives each shape a cell for each of these values of GOMAXPROCS.
	CPUs  []int
	Along string
	// Gate, if set, replaces the threshold of the experiments that accept it.
	Gate *shapes.Gate
}

// PlanExperiments returns a plan that sets each part's variants against each other.
func PlanExperiments(ctx context.Context, s *process.Supervisor, parts []Part, with Settings) (Plan, error) {
	var plan Plan
	for index, p := range parts {
		cells, err := p.Plan(ctx, s, CellRequest{Index: index, Shapes: p.Cells, Gate: p.GateInForce(with.Gate), CPUs: with.CPUs})
		if err != nil {
			return Plan{}, err
		}
		plan.Experiments = append(plan.Experiments, p.Entry(with))
		plan.Cells = append(plan.Cells, cells...)
	}
	return plan, nil
}

// Entry returns the experiment as a record lists it.
func (e *Experiment) Entry(with Settings) results.Experiment {
	entry := results.Experiment{
		Package: e.Package, Name: e.Name, OutputsCompared: e.HasOutput,
		Along: with.Along, Gate: e.GateInForce(with.Gate),
	}
	if e.Gate != nil && slices.Contains(e.axisNames(), e.Gate.Axis) {
		entry.Along = cmp.Or(with.Along, e.Gate.Axis)
	}
	return entry
}

// Accepts reports whether g applies to the experiment. A gate without a name or an
// axis applies to every experiment that has a gate.
func (e *Experiment) Accepts(g shapes.Gate) bool {
	return e.Gate != nil && cmp.Or(g.Name, e.Gate.Name) == e.Gate.Name && cmp.Or(g.Axis, e.Gate.Axis) == e.Gate.Axis
}

// GateInForce returns the experiment's gate, or nil, with the thresholds of chosen
// if that is set and applies.
func (e *Experiment) GateInForce(chosen *shapes.Gate) *shapes.Gate {
	if chosen == nil || !e.Accepts(*chosen) {
		return e.Gate
	}
	g := *e.Gate
	g.At = chosen.At
	g.Steps = chosen.Steps
	g.Size = cmp.Or(chosen.Size, g.Size)
	return &g
}

// A CellRequest asks for some cells of one experiment.
type CellRequest struct {
	// Index is the experiment's place in the record.
	Index  int
	Shapes []shapes.Cell
	// Variants are those to time. Without any, all are.
	Variants []int
	// Gate is the gate in force, or nil.
	Gate *shapes.Gate
	CPUs []int
}

// Plan returns the cells of a request. It refuses those that cannot fit in memory.
func (e *Experiment) Plan(ctx context.Context, s *process.Supervisor, r CellRequest) ([]Cell, error) {
	variants := r.Variants
	if len(variants) == 0 {
		for v := range e.Variants {
			variants = append(variants, v)
		}
	}
	described, err := e.describeShapes(ctx, s, r.Shapes, r.Gate)
	if err != nil {
		return nil, err
	}
	var cells []Cell
	for i, shape := range r.Shapes {
		d := described[i]
		cell := Cell{Cell: results.Cell{
			Experiment: r.Index, Name: e.CellName(shape), Params: shape, Control: d.Control, Warnings: e.Binary.Warnings(),
		}}
		if err := e.checkMemory(cell.Name, d.Memory, len(variants), s.Memory); err != nil {
			return nil, err
		}
		for _, v := range variants {
			cell.Variants = append(cell.Variants, e.Variants[v])
			cell.Runs = append(cell.Runs, d.run(v))
		}
		cells = append(cells, e.forEachCPUCount(cell, r.CPUs)...)
	}
	return cells, nil
}

// A describedShape is what an experiment says of a shape without making its input.
type describedShape struct {
	spec.CellInfo
	experiment *Experiment
	input      shapes.Cell
}

func (d describedShape) run(variant int) VariantRun {
	return VariantRun{Experiment: d.experiment, Variant: variant, Input: d.input, EvenCost: d.EvenCost}
}

func (e *Experiment) describeShapes(ctx context.Context, s *process.Supervisor, all []shapes.Cell, gate *shapes.Gate) ([]describedShape, error) {
	if len(all) == 0 {
		return nil, nil
	}
	inputs := make([]shapes.Cell, len(all))
	for i, shape := range all {
		var threshold float64
		if gate != nil {
			threshold = gate.Threshold(shapes.Complete(shape, e.Axes))
		}
		inputs[i] = e.Complete(shape, threshold)
	}
	p, err := s.StartExperiment(ctx, e.Command(e.Binary.Plain()), e.ID)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	defer p.Close()
	infos, err := process.Ask[[]spec.CellInfo](p, spec.Question{Describe: inputs})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	described := make([]describedShape, len(infos))
	for i, info := range infos {
		described[i] = describedShape{info, e, inputs[i]}
	}
	return described, nil
}

// checkMemory refuses a cell whose workers would hold more than limit, unless that is 0.
func (e *Experiment) checkMemory(cell string, perWorker int64, workers int, limit int64) error {
	// The check of outputs holds one copy of the input more than there are variants.
	copies := max(workers, len(e.Variants)+1)
	need := float64(perWorker) * float64(copies)
	if limit > 0 && need > float64(limit) {
		return fmt.Errorf("%s does not fit in memory: its workers need about %.0f MiB, and --memory allows %d MiB", cell, need/(1<<20), limit>>20)
	}
	return nil
}

// forEachCPUCount returns a copy of cell for each GOMAXPROCS that the user set, or
// else for the one that the experiment sets. Otherwise the cell starts on one CPU.
func (e *Experiment) forEachCPUCount(cell Cell, counts []int) []Cell {
	cell.FixedProcs = len(counts) > 0 || e.Procs > 0
	if len(counts) == 0 {
		counts = []int{max(1, e.Procs)}
	}
	cells := make([]Cell, len(counts))
	for i, count := range counts {
		cells[i] = cell
		cells[i].Procs = count
		cells[i].Warnings = slices.Clone(cell.Warnings)
	}
	return cells
}
