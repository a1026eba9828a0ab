package compile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/abbench/abbench/runner/internal/process"
)

// A ToolError is what go or git wrote when it failed, word for word.
type ToolError struct{ Output string }

func (e *ToolError) Error() string { return e.Output }

// tool runs a program in dir, with env added to the environment, and returns its
// standard output.
func tool(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	cmd := process.Child(ctx, name, args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	var exit *exec.ExitError
	switch err := process.Run(cmd); {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.As(err, &exit) && stderr.Len() > 0:
		return "", &ToolError{strings.TrimSpace(stderr.String())}
	case err != nil:
		return "", fmt.Errorf("running %s: %w", name, err)
	}
	return stdout.String(), nil
}
