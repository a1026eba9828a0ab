// Abbench times variants of Go code against each other, after proving that their
// outputs are equal. See `abbench help`, and docs/commands.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/abbench/abbench/runner/ab"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/suite"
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
const builtIns, selfTests = "built-in", "selftest"

func ownExperiments() []ab.Declared {
	if os.Args[1] == selfTests {
		return selftest.Experiments()
	}
	return variants.All()
}

func main() {
	build.WrapTool()
	if ab.Serve(ownExperiments) {
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(withDoubleDashes(root, args))
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "abbench: interrupted")
		return exitInterrupted
	}
	return complain(stderr, err)
}

// complain prints each of the errors that err joins, and returns the exit status.
func complain(stderr io.Writer, err error) (status int) {
	if err == nil {
		return 0
	}
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range several.Unwrap() {
			status = max(status, complain(stderr, err))
		}
		return status
	}
	// A compiler's message starts on a line of its own, where editors look for it.
	if tool := new(build.ToolError); !errors.As(err, &tool) || tool.Output != err.Error() {
		fmt.Fprint(stderr, "abbench: ")
	}
	fmt.Fprintln(stderr, err)
	switch {
	case errors.As(err, new(*suite.Mismatch)):
		return exitMismatch
	case errors.As(err, new(regression)):
		return exitRegression
	}
	return exitFailure
}
