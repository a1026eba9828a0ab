package process

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestBreaches(t *testing.T) {
	for _, c := range []struct {
		waited, idle time.Duration
		held         int64
		sharers      int64
		inCompany    bool
		want         string
	}{
		{waited: 59 * time.Second, idle: time.Minute, held: 100, want: "<nil>"},
		{waited: time.Minute, want: "--timeout"},
		{waited: time.Minute, sharers: 2, want: "<nil>"},
		{idle: blockedAfter, inCompany: true, want: ErrBlocked.Error()},
		{held: 101, want: "--memory"},
	} {
		p := Process{supervisor: &Supervisor{Timeout: time.Minute, Memory: 100}}
		p.sharers.Store(c.sharers)
		p.inCompany.Store(c.inCompany)
		if got := fmt.Sprint(p.breach(c.waited, c.idle, c.held)); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
