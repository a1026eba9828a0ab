package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/internal/flagvalue"
	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/variants/selftest"
)

func newRun() *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "run [packages] [-- test flags]",
		Short: "Check and time experiments, or time Go benchmarks",
		Long: `Run checks that each experiment's variants agree, then times them side by side.
Without packages it runs the built-in Arrow experiments.

With --bench it times Go benchmarks, and with --by it sets sub-benchmarks against
their siblings. With several of --side it sets those builds against each other.`,
		Example: `  abbench run --matrix default
  abbench run ./sets --axis ratio=1,8,64 --filter uniform --budget 20s
  abbench run ./pkg --bench Decode --profile
  abbench run ./pkg --bench Sort --by algo`,
	}}
	c.addComparisonFlags()
	c.Flags().StringVar(&c.config.By, "by", "", "compare the sub-benchmarks whose names differ only in this `key`'s value")
	return c.recording(runner.Run)
}

func newCompare() *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "compare REVISION... [packages] [-- test flags]",
		Short: "Time existing Go benchmarks at several git revisions, or under several settings",
		Long: `Compare builds the packages' Benchmark functions for each side and times them side
by side. The first side is the baseline. One revision is set against the working
tree, BASE..HEAD names both, and BASE...HEAD starts from the merge base. Packages
default to the current one. Your repository is only read.`,
		Example: `  abbench compare main
  abbench compare main candA candB ./... --bench Decode --format markdown
  abbench compare --side 'v1:' --side 'v3: GOAMD64=v3'
  abbench compare main...HEAD ./... --fail-over 5% --short -- -size=5`,
	}}
	c.addComparisonFlags()
	return c.recording(runner.Compare)
}

func newCalibrate() *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "calibrate [packages] [-- test flags]",
		Short: "Find where two variants cross, and recommend a gate for this CPU",
		Long: `Calibrate sweeps a numeric axis, adds points near the crossing, recommends a gate,
and confirms it on fresh shapes. For an experiment with a Tunable it finds the best
value. Without packages it calibrates the built-in Dictionary -> View cast.`,
		Example: `  abbench calibrate
  abbench calibrate ./sets --along ratio --out calibration
  abbench calibrate ./sort --format go`,
	}}
	c.addCellFlags()
	c.addRecordFlags()
	c.addSweepFlags()
	c.addPackageFlags()
	parsed(c, "margin", &c.config.Margin, flagvalue.Optional(flagvalue.PercentFrom(0)), "the lead, in `percent`, that the special path must still have at the gate (default 15%)")
	return c.recording(runner.Calibrate)
}

func newSelftest() *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "selftest",
		Short: "Measure known answers, to see what this machine can resolve",
		Long: `Selftest times two copies of one function, a small true change, a rare cost, and
code that allocates beside code that does not. It takes about 15 seconds.`,
		Example: "  abbench selftest",
		Args:    cobra.NoArgs,
	}}
	c.addRecordFlags()
	return c.recording(func(ctx context.Context, config runner.Config) (runner.Result, error) {
		config.BuiltIns.Args = []string{selfTests}
		return runner.Selftest(ctx, config, selftest.Conclude)
	})
}

func newCheck() *cobra.Command {
	const mostInputs int64 = 1e12
	c := &command{Command: &cobra.Command{
		Use:   "check [packages] [-- test flags]",
		Short: "Check that the variants agree, and time nothing",
		Long: `Check compares the variants' outputs on the edge cases, and in each cell on the
inputs of consecutive seeds. A failure comes with the command that repeats it.`,
		Example: `  abbench check ./... --inputs 10k
  abbench check --matrix oracle --inputs 60k`,
	}}
	c.addCellFlags()
	c.addSideFlag()
	c.addSeedFlag()
	c.addWorkerFlags()
	c.addPackageFlags()
	parsed(c, "inputs", &c.config.Inputs, flagvalue.Between(1, mostInputs), "the `number` of seeded inputs to check in each cell (default 10)")
	return c.withConfig(func() error {
		tallies, err := runner.Check(c.Context(), c.config)
		c.display.Clear()
		for _, t := range tallies {
			fmt.Fprintln(c.OutOrStdout(), human.Text(t.String()))
		}
		return err
	})
}

func newList() *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "list [packages] [-- test flags]",
		Short: "List Go benchmarks, and experiments with their variants, axes and matrices",
		Example: `  abbench list
  abbench list ./... --format json`,
	}}
	c.addFormatFlag("text", "json")
	c.addBenchFlag()
	c.addWorkerFlags()
	c.addPackageFlags()
	return c.withConfig(func() error {
		listing, err := runner.List(c.Context(), c.config)
		if err != nil {
			return err
		}
		if c.format == "json" {
			return json.NewEncoder(c.OutOrStdout()).Encode(listing)
		}
		_, err = fmt.Fprint(c.OutOrStdout(), listing)
		return err
	})
}
