package runner

import (
	"errors"

	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/measure"
)

// A BudgetError is a budget that is too small for its cells.
type BudgetError = measure.BudgetError

// A ToolError is what go or git wrote when it failed.
type ToolError = compile.ToolError

// A MismatchError is a check that failed, as when two variants' outputs differ.
type MismatchError struct {
	// Description names the cell, the seed and the fault.
	Description string
	// Command shows the fault again.
	Command string
}

func (e *MismatchError) Error() string { return e.Description + "\nTo reproduce: " + e.Command }

// A redactedError is an error whose message has had secrets taken out.
type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }
func (e *redactedError) Unwrap() error { return e.cause }

// publicError returns an error as a job's caller gets it: without secrets, and with
// the command that reproduces a mismatch. Joined errors stay apart.
func (j *job) publicError(err error) error {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []error
		for _, part := range joined.Unwrap() {
			all = append(all, j.publicError(part))
		}
		return errors.Join(all...)
	}
	message := j.secrets.Output(err.Error())
	var mismatch *measure.Mismatch
	if errors.As(err, &mismatch) {
		return &MismatchError{Description: sideOf(mismatch.Experiment) + message, Command: j.checkCommand(mismatch)}
	}
	var tool *ToolError
	if errors.As(err, &tool) {
		tool.Output = j.secrets.Output(tool.Output)
	}
	if message != err.Error() {
		return &redactedError{message, err}
	}
	return err
}
