// Package tool runs the programs that a build needs: go, git and the linker.
package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/abbench/abbench/runner/internal/process"
)

// An Error is what a tool wrote when it failed, word for word.
type Error struct{ Output string }

func (e *Error) Error() string { return e.Output }

// Refused reports whether a tool ran and said no, as opposed to not starting or
// being interrupted.
func Refused(err error) bool {
	var refusal *Error
	return errors.As(err, &refusal)
}

// A Tool is a program, and the place where it runs.
type Tool struct {
	Path string
	Dir  string
	// Env is added to this process's environment. The last of a repeated name holds.
	Env []string
}

// Run returns what the tool wrote to its standard output and its standard error.
func (t Tool) Run(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	var out, log bytes.Buffer
	cmd := process.Child(ctx, t.Path, args...)
	cmd.Dir = t.Dir
	cmd.Env = append(cmd.Environ(), t.Env...)
	cmd.Stdout = &out
	cmd.Stderr = &log
	err = process.Run(cmd)

	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return "", "", ctx.Err()
	case errors.As(err, &exit) && log.Len() > 0:
		return "", "", &Error{strings.TrimSpace(log.String())}
	case errors.As(err, &exit):
		return "", "", &Error{fmt.Sprintf("%s: %v", t.Path, err)}
	case err != nil:
		return "", "", fmt.Errorf("running %s: %w", t.Path, err)
	}
	return out.String(), log.String(), nil
}

// Output returns what the tool wrote to its standard output, less the final newline.
func (t Tool) Output(ctx context.Context, args ...string) (string, error) {
	out, _, err := t.Run(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}
