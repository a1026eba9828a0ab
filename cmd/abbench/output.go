package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/internal/progress"
	"github.com/abbench/abbench/plots"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/results/figure"
	"github.com/abbench/abbench/results/report"
	"github.com/abbench/abbench/runner"
)

// recording has the command do a job that measures. Any record that comes of it is
// saved and printed, even if the job fails or is interrupted.
func (c *command) recording(job func(context.Context, runner.Config) (runner.Result, error)) *cobra.Command {
	return c.withConfig(func() error {
		if c.format == "go" && c.Name() != "calibrate" {
			return errors.New("--format go prints a calibrated gate: it is for `abbench calibrate`, `gate` and `report`")
		}
		folder, err := results.NewFolder(c.out)
		if err != nil {
			return fmt.Errorf("the results could not be saved, so nothing was measured. Choose another --out: %w", err)
		}
		defer folder.Close()
		if c.profile {
			c.config.ProfileDir = folder.Path
		}
		result, err := job(c.Context(), c.config)
		c.display.Clear()
		if result.Record == nil {
			return err
		}
		return errors.Join(c.publish(folder, result), err, c.regressions(result.Record))
	})
}

// publish saves a result and prints it. If one of these fails, the other is still done.
func (c *command) publish(folder *results.Folder, result runner.Result) error {
	path, err := folder.Save(result.Record)
	figures := plots.Of(result.Record)
	if err != nil {
		return errors.Join(fmt.Errorf("saving the record: %w", err), c.print(result.Record, figures))
	}
	fmt.Fprintln(c.ErrOrStderr(), "wrote", path)
	err = c.saveReports(folder.Path, result.Record, figures)
	for _, p := range result.Profiles {
		fmt.Fprint(c.ErrOrStderr(), p)
	}
	return errors.Join(err, c.print(result.Record, figures))
}

func (c *command) appearance() report.Options {
	return report.Options{Color: os.Getenv("NO_COLOR") == "" && progress.TerminalWidth(c.OutOrStdout()) > 0}
}

func (c *command) print(r *results.Record, figures figure.Set) error {
	options := c.appearance()
	options.Figures = figures
	return report.Write(c.OutOrStdout(), r, c.format, options)
}

func (c *command) saveReports(dir string, r *results.Record, figures figure.Set) error {
	paths, err := report.Save(dir, r, figures)
	for _, path := range paths {
		fmt.Fprintln(c.ErrOrStderr(), "wrote", path)
	}
	if err != nil {
		return fmt.Errorf("saving the reports: %w", err)
	}
	return nil
}

// remake writes the files of the record at path. They replace only those of its own run.
func (c *command) remake(path string, r *results.Record, figures figure.Set) error {
	if filepath.Base(path) == results.FileName {
		path = filepath.Dir(path)
	}
	own, err := os.Stat(path)
	out, _ := os.Stat(c.out) // a folder that is not there is not the run's own
	if err == nil && own.IsDir() && (c.out == "" || os.SameFile(own, out)) {
		return c.saveReports(path, r, figures)
	}
	folder, err := results.NewFolder(c.out)
	if err != nil {
		return fmt.Errorf("saving the reports: %w", err)
	}
	defer folder.Close()
	return c.saveReports(folder.Path, r, figures)
}

var errRegression = errors.New("slower")

// regressions returns an error that lists the comparisons that --fail-over does not allow.
func (c *command) regressions(r *results.Record) error {
	if c.failOver == nil {
		return nil
	}
	var lines string
	sharesName := human.SharedNames(r.Cells)
	for _, slow := range analysis.SlowerBeyond(*r, *c.failOver) {
		if sharesName[slow.Cell] {
			slow.Name = human.WithProcs(slow.Name, slow.Procs)
		}
		change := human.Change(slow.Ratio) + " " + human.Interval(slow.Ratio, slow.Low, slow.High)
		lines += "\n  " + human.Text(fmt.Sprintf("%s, %s: %s", slow.Name, slow.Variant, change))
	}
	if lines == "" {
		return nil
	}
	return fmt.Errorf("%w by more than %s:%s", errRegression, human.Percent(*c.failOver), lines)
}
