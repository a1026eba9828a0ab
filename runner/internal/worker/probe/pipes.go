package probe

import (
	"fmt"
	"os"
)

// The environment variables that make a process a worker. Each holds the
// handles of two pipes: one from the coordinator, and one to it.
const (
	ExperimentVariable = "ABBENCH_WORKER"
	BenchmarkVariable  = "ABBENCH_GO_WORKER"
)

// SurveyVariable asks a benchmark worker to report the files that it opens.
const SurveyVariable = "ABBENCH_SURVEY"

// Pipes returns the pipes that variable names, and false if it is not set. Call
// it before any of the user's code runs, so that no child process inherits them.
func Pipes(variable string) (in, out uintptr, ok bool) {
	handles := os.Getenv(variable)
	if handles == "" {
		return 0, 0, false
	}
	_, err := fmt.Sscan(handles, &in, &out)
	Must(err)
	Must(os.Unsetenv(variable))
	keepFromChildren(in)
	keepFromChildren(out)
	exitWithCoordinator()
	return in, out, true
}

// Must ends a worker that has lost its coordinator.
func Must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "abbench worker:", err)
		os.Exit(2)
	}
}
