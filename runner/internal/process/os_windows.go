package process

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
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
func pauseGroup(*os.Process)  {}
func resumeGroup(*os.Process) {}

// workerJob returns a job object that ends its processes when this one ends.
var workerJob = sync.OnceValues(func() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return job, err
})

// adopt ties a worker's life to this process's. Where that fails, the worker still
// ends when it next reads from its pipe.
func adopt(pid int) {
	job, err := workerJob()
	if err != nil {
		return
	}
	worker, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return
	}
	_ = windows.AssignProcessToJobObject(job, worker)
	_ = windows.CloseHandle(worker)
}
