package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/plots"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/results/report"
)

func newReport() *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "report [RECORD...]",
		Short: "Make the tables, plots and page again from a saved record",
		Long: `Report prints a record again, by default the latest, and remakes its files. A
record is a run.json or the folder that holds one. Given several records of one
matrix, it says how well each agrees with the first.`,
		Example: `  abbench report --format markdown
  abbench report posted.json --out plots
  abbench report monday/run.json tuesday/run.json`,
	}}
	c.addOutputFlags("the run's own, or a new one under .abbench")
	c.RunE = func(_ *cobra.Command, paths []string) error { return c.report(paths) }
	return c.Command
}

func (c *command) report(paths []string) error {
	if len(paths) == 0 {
		latest, err := results.Latest()
		if err != nil {
			return err
		}
		paths = []string{latest}
	}
	records, err := loadAll(paths)
	if err != nil {
		return err
	}
	first := records[0]
	if len(records) == 1 {
		figures := plots.Of(first)
		return errors.Join(c.print(first, figures), c.remake(paths[0], first, figures), c.regressions(first))
	}
	faults := []error{c.regressions(first)}
	for _, other := range records[1:] {
		faults = append(faults, report.WriteAgreement(c.OutOrStdout(), first, other, c.format, c.appearance()), c.regressions(other))
	}
	return errors.Join(faults...)
}

func newGate() *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "gate RECORD...",
		Short: "Pick one gate for several machines' calibrations",
		Long: `Gate picks the threshold with the smallest worst loss over all the machines, and
shows what each loses by sharing it.`,
		Example: `  abbench gate amd64.json arm64.json
  abbench gate calibrations/*/run.json --format go`,
	}}
	c.addFormatFlag("text", "markdown", "json", "csv", "go")
	experiment := c.Flags().String("experiment", "", "the experiment's `name`, if the records calibrate several")
	c.RunE = func(_ *cobra.Command, paths []string) error { return c.gate(paths, *experiment) }
	return c.Command
}

func (c *command) gate(paths []string, experiment string) error {
	if len(paths) == 0 {
		return errors.New("gate needs the records that `abbench calibrate` saved")
	}
	records, err := loadAll(paths)
	if err != nil {
		return err
	}
	names := analysis.GateNames(records[0])
	switch {
	case len(names) == 0:
		return fmt.Errorf("%s has no calibrated gate: make one with `abbench calibrate`", paths[0])
	case experiment == "" && len(names) > 1:
		return fmt.Errorf("%s has several gates: choose one of %s with --experiment", paths[0], strings.Join(names, ", "))
	case experiment == "":
		experiment = names[0]
	}
	shared, err := analysis.Share(records, experiment)
	var bad *analysis.RecordError
	if errors.As(err, &bad) {
		return fmt.Errorf("%s: %w", paths[bad.Index], err)
	}
	if err != nil {
		return err
	}
	return report.WriteSharedGate(c.OutOrStdout(), &shared, c.format, c.appearance())
}

func loadAll(paths []string) ([]*results.Record, error) {
	var records []*results.Record
	for _, path := range paths {
		r, err := results.Load(path)
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}
