package variants

import (
	"fmt"
	"strings"
	"testing"

	"github.com/abbench/abbench/runner/ab"
)

// These tests are also how `abbench run ./variants` finds the experiments.

func TestDense(t *testing.T)         { ab.Run(t, dense()) }
func TestSparse(t *testing.T)        { ab.Run(t, sparse()) }
func TestChecks(t *testing.T)        { ab.Run(t, checks()) }
func TestPaths(t *testing.T)         { ab.Run(t, paths()) }
func TestGate(t *testing.T)          { ab.Run(t, gate()) }
func TestDecimalParse(t *testing.T)  { ab.Run(t, decimalParse()) }
func TestDecimalCast(t *testing.T)   { ab.Run(t, decimalCast()) }
func TestDecimalOracle(t *testing.T) { ab.Run(t, decimalOracle()) }

// complaints is an ab.T that keeps what it is told.
type complaints struct {
	*testing.T
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestCheckCatchesBothDefectsOfTheOldParser(t *testing.T) {
	startedByAbbench := ab.Serve(func() []ab.Declared { return nil })
	if startedByAbbench {
		t.Skip("these experiments are meant to fail, so they are not for abbench")
	}
	const twoToThe254 = "28948022309329048855892746252171976963317496166410141009864396001978282409984"
	for want, defect := range map[string]literal{
		"is 0 against 1111": {text: "0." + strings.Repeat("1", 80), precision: 38, scale: 4},
		"is 12 against 0":   {text: twoToThe254 + ".123", precision: 38, scale: 2},
	} {
		e, c := decimalParse(), &complaints{T: t}
		e.EdgeCases = func() []literal { return []literal{defect} }
		ab.Run(c, e)
		if !strings.Contains(c.text, "old and new differ") || !strings.Contains(c.text, want) {
			t.Errorf("%s: the check said %q, want %q", defect.text, c.text, want)
		}
	}
}
