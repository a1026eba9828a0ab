package compile

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
)

// Parse returns the syntax of some of the package's files, as far as it can be
// read. What cannot is for the compiler to explain.
func (p Package) Parse(names []string) []*ast.File {
	var files []*ast.File
	for _, name := range names {
		if f, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution); f != nil {
			files = append(files, f)
		}
	}
	return files
}

// Functions returns the names of the test files' functions that start with prefix.
func (p Package) Functions(prefix string) []string {
	var names []string
	for _, f := range p.Parse(p.TestFiles()) {
		for _, decl := range f.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && strings.HasPrefix(fn.Name.Name, prefix) {
				names = append(names, fn.Name.Name)
			}
		}
	}
	return names
}

// Exactly returns the -run or -bench pattern for one test or benchmark.
func Exactly(name string) string {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}
