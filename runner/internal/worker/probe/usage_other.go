//go:build !linux

package probe

import (
	"runtime"
	"time"
)

// ExactProcessTime is false, since only Linux tells code that waits from code
// that is kept waiting. Nothing then relies on the functions below.
const ExactProcessTime = false

// A Stretch is a thread's run since it last chose to wait.
type Stretch struct{}

// Until reports whether the stretch went on unbroken until a later one was taken.
func (Stretch) Until(Stretch) (unbroken, sameThread bool, used time.Duration) { return false, false, 0 }

// CurrentStretch returns the calling thread's stretch.
func CurrentStretch() Stretch { return Stretch{} }

// ProcessTime returns the processor time that the process has used.
func ProcessTime() time.Duration { return 0 }

// residentBytes returns what the Go runtime holds of the system's memory. It
// gives memory back slowly, so that stands in for the recent peak too.
func residentBytes() (now, peak int64) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	held := int64(stats.Sys - stats.HeapReleased)
	return held, held
}

func resetPeak() bool { return true }
