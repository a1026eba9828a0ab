package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/internal/flagvalue"
	"github.com/abbench/abbench/internal/progress"
	"github.com/abbench/abbench/results/report"
	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/variants"
)

// A command is a cobra command with the values of its flags. Each adds the groups of
// flags that it uses.
type command struct {
	*cobra.Command
	config  runner.Config
	display *progress.Display

	sides    []string
	short    bool
	skip     string
	profile  bool
	out      string
	format   string
	failOver *float64
}

// parsed adds a flag that parse reads into target.
func parsed[T any](c *command, name string, target *T, parse func(string) (T, error), usage string) {
	c.Flags().Func(name, usage, func(text string) (err error) {
		*target, err = parse(text)
		return err
	})
}

// withConfig has the command call run once its config is complete.
func (c *command) withConfig(run func() error) *cobra.Command {
	c.RunE = func(_ *cobra.Command, args []string) error {
		c.display = progress.New(c.ErrOrStderr())
		c.config.Progress = func(p runner.Progress) { c.display.Show(p.Activity, p.Spent, p.Expected) }
		if err := c.completeConfig(args); err != nil {
			return err
		}
		return run()
	}
	return c.Command
}

// completeConfig adds the arguments, and the flags that need more than parsing.
func (c *command) completeConfig(args []string) (err error) {
	if c.short {
		c.config.TestFlags = append(c.config.TestFlags, "-short")
	}
	if c.skip != "" {
		c.config.TestFlags = append(c.config.TestFlags, "-skip="+c.skip)
	}
	if dash := c.ArgsLenAtDash(); dash >= 0 {
		c.config.TestFlags = append(c.config.TestFlags, args[dash:]...)
		args = args[:dash]
	}
	// These are not parsed as flags, whose errors would quote any secret in them.
	c.config.Sides, err = runner.ParseSides(c.sides)
	if err != nil {
		return err
	}
	if c.Name() == "compare" {
		c.config, err = c.config.WithArguments(c.Context(), args)
		return err
	}
	if len(args) == 0 && c.config.Matrix == variants.Peers {
		return fmt.Errorf("the matrix %[1]s is in abbench's source: there, run `abbench run ./variants --matrix %[1]s`", variants.Peers)
	}
	c.config.Packages = args
	c.config.BuiltIns.Args = []string{builtIns}
	return nil
}

// addWorkerFlags adds what every command that starts workers has.
func (c *command) addWorkerFlags() {
	parsed(c, "timeout", &c.config.Timeout, flagvalue.Duration, "the longest `time` that a worker may take over one run, set-up or check (default 1m)")
	parsed(c, "memory", &c.config.Memory, flagvalue.Bytes, "the largest `size` that a cell's workers may reach (default 3/4 of what is free)")
}

// addPackageFlags adds the flags that go to the go command and to the test binary.
func (c *command) addPackageFlags() {
	passOn := func(prefix string) func(string) error {
		return func(value string) error {
			c.config.BuildFlags = append(c.config.BuildFlags, prefix+value)
			return nil
		}
	}
	for _, name := range runner.NamedBuildFlags {
		c.Flags().Func(name, "as for go build", passOn("-"+name+"="))
	}
	for _, name := range runner.NamedBuildSwitches {
		c.Flags().BoolFunc(name, "as for go build", passOn("-"+name+"="))
	}
	c.Flags().Func("build-flag", "any other `flag` for go build; may be repeated", passOn(""))
	c.Flags().BoolVar(&c.short, "short", false, "as for go test")
	c.Flags().StringVar(&c.skip, "skip", "", "as for go test: leave out the benchmarks and tests that match a `regexp`")
}

func (c *command) addSideFlag() {
	c.Flags().StringArrayVar(&c.sides, "side", nil, "a `build` to compare: 'NAME: [revision] VAR=value -buildflag'; may be repeated")
}

func (c *command) addBenchFlag() {
	parsed(c, "bench", &c.config.Bench, flagvalue.Bench, "take the Go benchmarks that match a `regexp`, as go test does")
}

func (c *command) addSeedFlag() {
	parsed(c, "seed", &c.config.Seed, flagvalue.Optional(flagvalue.Seed), "the `number` that seeds the inputs, the layouts and the order (default random)")
}

// addCellFlags adds the flags that choose cells, and their experiments' inputs.
func (c *command) addCellFlags() {
	const largestPool = 1 << 24
	f := c.Flags()
	f.StringVar(&c.config.Matrix, "matrix", "", "the cells, by a matrix's `name` (see abbench list) or a TOML file")
	f.StringArrayVar(&c.config.Axes, "axis", nil, "set an axis's values: `name=a,b`; may be repeated")
	parsed(c, "filter", &c.config.Filter, regexp.Compile, "keep only the cells whose names match a `regexp`")
	parsed(c, "pool", &c.config.Pool, flagvalue.Between(1, largestPool), "the `number` of inputs that an experiment goes through (default its own, or automatic)")
	f.StringVar(&c.config.Gate.From, "gate", "", "the threshold for gated code: a number, or a calibration's `record`")
	f.BoolVar(&c.config.Gate.Stepped, "stepped", false, "with --gate, take the record's stepped gate")
	f.BoolVar(&c.config.Gate.Force, "force", false, "with --gate, accept a record from another CPU")
}

// addRecordFlags adds what every command that measures has.
func (c *command) addRecordFlags() {
	parsed(c, "budget", &c.config.Budget, flagvalue.Duration, "the `time` for measuring; building is extra (default by the number of cells)")
	parsed(c, "benchtime", &c.config.BenchTime, flagvalue.BenchTime, "the `time` of a whole run, as for go test (default 1s)")
	parsed(c, "precision", &c.config.Precision, flagvalue.PercentFrom(0.01), "the least change, in `percent`, that is called faster or slower (default 1%)")
	c.addSeedFlag()
	c.addWorkerFlags()
	c.addOutputFlags("a new one under .abbench")
}

func (c *command) addSweepFlags() {
	parsed(c, "cpu", &c.config.CPUs, flagvalue.CPUs, "a `list` of values of GOMAXPROCS, such as 1,4 (default 1, or all CPUs for parallel code)")
	c.Flags().StringVar(&c.config.Along, "along", "", "the numeric `axis` along which to look for crossings")
}

// addComparisonFlags adds all that run and compare share.
func (c *command) addComparisonFlags() {
	c.addCellFlags()
	c.addBenchFlag()
	c.addSideFlag()
	c.addRecordFlags()
	c.addSweepFlags()
	c.addPackageFlags()
	c.Flags().BoolVar(&c.profile, "profile", false, "afterwards, write a CPU profile of each variant in each cell")
}

func (c *command) addOutputFlags(defaultFolder string) {
	c.Flags().StringVar(&c.out, "out", "", "the `folder` for the files (default "+defaultFolder+")")
	c.addFormatFlag(report.Formats...)
	parsed(c, "fail-over", &c.failOver, flagvalue.Optional(flagvalue.Percent), "exit 1 if an interval shows a cell slower by more than this `percent`")
}

// addFormatFlag offers some formats, of which the first is the default.
func (c *command) addFormatFlag(formats ...string) {
	c.format = formats[0]
	parsed(c, "format", &c.format, flagvalue.Format(formats), "the `name` of what to print: "+strings.Join(formats, ", "))
	_ = c.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}
