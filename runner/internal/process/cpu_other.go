//go:build !linux

package process

import "os/exec"

// Only Linux pins processes and reports their memory here.

func affinity() []int                      { return nil }
func divide(cpus []int) (int, []int)       { return 0, cpus }
func threadsOf(int) []int                  { return nil }
func confine([]int, ...int)                {}
func startOn(cmd *exec.Cmd, _ []int) error { return cmd.Start() }
func residentBytes(int) int64              { return 0 }
func expendable(int)                       {}

// AvailableMemory returns 0, which stands for unknown.
func AvailableMemory() int64 { return 0 }
