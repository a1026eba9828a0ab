package main

import (
	"strings"
	"testing"
)

func TestRowsThatDependOnLayoutAreSummedUpApart(t *testing.T) {
	truth := map[string]float64{"Chain": 2, "Moved": 1}
	classic := readings{"Chain": {{ratio: 2.02, called: true}}, "Moved": {{ratio: 1.08, called: true}}}
	ours := readings{"Chain": {{ratio: 2.004, called: true}}, "Moved": {{ratio: 1.004, offsetEffect: 0.16}}}
	var out strings.Builder
	if err := tabulateErrors(&out, truth, classic, ours); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{"free of layout 1.00% 0.20% 5.0 times", "dependent on layout 8.00% 0.40% 20.0 times"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestTimesAreReadWithoutTheCPUCount(t *testing.T) {
	times := map[string][]float64{}
	readTimes(times, []byte("BenchmarkA/n=1-8 10 2000000000 ns/op\n"))
	if got := times["A/n=1"]; len(got) != 1 || got[0] != 2 {
		t.Errorf("got %v", times)
	}
}
