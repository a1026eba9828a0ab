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

// Pausing and resuming can only fail on a worker that is gone, which receive reports.
func pauseGroup(p *os.Process)  { _ = syscall.Kill(-p.Pid, syscall.SIGSTOP) }
func resumeGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGCONT) }
