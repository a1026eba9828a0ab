package compile

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// wrapperArgument marks a start of abbench by `go test -toolexec`.
const wrapperArgument = "abbench-toolexec"

// A linkCommand is how the go command ran the linker.
type linkCommand struct {
	Dir       string
	Args, Env []string
}

// WrapTool must be the first thing that main does. When the go command starts
// this program in place of one of its tools, it runs the tool, notes how the
// linker was called, and exits.
func WrapTool() {
	if len(os.Args) < 4 || os.Args[1] != wrapperArgument {
		return
	}
	var exit *exec.ExitError
	switch err := wrap(os.Args[2], os.Args[3:]); {
	case errors.As(err, &exit):
		os.Exit(max(1, exit.ExitCode()))
	case err != nil:
		fmt.Fprintln(os.Stderr, "abbench:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func wrap(notes string, args []string) error {
	if strings.TrimSuffix(filepath.Base(args[0]), ".exe") == "link" && slices.Contains(args, "-importcfg") {
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		if err := writeJSON(notes, linkCommand{dir, args, os.Environ()}); err != nil {
			return err
		}
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
