//go:build !linux

package process

import (
	"errors"
	"os/exec"
	"time"
)

// Only Linux pins processes and reports what they use here.

func affinity() []int                    { return nil }
func describeCPUs([]int) []cpu           { return nil }
func threadsOf(int) []int                { return nil }
func confine(_, _ []int)                 {}
func startOnAllCPUs(cmd *exec.Cmd) error { return cmd.Start() }
func setRealTime(int, uint32) error      { return errors.ErrUnsupported }
func mayUseRealTime() bool               { return false }
func machineBusyTime() time.Duration     { return 0 }
func queueTime(int) time.Duration        { return 0 }
func usageOf(int) usage                  { return usage{} }

// AvailableMemory returns 0, which stands for unknown.
func AvailableMemory() int64 { return 0 }
