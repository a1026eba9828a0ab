package runner

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/measure"
	"github.com/abbench/abbench/runner/internal/redact"
	"github.com/abbench/abbench/shapes"
)

// The commands that do the jobs.
const (
	runJob       = "run"
	compareJob   = "compare"
	calibrateJob = "calibrate"
	checkJob     = "check"
	listJob      = "list"
	selftestJob  = "selftest"
)

// NamedBuildFlags are the build flags with a value that the command line has under
// their own names, and NamedBuildSwitches those without one.
var (
	NamedBuildFlags    = []string{"tags", "gcflags", "ldflags", "asmflags", "mod", "pgo"}
	NamedBuildSwitches = []string{"race", "trimpath"}
)

// speedVariables are the environment variables that change how fast Go code is.
var speedVariables = []string{
	"CC", "CGO_CFLAGS", "CGO_CXXFLAGS", "CGO_ENABLED", "CGO_LDFLAGS", "CXX", "GO386", "GOAMD64", "GOARCH", "GOARM", "GOARM64",
	"GODEBUG", "GOEXPERIMENT", "GOFIPS140", "GOFLAGS", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GOMIPS", "GOMIPS64", "GOPPC64",
	"GORISCV64", "GOTOOLCHAIN", "GOWORK",
}

// command returns the shell command that repeats the job.
func (j *job) command() string {
	c := j.Config
	c.Seed = &j.seed
	return commandLine(j.name, c, j.secrets)
}

// checkCommand returns the shell command that shows a mismatch again.
func (j *job) checkCommand(m *measure.Mismatch) string {
	c := Config{
		Packages: j.Packages, Sides: j.sidesToRepeat(), BuildFlags: j.BuildFlags, TestFlags: j.TestFlags,
		Matrix: j.matrixInUse, Axes: j.Axes, Gate: j.Gate, Timeout: j.Timeout, Memory: j.Memory, Pool: max(j.Pool, m.Pool),
	}
	if c.Matrix == shapes.DefaultMatrix {
		c.Matrix = ""
	}
	if m.Cell == nil {
		c.Filter = regexp.MustCompile("^" + regexp.QuoteMeta(m.Experiment.Name) + "(/|$)")
		c.Inputs = 2 // the fewest that show whether the seed matters
		return commandLine(checkJob, c, j.secrets)
	}
	if j.name == calibrateJob {
		// Calibration measures between the values that the matrix lists.
		for _, p := range m.Cell {
			if p.Kind != shapes.Text {
				c.Axes = append(slices.Clip(c.Axes), p.Axis+"="+p.Value)
			}
		}
	}
	c.Filter = regexp.MustCompile("^" + regexp.QuoteMeta(m.Experiment.CellName(m.Cell)) + "$")
	c.Seed = &m.Seed
	c.Inputs = 1
	return commandLine(checkJob, c, j.secrets)
}

// commandLine returns the shell command that does a job with c, after the variables
// that matter to it. Secrets are replaced by placeholders.
func commandLine(job string, c Config, secrets *redact.Secrets) string {
	var line []string
	for _, name := range speedVariables {
		if value := os.Getenv(name); value != "" {
			line = append(line, name+"="+quote(secrets.Variable(name, value)))
		}
	}
	w := words(slices.Concat([]string{"abbench", job}, c.Revisions, c.Packages))
	for _, s := range c.Sides {
		s.Env = secrets.Variables(s.Env)
		s.Flags = secrets.Flags(s.Flags)
		w.text("side", s.String())
	}
	for _, flag := range secrets.Flags(c.BuildFlags) {
		w.buildFlag(flag)
	}
	w.choiceOfCells(c)
	w.measuring(c)
	if len(c.TestFlags) > 0 {
		w = append(append(w, "--"), secrets.Flags(c.TestFlags)...)
	}
	for _, word := range w {
		line = append(line, quote(word))
	}
	return strings.Join(line, " ")
}

// quote makes one word for a POSIX shell.
func quote(word string) string {
	quoted := shellquote.Join(word)
	if strings.HasPrefix(quoted, "#") {
		return `\` + quoted // the library leaves it to start a comment
	}
	return quoted
}

// words are a command line, to which each method adds a flag unless its value is zero.
type words []string

func (w *words) choiceOfCells(c Config) {
	w.text("matrix", c.Matrix)
	for _, axis := range c.Axes {
		w.text("axis", axis)
	}
	w.text("bench", c.Bench)
	w.text("by", c.By)
	if c.Filter != nil {
		w.text("filter", c.Filter.String())
	}
	w.text("along", c.Along)
	var counts []string
	for _, n := range c.CPUs {
		counts = append(counts, strconv.Itoa(n))
	}
	w.text("cpu", strings.Join(counts, ","))
	w.text("gate", c.Gate.From)
	w.toggle("stepped", c.Gate.Stepped)
	w.toggle("force", c.Gate.Force)
}

func (w *words) measuring(c Config) {
	w.duration("budget", c.Budget)
	w.duration("benchtime", c.BenchTime)
	w.duration("timeout", c.Timeout)
	w.size("memory", c.Memory)
	w.integer("pool", int64(c.Pool))
	if c.Precision > 0 {
		w.percent("precision", c.Precision)
	}
	if c.Margin != nil {
		w.percent("margin", *c.Margin)
	}
	if c.Seed != nil {
		w.text("seed", strconv.FormatUint(*c.Seed, 10))
	}
	w.integer("inputs", c.Inputs)
}

func (w *words) buildFlag(flag string) {
	name := compile.FlagName(flag)
	_, value, hasValue := strings.Cut(flag, "=")
	switch {
	case slices.Contains(NamedBuildFlags, name) && hasValue:
		*w = append(*w, "--"+name, value)
	case slices.Contains(NamedBuildSwitches, name) && (!hasValue || value == "true"):
		w.toggle(name, true)
	default:
		w.text("build-flag", flag)
	}
}

func (w *words) text(name, value string) {
	if value != "" {
		*w = append(*w, "--"+name, value)
	}
}

func (w *words) toggle(name string, on bool) {
	if on {
		*w = append(*w, "--"+name)
	}
}

func (w *words) integer(name string, n int64) {
	if n != 0 {
		w.text(name, strconv.FormatInt(n, 10))
	}
}

func (w *words) size(name string, bytes int64) {
	const mebibyte = 1 << 20
	if bytes > 0 && bytes%mebibyte == 0 {
		w.text(name, strconv.FormatInt(bytes/mebibyte, 10)+"MiB")
	} else {
		w.integer(name, bytes)
	}
}

func (w *words) duration(name string, d time.Duration) {
	if d != 0 {
		w.text(name, d.String())
	}
}

func (w *words) percent(name string, share float64) {
	// Rounding undoes the error of the division by 100.
	const digits = 12
	w.text(name, shapes.FormatNumber(shapes.Round(100*share, digits))+"%")
}
