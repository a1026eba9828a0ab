//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit passes the pipes to cmd and returns their handles there.
func inherit(cmd *exec.Cmd, requests, replies *os.File) (string, error) {
	cmd.ExtraFiles = []*os.File{requests, replies}
	return "3 4", nil
}

func killGroup(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }

// freeze and thaw can only fail on a worker that is gone, which receive reports.
func freeze(p *os.Process) { _ = p.Signal(syscall.SIGSTOP) }
func thaw(p *os.Process)   { _ = p.Signal(syscall.SIGCONT) }
