package flagvalue

import (
	"fmt"
	"strings"
	"testing"
)

// try checks what a parser makes of each text: a value, or words of its error after "!".
func try[T any](t *testing.T, parse func(string) (T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		value, err := parse(text)
		complaint, isBad := strings.CutPrefix(want, "!")
		if isBad && (err == nil || !strings.Contains(err.Error(), complaint)) || !isBad && (err != nil || fmt.Sprint(value) != want) {
			t.Errorf("%q: got %v, %v; want %s", text, value, err, want)
		}
	}
}

func TestValues(t *testing.T) {
	try(t, Percent, map[string]string{
		"5": "0.05", "5%": "0.05", "5 %": "0.05", "0.5%": "0.005", "0": "0",
		"0.05": "!could mean 0.05% or 5%", "-1": "!write a", "5%%": "!write a",
	})
	try(t, PercentFrom(1), map[string]string{"1": "0.01", "0.5%": "!from 1%", "100": "!below 100%"})
	try(t, Seed, map[string]string{"0": "0", "1k": "1000", "-1": "!from 0", "1e17": "!from 0"})
	try(t, CPUs, map[string]string{"1,4, 1": "[1 4]", "0": "!from 1", "1,": "!not a number"})
	try(t, Bytes, map[string]string{"2MiB": "2097152", "4G": "4000000000", "512": "!at least 1MiB"})
	try(t, BenchTime, map[string]string{"200ms": "200ms", "2": "2s", "100x": "!not the same count", "0": "!not a length"})
	try(t, Bench, map[string]string{"": ".", "A/b": "A/b", "(": "!missing closing"})
	try(t, Format([]string{"text", "markdown"}), map[string]string{"MD": "markdown", "txt": `!did you mean "text"`})
}
