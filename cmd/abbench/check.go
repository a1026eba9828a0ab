package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/runner/suite"
	"github.com/abbench/abbench/shapes"
)

func newCheck() *cobra.Command {
	var o options
	var inputs typed[int64]
	cmd := &cobra.Command{
		Use:   "check [packages]",
		Short: "Check that the variants agree, and time nothing",
		Long: `Check compares the variants' outputs on the edge cases, and in each cell on the
inputs of consecutive seeds. A failure comes with the command that repeats it.`,
		Example: `  abbench check ./... --inputs 10k
  abbench check --matrix oracle --inputs 60k`,
		RunE: o.inLab(func(l *lab) error { return check(l, inputs.value) }),
	}
	o.addMatrixFlags(cmd)
	o.addSeedFlag(cmd)
	o.addWorkerFlags(cmd)
	o.addGateFlags(cmd)
	o.addBuildFlags(cmd)
	inputs.define(cmd.Flags(), "inputs", "int", "10", integerIn(1, 1e12), "how many seeded inputs to check in each cell")
	return cmd
}

func check(l *lab, inputs int64) error {
	parts, with, err := l.choose(shapes.DefaultMatrix)
	if err != nil {
		return err
	}
	total, start := float64(inputs)*float64(suite.Count(parts)), time.Now()
	var done float64
	var constant error
	for _, p := range parts {
		tally, err := suite.Verify(l.cmd.Context(), l.Session, p, with, inputs, func(more int) {
			done += float64(more)
			l.progress.show("checking "+p.Name, done/total, time.Duration(float64(time.Since(start))*(total-done)/done))
		})
		l.progress.close()
		if err != nil {
			return err
		}
		fmt.Fprintln(l.cmd.OutOrStdout(), human.Text(describeTally(tally, l.Seed)))
		if !tally.Varied && !p.FixedInput && inputs > 1 && l.cmd.Flags().Changed("inputs") {
			constant = errors.Join(constant, &suite.Mismatch{Experiment: p.Experiment,
				Fault: "the input generator ignores its seed, so more inputs prove no more than one. Take its randomness from r, or set FixedInput"})
		}
	}
	return constant
}

func describeTally(t suite.Tally, seed uint64) string {
	if !t.HasOutput {
		return t.Name + ": the variants return nothing, so there are no outputs to compare"
	}
	text := fmt.Sprintf("%s: outputs equal on %s in %s, from seed %d", t.Name, human.Plural(int(t.Inputs), "input"), human.Plural(t.Cells, "cell"), seed)
	if t.Items > 0 {
		text += fmt.Sprintf(" (%s)", human.Plural(int(t.Items), "item"))
	}
	if !t.Varied && t.Inputs > int64(t.Cells) {
		text += "; every seed gave the same input"
	}
	return text
}

// withReproduction adds to a mismatch the command that shows it again.
func (l *lab) withReproduction(err error) error {
	m := new(suite.Mismatch)
	if !errors.As(err, &m) {
		return err
	}
	checkFlags := newCheck().Flags()
	words := slices.Concat([]string{"abbench", "check"}, l.args, givenFlags(l.cmd, func(name string) bool {
		return checkFlags.Lookup(name) != nil && !slices.Contains([]string{"matrix", "filter", "seed", "inputs"}, name)
	}))
	if l.Record.Matrix != "" && l.Record.Matrix != shapes.DefaultMatrix {
		words = append(words, "--matrix", l.Record.Matrix)
	}
	if m.Cell == nil {
		words = append(words, "--filter", "^"+regexp.QuoteMeta(m.Experiment.Name)+"(/|$)", "--inputs", "2")
	} else {
		// Calibration measures between the values that the matrix lists.
		for _, p := range m.Cell {
			if p.Kind != shapes.Text && l.cmd.Name() == "calibrate" {
				words = append(words, "--axis", p.Axis+"="+p.Value)
			}
		}
		words = append(words, "--filter", "^"+regexp.QuoteMeta(m.Experiment.CellName(m.Cell))+"$", "--seed", strconv.FormatUint(m.Seed, 10), "--inputs", "1")
	}
	return fmt.Errorf("%w\nTo reproduce: %s", err, shellLine(words...))
}
