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
