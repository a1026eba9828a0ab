package discover

import (
	"cmp"
	"context"
	"fmt"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

// Settings are how an experiment's cells are measured.
type Settings struct {
	// Procs is each worker's GOMAXPROCS, or 0 to give parallel code all CPUs.
	Procs int
	Along string
	// Gate, if set, replaces the threshold of the experiments whose gate has its
	// name, or of all that have a gate if it has none.
	Gate *results.Gate
}

// An Entry is an experiment that is declared in a session's record.
type Entry struct {
	*Experiment
	Index int
	// Threshold is the gate in force, or nil.
	Threshold *results.Gate

	session runner.Session
	procs   int
	// varied reports that some cell's input is known to depend on its seed, or need not.
	varied, edgesChecked bool
}

// Declare adds e to the session's record.
func (e *Experiment) Declare(s runner.Session, with Settings) *Entry {
	entry := &Entry{Experiment: e, session: s, procs: cmp.Or(with.Procs, e.Procs), varied: e.FixedInput}
	if g := e.Gate; g != nil {
		entry.Threshold = &results.Gate{Name: g.Name, Axis: g.Axis, At: g.At, Above: g.Above, Size: g.Size, Product: g.Product}
		if e.Takes(with.Gate) {
			entry.Threshold.At, entry.Threshold.Steps = with.Gate.At, with.Gate.Steps
			entry.Threshold.Size = cmp.Or(with.Gate.Size, g.Size)
		}
	}
	declared := results.Experiment{Package: e.Package, Name: e.Name, OutputsCompared: e.HasOutput, Along: with.Along, Gate: entry.Threshold}
	if g := e.Gate; g != nil && with.Along == "" {
		if _, ok := e.Axis(g.Axis); ok {
			declared.Along = g.Axis
		}
	}
	entry.Index = s.Declare(declared)
	return entry
}

// Takes reports whether g applies to the experiment.
func (e *Experiment) Takes(g *results.Gate) bool {
	return g != nil && e.Gate != nil && cmp.Or(g.Name, e.Gate.Name) == e.Gate.Name && cmp.Or(g.Axis, e.Gate.Axis) == e.Gate.Axis
}

// Cells readies shapes for the runner: it refuses what cannot fit in memory, and
// checks the outputs. Only the given variants are timed, or all if there are none.
func (e *Entry) Cells(ctx context.Context, all []shapes.Cell, variants ...int) (cells []*runner.Cell, err error) {
	if len(variants) == 0 {
		variants = e.everyVariant()
	}
	err = e.session.Charged(func() error {
		if cells, err = e.describe(ctx, all, variants); err != nil {
			return err
		}
		return e.checkCells(ctx, cells)
	})
	return cells, err
}

// input returns a shape as the experiment's code sees it.
func (e *Entry) input(c shapes.Cell) shapes.Cell {
	var threshold float64
	if e.Threshold != nil {
		threshold = e.Threshold.Threshold(shapes.Complete(c, e.Axes))
	}
	return e.Complete(c, threshold)
}

func (e *Entry) describe(ctx context.Context, all []shapes.Cell, variants []int) ([]*runner.Cell, error) {
	inputs := make([]shapes.Cell, len(all))
	for i, c := range all {
		inputs[i] = e.input(c)
	}
	p, err := e.untimed(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	defer p.Close()
	infos, err := process.Ask[[]spec.CellInfo](p, spec.Question{Describe: inputs})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}

	var names []string
	for _, v := range variants {
		names = append(names, e.Variants[v])
	}
	cells := make([]*runner.Cell, len(all))
	for i, c := range all {
		// The check holds one copy more than there are variants.
		copies := max(len(variants)*e.Binary.Offsets(), len(e.Variants)+1)
		if need, limit := float64(infos[i].Memory)*float64(copies), e.supervisor.Memory; limit > 0 && need > float64(limit) {
			return nil, fmt.Errorf("%s does not fit in memory: its workers need about %.0f MiB, and --memory allows %d MiB",
				e.CellName(c), need/(1<<20), limit>>20)
		}
		cells[i] = &runner.Cell{
			Cell:    results.Cell{Experiment: e.Index, Name: e.CellName(c), Params: c, Variants: names, Control: infos[i].Control, Procs: e.procs},
			Subject: subject{e.Experiment, inputs[i], variants},
		}
	}
	return cells, nil
}

type subject struct {
	*Experiment
	input    shapes.Cell
	variants []int
}

func (s subject) Layout(ctx context.Context, n int) (runner.Layout, error) {
	return s.Binary.Layout(ctx, n)
}

func (s subject) Start(ctx context.Context, l runner.Launch) (runner.Worker, error) {
	p, err := s.supervisor.Reach(ctx, s.command(l.Layout, l.Offset, l.Procs))
	if err != nil {
		return nil, err
	}
	load := spec.Load{Cell: s.input, Variant: s.variants[l.Variant], Seed: l.Seed}
	if _, err := process.Ask[bool](p, spec.Question{Load: &load}); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}
