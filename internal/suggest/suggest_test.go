package suggest

import "testing"

func TestMessages(t *testing.T) {
	known := []string{"quick", "default"}
	names := []string{"sort/kind=radix"}
	for want, err := range map[string]error{
		`unknown matrix "defoult": did you mean "default"? (known: quick, default)`:                   Unknown("matrix", "defoult", known),
		`unknown matrix "enormous" (known: quick, default)`:                                           Unknown("matrix", "enormous", known),
		`unknown axis "n": there are none`:                                                            Unknown("axis", "n", nil),
		`--filter "radiks" matches nothing: did you mean "radix"? (names are like "sort/kind=radix")`: NoMatch("--filter", "radiks", names),
		`--filter "enormous" matches nothing (names are like "sort/kind=radix")`:                      NoMatch("--filter", "enormous", names),
		`--bench "radix" matches nothing (names are like "sort/kind=radix")`:                          NoMatch("--bench", "radix", names),
		`--bench "X" matches nothing`:                                                                 NoMatch("--bench", "X", nil),
	} {
		if err.Error() != want {
			t.Errorf("got %s\nwant %s", err, want)
		}
	}
}
