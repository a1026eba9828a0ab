package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/suite"
	"github.com/abbench/abbench/shapes"
)

func newRun() *cobra.Command {
	var o options
	var by string
	cmd := &cobra.Command{
		Use:   "run [packages]",
		Short: "Check and time experiments",
		Long: `Run checks that each experiment's variants agree, then times them in alternating
turns. Without packages it runs the built-in Arrow experiments.

With --by it times ordinary Go sub-benchmarks against their siblings instead.`,
		Example: `  abbench run --matrix default
  abbench run ./... --format markdown
  abbench run ./sets --axis ratio=1,8,64 --filter uniform --budget 20s
  abbench run ./pkg --bench Sort --by algo`,
		RunE: o.recording(results.KindRun, func(l *lab) error {
			switch {
			case by != "":
				return runSiblings(l, by)
			case l.cmd.Flags().Changed("bench"):
				return errors.New("--bench needs --by KEY, the part of the names that tells siblings apart, as algo does in algo=old and algo=new. To compare revisions, use `abbench compare`")
			}
			return runExperiments(l)
		}),
	}
	o.addMatrixFlags(cmd)
	o.addRecordFlags(cmd)
	o.addSweepFlags(cmd)
	o.addProfileFlag(cmd)
	o.addGateFlags(cmd)
	o.addBenchFlag(cmd)
	o.addBuildFlags(cmd)
	cmd.Flags().StringVar(&by, "by", "", "compare the sub-benchmarks whose names differ only in this `key`'s value")
	for _, name := range []string{"matrix", "axis", "gate"} {
		cmd.MarkFlagsMutuallyExclusive("by", name)
	}
	return cmd
}

func runExperiments(l *lab) error {
	parts, with, err := l.choose(shapes.DefaultMatrix)
	if err != nil {
		return err
	}
	return l.runParts(parts, with)
}

func (l *lab) runParts(parts []suite.Part, with suite.Settings) error {
	cells, err := suite.Prepare(l.cmd.Context(), l.Session, parts, with)
	if err != nil {
		return err
	}
	return l.measure(cells)
}

func runSiblings(l *lab, key string) error {
	t, err := l.toolchain()
	if err != nil {
		return err
	}
	cells, err := l.finder().Siblings(l.cmd.Context(), t, orHere(l.args), key)
	if err != nil {
		return err
	}
	return l.measureBenchmarks(cells)
}
