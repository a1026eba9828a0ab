package discover

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/abbench/abbench/runner/internal/compile"
)

// testCode is the declarations of a package's test files, by name. A method goes
// with its type.
type testCode struct {
	// tokens holds each declaration without its comments and spacing.
	tokens map[string][]string
	// mentions holds the names that each declaration may refer to.
	mentions map[string][]string
	// used keeps the results of usedBy.
	used map[string]string
}

// startUp names the test code that runs before any benchmark.
var startUp = []string{"TestMain", "init"}

// readTestCode disregards build tags, since a side's tags are no edit of the code.
// It leaves out the files that cannot be read, which the compiler reports.
func readTestCode(p compile.Package) *testCode {
	c := newTestCode()
	for _, name := range p.AllTestFiles() {
		if source, err := p.ReadFile(name); err == nil {
			c.addFile(source)
		}
	}
	return c
}

func newTestCode() *testCode {
	return &testCode{tokens: map[string][]string{}, mentions: map[string][]string{}, used: map[string]string{}}
}

func (c *testCode) addFile(source []byte) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		return
	}
	declare := func(name string, node ast.Node) {
		c.tokens[name] = append(c.tokens[name], tokensOf(source[node.Pos()-file.FileStart:node.End()-file.FileStart]))
		c.mentions[name] = append(c.mentions[name], globalsIn(file, node)...)
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			declare(ownerOf(decl), decl)
		case *ast.GenDecl:
			for _, s := range decl.Specs {
				for _, name := range namesOf(s) {
					declare(name, extentOf(decl, s))
				}
			}
		}
	}
	delete(c.tokens, "_")
	delete(c.mentions, "_")
}

// ownerOf returns a function's name, or that of a method's type.
func ownerOf(decl *ast.FuncDecl) string {
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if id, ok := node.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return decl.Name.Name
}

func namesOf(s ast.Spec) []string {
	var names []string
	switch s := s.(type) {
	case *ast.TypeSpec:
		names = append(names, s.Name.Name)
	case *ast.ValueSpec:
		for _, id := range s.Names {
			names = append(names, id.Name)
		}
	}
	return names
}

// extentOf returns the syntax that gives a name its meaning. For a constant that
// repeats an earlier line, as with iota, that is the whole group.
func extentOf(decl *ast.GenDecl, s ast.Spec) ast.Node {
	if value, ok := s.(*ast.ValueSpec); ok && decl.Tok == token.CONST && len(value.Values) == 0 {
		return decl
	}
	return s
}

// globalsIn returns the names in some syntax, less those of local variables.
func globalsIn(file *ast.File, root ast.Node) []string {
	var names []string
	for node := range ast.Preorder(root) {
		id, ok := node.(*ast.Ident)
		if ok && (id.Obj == nil || id.Obj == file.Scope.Lookup(id.Name)) {
			names = append(names, id.Name)
		}
	}
	return names
}

// tokensOf spells code so that formatting makes no difference.
func tokensOf(source []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var text strings.Builder
	for {
		_, kind, literal := s.Scan()
		switch kind {
		case token.EOF:
			return text.String()
		case token.SEMICOLON, token.COMMA: // they come and go with line breaks
		default:
			text.WriteString(kind.String() + literal + " ")
		}
	}
}

// usedBy returns the code of a function, and of all in the test files that it may use.
func (c *testCode) usedBy(function string) string {
	if text, ok := c.used[function]; ok {
		return text
	}
	seen := map[string]bool{}
	var visit func(names []string)
	visit = func(names []string) {
		for _, name := range names {
			if !seen[name] {
				seen[name] = true
				visit(c.mentions[name])
			}
		}
	}
	visit([]string{function})
	visit(startUp)
	var parts []string
	for name := range seen {
		parts = append(parts, c.tokens[name]...)
	}
	slices.Sort(parts)
	c.used[function] = strings.Join(parts, "\n")
	return c.used[function]
}

// differs reports whether both have a function, and it may do other things in one.
func (c *testCode) differs(other *testCode, function string) bool {
	return c.tokens[function] != nil && other.tokens[function] != nil && c.usedBy(function) != other.usedBy(function)
}
