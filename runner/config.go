// Package runner holds abbench's jobs: [Run], [Compare], [Calibrate], [Check], [List]
// and [Selftest].
//
// Each takes a [Config] and returns values. It plans the cells, measures them and
// analyses the replicates, and it neither prints nor saves anything.
package runner

import (
	"regexp"
	"time"

	"github.com/abbench/abbench/results"
)

// The values that a [Config] gets for the fields that it leaves out.
const (
	DefaultPrecision = 0.01
	DefaultBenchTime = time.Second // as for go test
	DefaultTimeout   = time.Minute
	DefaultMargin    = 0.15
	DefaultInputs    = 10
)

// A Config says what a job is to do. Any field may be left out, and most are the
// flags of the same names in docs/commands.md.
type Config struct {
	// Dir is the folder to work in, by default the current one.
	Dir string
	// Packages are patterns as the go command takes them.
	Packages []string
	// BuiltIns are what a job works on if there are no Packages.
	BuiltIns BuiltIns

	// Revisions are compared with each other, the first being the baseline. One by
	// itself is compared with the working tree, or is a range such as main..HEAD.
	Revisions []string
	// Sides come after the Revisions.
	Sides []Side
	// BuildFlags are for every side, such as "-tags=lab".
	BuildFlags []string
	// TestFlags are for every worker, spelt as for go test: "-short", "-size=5".
	TestFlags []string

	// Matrix is the name of a matrix, or the path of a matrix file.
	Matrix string
	// Axes replace the values of some axes, such as "rows=1k,8192".
	Axes []string
	// Filter must match a cell's name.
	Filter *regexp.Regexp
	// Bench chooses Go benchmarks, as for go test.
	Bench string
	// By is the key whose values tell sibling benchmarks apart.
	By string
	// Along is the axis along which to look for crossings.
	Along string
	// CPUs are values of GOMAXPROCS. Without any, it follows from what the code does.
	CPUs []int
	Gate GateChoice

	// Budget is the time for measuring. Without one, it suits the number of cells.
	Budget time.Duration
	// BenchTime is the length of a whole run.
	BenchTime time.Duration
	// Timeout is the longest that a worker may take over one request.
	Timeout time.Duration
	// Memory is the most bytes that one cell's workers may hold.
	Memory int64
	// Precision is the least change that earns a verdict: 0.01 is 1%.
	Precision float64
	// Seed is random if it is nil.
	Seed *uint64
	// Pool is how many inputs an experiment goes through, whatever it declares.
	Pool int
	// Margin is the lead that a calibration's special path must keep at the gate.
	Margin *float64
	// Inputs is how many seeds [Check] tries in each cell.
	Inputs int64
	// ProfileDir, if set, gets a CPU profile of each variant in each cell.
	ProfileDir string

	// Progress hears what is under way.
	Progress func(Progress)
}

// BuiltIns are experiments that are compiled into the calling program, which
// serves them with ab.Serve when it is started with Args.
type BuiltIns struct {
	Args []string
}

// A GateChoice replaces the threshold of the experiments that declare a gate.
type GateChoice struct {
	// From is a number, or the path of a calibration's record.
	From string
	// Stepped takes the record's stepped gate.
	Stepped bool
	// Force accepts a record from another CPU.
	Force bool
}

// Progress is what a job is doing.
type Progress struct {
	Activity string
	// Spent is how much of the Expected time has passed. Both are 0 for work of
	// unknown length, such as a build.
	Spent    time.Duration
	Expected time.Duration
}

// A Result is what a job measured. It holds even if the job also returns an error,
// so that no measured work is lost.
type Result struct {
	// Record is nil if there is nothing to keep.
	Record   *results.Record
	Profiles []Profile
}
