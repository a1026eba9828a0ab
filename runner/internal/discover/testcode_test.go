package discover

import (
	"strings"
	"testing"
)

func TestChangesToABenchmarksCode(t *testing.T) {
	const original = `package p
const size = 10
var tests = []int{1}
type input struct{}
func (*input) fill() { _ = size + 2 }
func TestOther(t *testing.T) { _ = tests }
func BenchmarkA(b *testing.B) { tests := new(input); tests.fill(); f(3, 4) }
`
	read := func(source string) *testCode {
		c := newTestCode()
		c.addFile([]byte(source))
		return c
	}
	for _, c := range []struct {
		name, from, to string
		want           bool
	}{
		{"its body", "f(3, 4)", "f(3, 5)", true},
		{"a method that it calls", "size + 2", "size + 3", true},
		{"a constant behind that", "size = 10", "size = 11", true},
		{"a new TestMain", "func TestOther", "func TestMain", true},
		{"comments and line breaks", "f(3, 4)", "f( // three\n3,\n4,\n)\n", false},
		{"another test", "_ = tests }", "_ = tests[0] }", false},
		{"a global with a local's name", "{1}", "{2}", false},
		{"a benchmark that is new", "BenchmarkA", "BenchmarkB", false},
	} {
		edited := strings.Replace(original, c.from, c.to, 1)
		if got := read(original).differs(read(edited), "BenchmarkA"); got != c.want || edited == original {
			t.Errorf("%s: differs is %v", c.name, got)
		}
	}
}
