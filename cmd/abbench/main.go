// Abbench times variants of Go code against each other, after checking on sample
// inputs that their outputs are equal. See `abbench help`, and docs/commands.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/variants"
	"github.com/abbench/abbench/variants/selftest"
)

// The exit statuses. If several apply, the highest.
const (
	exitRegression  = 1
	exitFailure     = 2
	exitMismatch    = 3
	exitInterrupted = 130
)

// A worker's one argument says which of abbench's own experiments it serves.
const (
	builtIns  = "built-in"
	selfTests = "selftest"
)

func ownExperiments() []ab.Declared {
	if os.Args[1] == selfTests {
		return selftest.Experiments()
	}
	return variants.All()
}

func main() {
	if !ab.Serve(ownExperiments) {
		os.Exit(run())
	}
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	root := newRoot()
	root.SetArgs(withDoubleDashes(root, os.Args[1:]))
	status := complain(root.ExecuteContext(ctx), ctx.Err())
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "abbench: interrupted")
		return exitInterrupted
	}
	return status
}

// complain prints each of the errors that err joins, other than the interruption,
// which may be nil. It returns the exit status.
func complain(err, interruption error) (status int) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range several.Unwrap() {
			status = max(status, complain(err, interruption))
		}
		return status
	}
	if err == nil || errors.Is(err, interruption) {
		return 0
	}
	// A compiler's message starts on a line of its own, where editors look for it.
	var tool *runner.ToolError
	if !errors.As(err, &tool) || tool.Output != err.Error() {
		fmt.Fprint(os.Stderr, "abbench: ")
	}
	fmt.Fprintln(os.Stderr, err)
	switch {
	case errors.As(err, new(*runner.MismatchError)):
		return exitMismatch
	case errors.Is(err, errRegression):
		return exitRegression
	}
	return exitFailure
}
