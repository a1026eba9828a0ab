package process

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// inherit passes the pipes to cmd and returns their handles there.
func inherit(cmd *exec.Cmd, requests, replies *os.File) (string, error) {
	handles := []syscall.Handle{syscall.Handle(requests.Fd()), syscall.Handle(replies.Fd())}
	for _, h := range handles {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return "", err
		}
	}
	cmd.SysProcAttr.AdditionalInheritedHandles = handles
	return fmt.Sprint(uintptr(handles[0]), uintptr(handles[1])), nil
}

func killGroup(p *os.Process) error { return p.Kill() }

// Windows has no supported way to stop a process, so a waiting worker may collect.
func freeze(*os.Process) {}
func thaw(*os.Process)   {}
