package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/measure"
	"github.com/abbench/abbench/shapes"
)

// A Tally is what a check covered in one experiment.
type Tally struct {
	// Experiment is its name, after that of its side if there are several.
	Experiment string
	// HasOutput is false if the variants leave nothing to compare.
	HasOutput bool
	// Seed is the first of the consecutive seeds that were tried.
	Seed   uint64
	Cells  int
	Inputs int64
	// Items sums the experiment's own count of items, such as rows.
	Items int64
	// Varied is false if no cell's input depended on its seed.
	Varied bool
}

func (t Tally) String() string {
	if !t.HasOutput {
		return t.Experiment + ": the variants return nothing, so there are no outputs to compare"
	}
	text := fmt.Sprintf("%s: outputs equal on %s in %s, from seed %d",
		t.Experiment, human.Plural(int(t.Inputs), "input"), human.Plural(t.Cells, "cell"), t.Seed)
	if t.Items > 0 {
		text += fmt.Sprintf(" (%s)", human.Plural(int(t.Items), "item"))
	}
	if !t.Varied && t.Inputs > int64(t.Cells) {
		text += "; every seed gave the same input"
	}
	return text
}

// Check compares the outputs of each experiment's variants on seeded inputs, and
// times nothing. With an error, it returns the tallies of those that passed before it.
func Check(ctx context.Context, c Config) ([]Tally, error) {
	return do(ctx, checkJob, c, func(j *job) ([]Tally, error) {
		chosen, err := j.choose(ctx, shapes.DefaultMatrix, everyPackage)
		if err != nil {
			return nil, err
		}
		parts, err := j.onEverySide(ctx, chosen.parts)
		if err != nil {
			return nil, err
		}
		return j.check(ctx, parts, chosen.settings)
	})
}

// onEverySide returns a part for each side of each part.
func (j *job) onEverySide(ctx context.Context, parts []discover.Part) ([]discover.Part, error) {
	if !j.comparesSides() {
		return parts, nil
	}
	counterparts, err := j.finder().Counterparts(ctx, parts)
	if err != nil {
		return nil, err
	}
	var all []discover.Part
	for i, p := range parts {
		for _, c := range counterparts[i] {
			if c.Experiment == nil {
				return nil, fmt.Errorf("%s: %s", p.Name, c.Reason)
			}
			all = append(all, discover.Part{Experiment: c.Experiment, Cells: p.Cells})
		}
	}
	return all, nil
}

func (j *job) check(ctx context.Context, parts []discover.Part, with discover.Settings) ([]Tally, error) {
	inputs := cmp.Or(j.Inputs, DefaultInputs)
	total := float64(inputs) * float64(shapeCount(parts))
	start := time.Now()
	var done float64
	var tallies []Tally
	var faults []error
	for _, p := range parts {
		cells, err := p.Plan(ctx, j.supervisor, discover.CellRequest{Shapes: p.Cells, Gate: p.GateInForce(with.Gate)})
		if err != nil {
			return tallies, errors.Join(append(faults, err)...)
		}
		found, err := measure.Verify(ctx, j.measuring(0, 0), cells, inputs, func(more int) {
			done += float64(more)
			spent := time.Since(start)
			j.report("checking "+p.Name, spent, time.Duration(float64(spent)*total/max(1, done)))
		})
		if err != nil {
			return tallies, errors.Join(append(faults, err)...)
		}
		tallies = append(tallies, Tally{
			Experiment: j.secrets.Name(sideOf(p.Experiment) + p.Name), HasOutput: p.HasOutput, Seed: j.seed,
			Cells: found.Cells, Inputs: found.Inputs, Items: found.Items, Varied: found.Varied,
		})
		if j.Inputs > 1 && !found.Varied && !p.FixedInput {
			const fault = "the input generator ignores its seed, so more inputs show no more than one. Take its randomness from r, or set FixedInput"
			faults = append(faults, &measure.Mismatch{Experiment: p.Experiment, Fault: fault})
		}
	}
	return tallies, errors.Join(faults...)
}
