package progress

import (
	"strings"
	"testing"
	"time"
)

func TestLogGetsALineForEachKindOfActivity(t *testing.T) {
	var log strings.Builder
	d := New(&log)
	d.Show("building p", 0, 0)
	d.Show("checking a", time.Second, 10*time.Second)
	d.lastLine = time.Now().Add(time.Hour) // however slow the machine, the next line is not due
	d.Show("checking b", 2*time.Second, 10*time.Second)
	d.Show("round 1", 20*time.Second, 10*time.Second)
	if want := "building p\n10%, 9s left: checking a\n99%, finishing: round 1\n"; log.String() != want {
		t.Errorf("got %q", &log)
	}
}
