package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results/report"
	"github.com/abbench/abbench/runner/internal/calibrate"
)

func newGate() *cobra.Command {
	var o options
	var experiment string
	cmd := &cobra.Command{
		Use:   "gate RECORD...",
		Short: "Pick one gate for several machines' calibrations",
		Long: `Gate picks the threshold with the smallest worst loss over all the machines, and
shows what each loses by sharing it.`,
		Example: `  abbench gate amd64.json arm64.json
  abbench gate calibrations/*/run.json --format go`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("gate needs the records that `abbench calibrate` saved")
			}
			records, err := loadAll(paths)
			if err != nil {
				return err
			}
			switch names := calibrate.GateNames(records[0]); {
			case len(names) == 0:
				return fmt.Errorf("%s has no calibrated gate: make one with `abbench calibrate`", paths[0])
			case experiment == "" && len(names) > 1:
				return fmt.Errorf("%s has several gates: choose one of %s with --experiment", paths[0], strings.Join(names, ", "))
			case experiment == "":
				experiment = names[0]
			}
			shared, err := calibrate.Share(records, experiment)
			if bad := new(calibrate.RecordError); errors.As(err, &bad) {
				return fmt.Errorf("%s: %w", paths[bad.Index], err)
			}
			return report.WriteSharedGate(cmd.OutOrStdout(), &shared, o.format.value, appearance(cmd))
		},
	}
	o.addFormatFlag(cmd, "text", "markdown", "json", "csv", "go")
	cmd.Flags().StringVar(&experiment, "experiment", "", "the experiment's `name`, if the records calibrate several")
	return cmd
}
