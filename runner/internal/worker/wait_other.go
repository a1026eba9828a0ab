//go:build !linux

package worker

import (
	"os"
	"time"
)

// A waiter reads requests. Where the system can, the coordinator stops the
// process between them, so no backlog builds up.
type waiter struct {
	*os.File
	backlog time.Duration
}

func newWaiter(fd uintptr) *waiter { return &waiter{File: os.NewFile(fd, "requests")} }

// Only Linux tells code that waits from code that was made to.
type stretch struct{}

func currentStretch() stretch  { return stretch{} }
func (stretch) unbroken() bool { return false }
