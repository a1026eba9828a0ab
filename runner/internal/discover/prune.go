package discover

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/abbench/abbench/runner/internal/compile"
)

// stubMessage starts the panic of a function whose body had to go.
const stubMessage = "head's code does not compile against base: "

// testFiles are the head's tests, on their way to compiling in the base's package.
type testFiles struct {
	base           build.Package
	source         map[string][]byte // by name
	firstObjection string
}

func readTests(head, base build.Package) (*testFiles, error) {
	t := &testFiles{base: base, source: map[string][]byte{}}
	for _, name := range head.TestFiles() {
		source, err := os.ReadFile(filepath.Join(head.Dir, name))
		if err != nil {
			return nil, err
		}
		t.source[name] = source
	}
	return t, nil
}

func (t *testFiles) overlay() build.Overlay {
	overlay := build.Overlay{}
	for _, name := range t.base.TestFiles() {
		overlay[filepath.Join(t.base.Dir, name)] = nil
	}
	for name, source := range t.source {
		overlay[filepath.Join(t.base.Dir, name)] = source
	}
	return overlay
}

var diagnostic = regexp.MustCompile(`(?m)([^\s/\\]+_test\.go):(\d+)(?::\d+)?: (.*)$`)

// A cut replaces part of a file. It keeps every line where it was, so that later
// messages still point into the head's source.
type cut struct {
	from, to int
	with     string
}

// prune takes out what the compiler's output objects to, and reports whether
// there was anything. A function loses only its body, to a panic: what calls it
// then fails aloud, rather than doing less work than it does on the head.
func (t *testFiles) prune(output string) (changed bool) {
	cuts := map[string][]cut{}
	for _, m := range diagnostic.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(m[2]) // the pattern admits only digits
		if c, ok := cutFor(t.source[m[1]], line, m[0]); ok {
			cuts[m[1]] = append(cuts[m[1]], c)
			t.firstObjection = cmp.Or(t.firstObjection, m[0])
		}
	}
	for name, own := range cuts {
		slices.SortStableFunc(own, func(a, b cut) int { return b.from - a.from })
		source, limit := t.source[name], len(t.source[name])
		for _, c := range own {
			if c.to <= limit {
				lines := bytes.Repeat([]byte("\n"), bytes.Count(source[c.from:c.to], []byte("\n")))
				source, limit = slices.Concat(source[:c.from], []byte(c.with), lines, source[c.to:]), c.from
			}
		}
		changed = changed || !bytes.Equal(source, t.source[name])
		t.source[name] = source
	}
	return changed
}

func cutFor(source []byte, line int, objection string) (cut, bool) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return cut{}, false
	}
	over := func(from, to token.Pos, with string) (cut, bool) {
		a, b := positions.PositionFor(from, false), positions.PositionFor(to, false)
		return cut{a.Offset, b.Offset, with}, a.Line <= line && line <= b.Line
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			whole, ok := over(decl.Pos(), decl.End(), "")
			if !ok {
				break
			}
			// If a stub is still refused, the fault is in its signature.
			if decl.Body == nil || bytes.Contains(source[whole.from:whole.to], []byte(stubMessage)) {
				return whole, true
			}
			body, _ := over(decl.Body.Pos(), decl.Body.End(), "{ panic("+strconv.Quote(stubMessage+objection)+") }")
			return body, true
		case *ast.GenDecl:
			// Constants go together, since iota numbers them by their place.
			if decl.Lparen.IsValid() && decl.Tok != token.CONST {
				for _, s := range decl.Specs {
					if c, ok := over(s.Pos(), s.End(), blankImport(s, objection)); ok {
						return c, true
					}
				}
			}
			start, with := decl.Pos(), ""
			if decl.Doc != nil {
				start = decl.Doc.Pos() // it may hold go:embed
			}
			if len(decl.Specs) == 1 && blankImport(decl.Specs[0], objection) != "" {
				with = "import " + blankImport(decl.Specs[0], objection)
			}
			if c, ok := over(start, decl.End(), with); ok {
				return c, true
			}
		}
	}
	return cut{}, false
}

// blankImport keeps an import that has fallen out of use, for what its
// initialization does.
func blankImport(s ast.Spec, objection string) string {
	if imported, ok := s.(*ast.ImportSpec); ok && strings.Contains(objection, " and not used") {
		return "_ " + imported.Path.Value
	}
	return ""
}
