package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/runner/suite"
	"github.com/abbench/abbench/shapes"
)

func newList() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "list [packages]",
		Short: "List experiments with their variants, axes and matrices",
		Example: `  abbench list
  abbench list ./... --format json`,
		RunE: o.inLab(func(l *lab) error {
			all, err := l.experiments()
			if err != nil {
				return err
			}
			if o.format.value == "json" {
				return json.NewEncoder(l.cmd.OutOrStdout()).Encode(all)
			}
			for _, e := range all {
				describe(l.cmd.OutOrStdout(), e)
			}
			return nil
		}),
	}
	o.addFormatFlag(cmd, "text", "json")
	o.addWorkerFlags(cmd)
	o.addBuildFlags(cmd)
	return cmd
}

func describe(w io.Writer, e *suite.Experiment) {
	line := func(label string, items ...string) {
		fmt.Fprintf(w, "  %-9s %s\n", label, human.Text(strings.Join(items, ", ")))
	}
	fmt.Fprintln(w, human.Text(e.Name+" ("+cmp.Or(e.Package, "built in")+")"))
	line("variants", e.Variants...)
	for _, a := range e.Axes {
		line("axis", a.Name+" = "+strings.Join(a.Values, ", "))
	}
	if g := e.Gate; g != nil {
		line("gate", human.Rule(results.Gate{Axis: g.Axis, At: g.At, Above: g.Above, Size: g.Size, Product: g.Product}))
	}
	var matrices []string
	for _, m := range e.Matrices {
		if cells, err := m.Expand(); err != nil {
			matrices = append(matrices, fmt.Sprintf("%s (over %d cells)", m.Name, shapes.MaxCells))
		} else if len(cells) > 0 {
			matrices = append(matrices, fmt.Sprintf("%s (%s)", m.Name, human.Plural(len(shapes.Distinct(cells)), "cell")))
		}
	}
	line("matrices", matrices...)
	fmt.Fprintln(w)
}
