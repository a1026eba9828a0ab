package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/internal/human"
)

// recording returns the body of a command that measures. Whatever measure adds to
// the lab's record is saved and printed, even if it is interrupted.
func (o *options) recording(kind results.Kind, measure func(*lab) error) func(*cobra.Command, []string) error {
	return o.inLab(func(l *lab) (err error) {
		if o.format.value == "go" && kind != results.KindCalibrate {
			return errors.New("--format go prints a calibrated gate: it is for `abbench calibrate`, `gate` and `report`")
		}
		if l.folder, err = results.NewFolder(o.out); err != nil {
			return fmt.Errorf("the results could not be saved, so nothing was measured. Choose another --out: %w", err)
		}
		defer l.folder.Close()
		r := l.Record
		r.Kind, r.Version, r.Command = kind, version(), l.commandLine()
		r.Started, r.Machine = time.Now().UTC().Truncate(time.Second), thisMachine(l.supervisor)

		err = measure(l)
		l.progress.close()
		r.Partial = err != nil && l.cmd.Context().Err() != nil && !l.measured
		if err != nil && !r.Partial && !l.measured || len(r.Cells)+len(r.Unpaired) == 0 {
			return err
		}
		l.supervisor.Close()
		r.Redact(l.privatePaths())
		return errors.Join(err, l.save(), o.print(l.cmd, r), failures(r), o.regressions(r))
	})
}

// commandLine repeats the run, less where and how it was written out.
func (l *lab) commandLine() string {
	flags := givenFlags(l.cmd, func(name string) bool { return !slices.Contains([]string{"out", "format", "profile", "seed"}, name) })
	return shellLine(slices.Concat([]string{"abbench", l.cmd.Name()}, l.args, flags, []string{"--seed", strconv.FormatUint(l.Seed, 10)})...)
}

func (l *lab) save() error {
	path, err := l.folder.Save(l.Record)
	if err != nil {
		return fmt.Errorf("saving the record: %w", err)
	}
	fmt.Fprintln(l.cmd.ErrOrStderr(), "wrote", path)
	return saveReports(l.cmd, l.folder.Path, l.Record)
}

func failures(r *results.Record) error {
	var failed int
	for _, c := range r.Cells {
		if c.Failure != "" {
			failed++
		}
	}
	switch {
	case len(r.Cells) == 0:
		return errors.New("no benchmark has a partner to be compared with")
	case failed > 0:
		return fmt.Errorf("%s of %d failed", human.Plural(failed, "cell"), len(r.Cells))
	}
	return nil
}
