package discover

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// stubMessage starts the panic of a function whose body had to go.
const stubMessage = "this test code does not compile on this side: "

// testFiles are one side's tests, on their way to compiling in another side's package.
type testFiles struct {
	source map[string][]byte // by name
	// firstObjection is the first of the compiler's errors that led to a cut.
	firstObjection string
}

// diagnostic matches a compiler's error in a test file: the name, then the line.
var diagnostic = regexp.MustCompile(`(?m)([^\s/\\]+_test\.go):(\d+)(?::\d+)?: .*$`)

// A cut replaces part of a file. It keeps every line where it was, so that later
// messages still point into the original.
type cut struct {
	from, to int
	with     string
}

// prune takes out what the compiler's output objects to, and reports whether
// there was anything. A function loses only its body, to a panic: what calls it
// then fails aloud, rather than doing less work than it does on its own side.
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
		pruned := applyCuts(t.source[name], own)
		changed = changed || !bytes.Equal(pruned, t.source[name])
		t.source[name] = pruned
	}
	return changed
}

// applyCuts works from the end, so that offsets stay valid, and leaves out a cut
// that overlaps one already made.
func applyCuts(source []byte, cuts []cut) []byte {
	slices.SortStableFunc(cuts, func(a, b cut) int { return b.from - a.from })
	limit := len(source)
	for _, c := range cuts {
		if c.to > limit {
			continue
		}
		lines := bytes.Repeat([]byte("\n"), bytes.Count(source[c.from:c.to], []byte("\n")))
		source = slices.Concat(source[:c.from], []byte(c.with), lines, source[c.to:])
		limit = c.from
	}
	return source
}

// cutFor returns the cut that removes the code on a line.
func cutFor(source []byte, line int, objection string) (cut, bool) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return cut{}, false
	}
	// over returns a cut of some syntax, and whether that includes the line.
	over := func(from, to token.Pos, with string) (cut, bool) {
		start := positions.PositionFor(from, false)
		end := positions.PositionFor(to, false)
		return cut{start.Offset, end.Offset, with}, start.Line <= line && line <= end.Line
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			whole, ok := over(decl.Pos(), decl.End(), "")
			if !ok {
				continue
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
			start := decl.Pos()
			if decl.Doc != nil {
				start = decl.Doc.Pos() // it may hold go:embed
			}
			with := ""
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
