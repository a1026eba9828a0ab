package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results/report"
	"github.com/abbench/abbench/shapes"
	"github.com/abbench/abbench/internal/matrixfile"
)

// options are the flags that several commands share. Each command adds the
// groups that it uses.
type options struct {
	matrix string
	axes   []string
	filter typed[*regexp.Regexp]
	bench  typed[string]
	along  string

	budget, timeout     typed[time.Duration]
	precision, failOver typed[float64]
	seed, memory, procs typed[int64]
	profile             bool

	out    string
	format typed[string]

	gate           string
	stepped, force bool

	extraBuildFlags []string
}

// largestSeed is the largest whole number that every JSON reader keeps, halved to
// leave room for the seeds that follow it.
const largestSeed = 1 << 52

func (o *options) addWorkerFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	o.timeout.define(f, "timeout", "duration", "1m", matrixfile.ParseDuration, "the longest that one turn, set-up or check may take")
	o.memory.define(f, "memory", "size", "", parseBytes, "the most that a cell's workers may hold (default 3/4 of what is free)")
}

func (o *options) addSeedFlag(cmd *cobra.Command) {
	o.seed.define(cmd.Flags(), "seed", "int", "", integerIn(0, largestSeed), "seed of the inputs and of the order of turns (default random)")
}

func (o *options) addFilterFlag(cmd *cobra.Command) {
	o.filter.define(cmd.Flags(), "filter", "regexp", "", regexp.Compile, "keep only the cells whose names match")
}

func (o *options) addBenchFlag(cmd *cobra.Command) {
	o.bench.define(cmd.Flags(), "bench", "regexp", ".", func(text string) (string, error) {
		_, err := regexp.Compile(text)
		return cmp.Or(text, "."), err
	}, "which Go benchmarks to run, as for go test")
}

func (o *options) addMatrixFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&o.matrix, "matrix", "", "the cells, by a matrix's `name` (see abbench list) or a TOML file")
	f.StringArrayVar(&o.axes, "axis", nil, "set an axis's values: `name=a,b`; may be repeated")
	o.addFilterFlag(cmd)
}

// addRecordFlags adds what every command that measures has.
func (o *options) addRecordFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	o.budget.define(f, "budget", "duration", "", matrixfile.ParseDuration, "time for measuring; building is extra (default by the number of cells)")
	o.precision.define(f, "precision", "percent", "1%", percentFrom(0.01), "the least change that is called faster or slower")
	o.addSeedFlag(cmd)
	o.addWorkerFlags(cmd)
	o.addOutputFlags(cmd, "a new one under .abbench")
}

func (o *options) addOutputFlags(cmd *cobra.Command, defaultFolder string) {
	cmd.Flags().StringVar(&o.out, "out", "", "the `folder` for the files (default "+defaultFolder+")")
	o.addFormatFlag(cmd, report.Formats...)
	o.failOver.define(cmd.Flags(), "fail-over", "percent", "", parsePercent, "exit 1 if an interval shows a cell slower by more than this")
}

func (o *options) addFormatFlag(cmd *cobra.Command, formats ...string) {
	o.format.define(cmd.Flags(), "format", "name", formats[0], func(text string) (string, error) {
		name := strings.ToLower(strings.TrimSpace(text))
		if name == "md" {
			name = "markdown"
		}
		if !slices.Contains(formats, name) {
			return "", shapes.Unknown("format", text, formats)
		}
		return name, nil
	}, "what to print: "+strings.Join(formats, ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (o *options) addSweepFlags(cmd *cobra.Command) {
	o.procs.define(cmd.Flags(), "cpu", "int", "", integerIn(1, 1024), "each worker's GOMAXPROCS (default 1, or all CPUs for parallel code)")
	cmd.Flags().StringVar(&o.along, "along", "", "the numeric `axis` along which to look for crossings")
}

func (o *options) addProfileFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.profile, "profile", false, "afterwards, write a CPU profile of each variant in each cell")
}

// Flags that go to the go command as they are.
var (
	goStringFlags = []string{"tags", "gcflags", "ldflags", "asmflags", "mod", "pgo"}
	goBoolFlags   = []string{"race", "trimpath"}
)

func (o *options) addBuildFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	for _, name := range goStringFlags {
		f.String(name, "", "as for go build")
	}
	for _, name := range goBoolFlags {
		f.Bool(name, false, "as for go build")
	}
	f.StringArrayVar(&o.extraBuildFlags, "build-flag", nil, "any other `flag` for go build; may be repeated")
}

func (o *options) buildFlags(cmd *cobra.Command) (flags []string) {
	for _, name := range slices.Concat(goStringFlags, goBoolFlags) {
		if f := cmd.Flags().Lookup(name); f != nil && f.Changed {
			flags = append(flags, "-"+name+"="+f.Value.String())
		}
	}
	return append(flags, o.extraBuildFlags...)
}
