package discover

import (
	"slices"
	"testing"
)

func TestDifferentFiles(t *testing.T) {
	type files = map[string]digest
	x, y := digest{1}, digest{2}
	for name, c := range map[string]struct {
		a, b    files
		written []string
		want    []string
	}{
		"same":       {a: files{"f": x}, b: files{"f": x}},
		"renamed":    {a: files{"f": x}, b: files{"g": x}},
		"edited":     {a: files{"f": x}, b: files{"f": y}, want: []string{"f"}},
		"one more":   {a: files{"f": x}, b: files{"f": x, "g": y}, want: []string{"g"}},
		"read twice": {a: files{"f": x, "copy": x}, b: files{"f": x}, want: []string{"copy"}},
		"an output":  {a: files{"log": x}, written: []string{"log"}},
	} {
		got := differentFiles(inputUse{files: c.a}, inputUse{files: c.b, written: c.written})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
