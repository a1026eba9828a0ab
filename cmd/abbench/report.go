package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/report"
)

func newReport() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "report [RECORD...]",
		Short: "Make the tables, plots and page again from a saved record",
		Long: `Report prints a record again, by default the latest, and remakes its files. A
record is a run.json or the folder that holds one. Given several records of one
matrix, it says how well each agrees with the first.`,
		Example: `  abbench report --format markdown
  abbench report posted.json --out plots
  abbench report monday/run.json tuesday/run.json`,
		RunE: func(cmd *cobra.Command, paths []string) error {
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
			if len(records) == 1 {
				return errors.Join(o.print(cmd, records[0]), o.remake(cmd, paths[0], records[0]), o.regressions(records[0]))
			}
			faults := []error{o.regressions(records[0])}
			for _, other := range records[1:] {
				faults = append(faults, report.WriteAgreement(cmd.OutOrStdout(), records[0], other, o.format.value, appearance(cmd)), o.regressions(other))
			}
			return errors.Join(faults...)
		},
	}
	o.addOutputFlags(cmd, "the run's own, or a new one under .abbench")
	return cmd
}

func loadAll(paths []string) (records []*results.Record, err error) {
	records = make([]*results.Record, len(paths))
	for i, path := range paths {
		if records[i], err = results.Load(path); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// remake writes a record's files. They replace only those of its own run.
func (o *options) remake(cmd *cobra.Command, path string, r *results.Record) error {
	own := path
	if filepath.Base(path) == results.FileName {
		own = filepath.Dir(path)
	}
	ownInfo, err := os.Stat(own)
	if outInfo, outErr := os.Stat(o.out); err == nil && ownInfo.IsDir() && (o.out == "" || outErr == nil && os.SameFile(ownInfo, outInfo)) {
		return saveReports(cmd, own, r)
	}
	folder, err := results.NewFolder(o.out)
	if err != nil {
		return fmt.Errorf("saving the reports: %w", err)
	}
	defer folder.Close()
	return saveReports(cmd, folder.Path, r)
}
