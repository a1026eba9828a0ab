package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/suite"
	"github.com/abbench/abbench/variants/selftest"
)

func newSelftest() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "selftest",
		Short: "Measure known answers, to see what this machine can resolve",
		Long: `Selftest times two copies of one function, a small true change, a rare cost, and
code that allocates beside code that does not. It takes up to 15 seconds.`,
		Example: "  abbench selftest",
		Args:    cobra.NoArgs,
		RunE:    o.recording(results.KindSelftest, runSelftest),
	}
	o.addRecordFlags(cmd)
	return cmd
}

func runSelftest(l *lab) error {
	all, err := suite.InSelf(l.cmd.Context(), l.supervisor, selfTests)
	if err != nil {
		return err
	}
	parts, _, err := suite.Selection{}.Choose(all)
	if err != nil {
		return err
	}
	if l.Record.Toolchain, err = parts[0].Binary.Toolchain(); err != nil {
		return err
	}
	if err := l.allow(suite.Count(parts), l.budget.value, 14*time.Second); err != nil {
		return err
	}
	if err := l.runParts(parts, suite.Settings{}); err != nil {
		return err
	}
	selftest.Conclude(l.Record)
	return nil
}
