package main

import (
	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/calibrate"
)

func newCalibrate() *cobra.Command {
	var o options
	var margin typed[float64]
	cmd := &cobra.Command{
		Use:   "calibrate [packages]",
		Short: "Find where two variants cross, and recommend a gate for this CPU",
		Long: `Calibrate sweeps a numeric axis, adds points near the crossing, recommends a gate,
and confirms it on fresh shapes. For an experiment with a Tunable it finds the best
value. Without packages it calibrates the built-in Dictionary -> View cast.`,
		Example: `  abbench calibrate
  abbench calibrate ./sets --along ratio --out calibration
  abbench calibrate ./sort --format go`,
		RunE: o.recording(results.KindCalibrate, func(l *lab) error {
			parts, with, err := l.choose(calibrate.Matrix)
			if err != nil {
				return err
			}
			return calibrate.Run(l.cmd.Context(), l.Session, parts, calibrate.Options{Settings: with, Margin: margin.value, Budget: l.allowed})
		}),
	}
	o.addMatrixFlags(cmd)
	o.addRecordFlags(cmd)
	o.addSweepFlags(cmd)
	o.addGateFlags(cmd)
	o.addBuildFlags(cmd)
	margin.define(cmd.Flags(), "margin", "percent", "15%", percentFrom(0), "the lead that the special path must still have at the gate")
	return cmd
}
