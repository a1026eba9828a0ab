package discover

import (
	"testing"

	"github.com/abbench/abbench/runner/internal/worker/probe"
)

func TestAFailureNamesEverySideThatHasIt(t *testing.T) {
	fails := func(side, log string) entrant {
		return entrant{variant: side, finding: Finding{State: probe.Failed, Log: log}}
	}
	for want, entrants := range map[string][]entrant{
		"the benchmark failed: x":                                {fails("head", "x")},
		"b: the benchmark failed: x":                             {{variant: "a"}, fails("b", "x")},
		"a and b: the benchmark failed: goroutine 7":             {fails("a", "goroutine 7"), fails("b", "goroutine 19")},
		"a: the benchmark failed: x\nb: the benchmark failed: y": {fails("a", "x"), fails("b", "y")},
	} {
		if got := (row{entrants: entrants}).failure(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
