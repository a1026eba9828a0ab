package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/report"
	"github.com/abbench/abbench/internal/human"
)

func appearance(cmd *cobra.Command) report.Options {
	return report.Options{Color: os.Getenv("NO_COLOR") == "" && terminalWidth(cmd.OutOrStdout()) > 0}
}

func (o *options) print(cmd *cobra.Command, r *results.Record) error {
	return report.Write(cmd.OutOrStdout(), r, o.format.value, appearance(cmd))
}

func saveReports(cmd *cobra.Command, dir string, r *results.Record) error {
	paths, err := report.Save(dir, r)
	for _, path := range paths {
		fmt.Fprintln(cmd.ErrOrStderr(), "wrote", path)
	}
	if err != nil {
		return fmt.Errorf("saving the reports: %w", err)
	}
	return nil
}

// A regression is the comparisons that --fail-over does not allow.
type regression struct {
	limit  float64
	beyond []results.Comparison
}

func (r regression) Error() string {
	lines := []string{fmt.Sprintf("slower by more than %s:", human.Percent(r.limit))}
	for _, c := range r.beyond {
		lines = append(lines, human.Text(fmt.Sprintf("%s, %s: %s %s", c.Name, c.Variant, human.Change(c.Ratio), human.Interval(c.Ratio, c.Low, c.High))))
	}
	return strings.Join(lines, "\n  ")
}

func (o *options) regressions(r *results.Record) error {
	if !o.failOver.isSet() {
		return nil
	}
	if beyond := r.SlowerBeyond(o.failOver.value); len(beyond) > 0 {
		return regression{o.failOver.value, beyond}
	}
	return nil
}
