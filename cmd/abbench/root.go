package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/runner"
)

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "abbench",
		Short: "Is my change faster, on which inputs, and where should the gate sit?",
		Long: `abbench times variants of Go code side by side, and reports each change
with its interval, ready to paste into a pull request.

Exit status: 0 done; 1 slower than --fail-over allows; 2 bad usage, or something
could not be built or measured; 3 outputs differ; 130 interrupted.`,
		Example: `  abbench compare main          your Go benchmarks, main against the working tree
  abbench run ./pkg             your experiments, outputs checked first
  abbench run --matrix quick    the built-in Arrow kernels`,
		Version:       runner.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(newRun(), newCompare(), newCalibrate(), newGate(), newCheck(), newReport(), newList(), newSelftest())
	root.AddCommand(&cobra.Command{
		Use: "version", Hidden: true, Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintln(cmd.OutOrStdout(), "abbench version", runner.Version())
		},
	})
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"}) // it was just added
	completion.Example = "  source <(abbench completion bash)"
	root.SetFlagErrorFunc(suggestFlag)
	return root
}

// goTestFlags are those that people bring from `go test -bench`.
var goTestFlags = map[string]string{
	"count":    "--budget decides how many replicates there are",
	"benchmem": "allocations are always reported",
	"run":      "no unrelated test runs. Choose with --bench or --filter",
}

func suggestFlag(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	if advice, ok := goTestFlags[unknown.GetSpecifiedName()]; ok {
		return fmt.Errorf("there is no --%s here: %s", unknown.GetSpecifiedName(), advice)
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	err = suggest.Unknown("flag", "--"+unknown.GetSpecifiedName(), names)
	if cmd.Flags().Lookup("short") != nil {
		return fmt.Errorf("%w. A flag that your tests define goes after --", err)
	}
	return err
}

// withDoubleDashes lets flags be typed as the go command's are: -bench, -tags.
func withDoubleDashes(root *cobra.Command, args []string) []string {
	cmd, _, _ := root.Find(args) // an unknown command is reported when it is run
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if !strings.HasPrefix(args[i], "-") || len(name) < 2 {
			continue
		}
		args[i] = "--" + strings.TrimLeft(args[i], "-")
		if f := cmd.Flags().Lookup(name); f != nil && !hasValue && f.NoOptDefVal == "" {
			i++ // the value may start with a dash too
		}
	}
	return args
}
