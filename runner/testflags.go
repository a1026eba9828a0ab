package runner

import (
	"fmt"

	"github.com/abbench/abbench/runner/internal/compile"
)

// reservedFlags are the test flags that would fight with abbench's control of a
// worker, each with what to do instead.
var reservedFlags = map[string]string{
	"bench":        "use --bench",
	"benchtime":    "use --benchtime",
	"cpu":          "use --cpu",
	"count":        "--budget decides how many replicates there are",
	"run":          "no unrelated test runs. Choose with --bench or --filter",
	"list":         "use `abbench list`",
	"shuffle":      "every side must run its benchmarks in the same order",
	"fuzz":         "abbench does not fuzz",
	"cpuprofile":   "use --profile",
	"memprofile":   "all workers would write the same file",
	"blockprofile": "all workers would write the same file",
	"mutexprofile": "all workers would write the same file",
	"coverprofile": "all workers would write the same file",
	"trace":        "all workers would write the same file",
}

// checkTestFlags refuses a test flag that could not take effect.
func checkTestFlags(args []string) error {
	for _, arg := range args {
		name := compile.FlagName(arg)
		if advice, ok := reservedFlags[name]; ok {
			return fmt.Errorf("the test flag -%s cannot be passed on: %s", name, advice)
		}
	}
	return nil
}

// checkSideFlags refuses a flag in GOFLAGS, or among the build flags, that asks for
// another measurement than the job will make. As for go test, the command line overrides it.
func (j *job) checkSideFlags(flags []string) error {
	if j.name == checkJob || j.name == listJob {
		return nil // they time nothing
	}
	for _, flag := range flags {
		name := compile.FlagName(flag)
		var conflicts bool
		switch name {
		case "count":
			// People set -count=1, which is the default, to turn off the cache of test results.
			conflicts = flag != "-count=1"
		case "bench":
			conflicts = j.Bench == ""
		case "benchtime":
			conflicts = j.BenchTime == 0
		case "cpu":
			conflicts = len(j.CPUs) == 0
		}
		if conflicts {
			return fmt.Errorf("the test flag -%s cannot take effect in GOFLAGS or among build flags: %s", name, reservedFlags[name])
		}
	}
	return nil
}
