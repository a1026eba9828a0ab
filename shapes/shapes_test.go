package shapes

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]float64{
		"1k": 1000, "1K": 1000, "1_000": 1000, "1e6": 1e6, "4Ki": 4096, "1.1k": 1100, "1M": 1e6, "8 k": 8000,
		"1/16": 0.0625, "5%": 0.05, ".5": 0.5, "-3": -3, "010": 10, "1/010": 0.1,
	} {
		if got, err := ParseNumber(text); err != nil || got != want {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "k", "1,000", "1__0", "0x10", "NaN", "Inf", "1/0", "1e999", "1kk"} {
		if got, err := ParseNumber(text); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%q: got %v, %v; want an error that quotes it", text, got, err)
		}
	}
	for _, text := range []string{"1.5", "1e30"} {
		if got, err := ParseInteger(text); err == nil {
			t.Errorf("%q: got the integer %d", text, got)
		}
	}
}

func TestNumbersSurviveACell(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, n := rapid.Float64Range(-1e18, 1e18).Draw(t, "x"), rapid.Int().Draw(t, "n")
		if c := (Cell{P("x", x), P("n", n)}); c.Float("x") != x || c.Int("n") != n {
			t.Fatalf("%v and %v became %v", x, n, c)
		}
	})
}

func TestLog(t *testing.T) {
	if got := Log("n", 3, 20).Values; !slices.Equal(got, []string{"3", "6", "12", "20"}) {
		t.Errorf("got %v", got)
	}
}

func TestVaryMergesCellsThatBecomeAlike(t *testing.T) {
	cells, err := Vary(Cross(Of("n", 1, 2), Of("kind", "a", "b")), Of("n", 7))
	if err != nil || len(cells) != 2 || cells[0].Name() != "n=7/kind=a" || cells[1].Name() != "n=7/kind=b" {
		t.Errorf("got %v, %v", cells, err)
	}
}

func TestHugeMatrixIsRefusedUnlisted(t *testing.T) {
	var m Matrix
	for _, name := range strings.Split("abcdefghijkl", "") {
		m.Axes = append(m.Axes, Log(name, 1, 1<<30))
	}
	if _, err := m.Expand(); !errors.Is(err, ErrTooManyCells) {
		t.Errorf("got %v", err)
	}
}

func TestTextAxisRefusesAnUnknownValue(t *testing.T) {
	_, err := Of("kind", "radix", "quick").Parse([]string{" quick", "radiks"})
	var unknown *UnknownValueError
	if !errors.As(err, &unknown) || unknown.Value != "radiks" || len(unknown.Known) != 2 {
		t.Errorf("got %v", err)
	}
}

func TestGateStepsWithSize(t *testing.T) {
	g := Gate{At: 1, Size: "n", Steps: []Step{{From: 100, At: 2}, {From: 1000, At: 3}}}
	for size, want := range map[int]float64{99: 1, 100: 2, 999: 2, 1000: 3} {
		if got := g.Threshold(Cell{P("n", size)}); got != want {
			t.Errorf("n=%d: got %v, want %v", size, got, want)
		}
	}
	if got := g.Threshold(nil); got != 1 {
		t.Errorf("a cell without a size got %v", got)
	}
}
