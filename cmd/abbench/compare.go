package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/gobench"
	"github.com/abbench/abbench/shapes"
)

func newCompare() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "compare BASE[..HEAD] [packages]",
		Short: "Time existing Go benchmarks at two git revisions",
		Long: `Compare builds the packages' Benchmark functions at both revisions and times them
in alternating turns. HEAD defaults to the working tree, and the packages to the
current one. BASE...HEAD starts from the merge base. Your repository is only read.`,
		Example: `  abbench compare main
  abbench compare v1.2.0..HEAD ./... --bench Decode --format markdown
  abbench compare origin/main...HEAD ./... --fail-over 5%`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("compare needs a revision, as in `abbench compare main`")
			}
			return nil
		},
		RunE: o.recording(results.KindCompare, compare),
	}
	o.addBenchFlag(cmd)
	o.addFilterFlag(cmd)
	o.addRecordFlags(cmd)
	o.addSweepFlags(cmd)
	o.addProfileFlag(cmd)
	o.addBuildFlags(cmd)
	return cmd
}

func compare(l *lab) error {
	ctx := l.cmd.Context()
	repository, err := build.OpenRepository(ctx)
	if err != nil {
		return err
	}
	if l.Record.Revisions, err = repository.Resolve(ctx, l.args[0]); err != nil {
		return err
	}
	if err := l.openWorkspace(); err != nil {
		return err
	}
	base, head, err := repository.Trees(ctx, l.workspace, l.Record.Revisions, l.buildFlags(l.cmd), orHere(l.args[1:]))
	if err != nil {
		return err
	}
	cells, err := l.finder().Revisions(ctx, base, head)
	if err != nil {
		return err
	}
	return l.measureBenchmarks(cells)
}

func orHere(packages []string) []string {
	if len(packages) == 0 {
		return []string{"."}
	}
	return packages
}

func (l *lab) finder() *gobench.Finder {
	return &gobench.Finder{
		Session: l.Session, Supervisor: l.supervisor,
		Bench: l.bench.value, Filter: l.filter.value, Procs: int(l.procs.value), Along: l.along,
	}
}

func (l *lab) measureBenchmarks(cells []*runner.Cell) error {
	params := make([]shapes.Cell, len(cells))
	for i, c := range cells {
		params[i] = c.Params
	}
	if err := errors.Join(l.checkAlong(params), l.allow(len(cells), l.budget.value, 0)); err != nil {
		return err
	}
	return l.measure(cells)
}
