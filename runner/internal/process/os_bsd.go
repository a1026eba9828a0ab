//go:build unix && !linux

package process

import "syscall"

// A stopped worker cannot notice that its coordinator is gone. In a group of its
// own it need not: the kernel hangs up on an orphaned group that is stopped.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func adopt(int) {}
