package discover

import (
	"go/ast"
	"path"
	"reflect"
	"slices"
	"strconv"

	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/shapes"
)

// abPath is the import path of package ab.
var abPath = path.Join(path.Dir(reflect.TypeFor[shapes.Cell]().PkgPath()), "runner", "ab")

// testsWithExperiments returns the tests that can reach package ab, directly or
// through helpers, so that no other test need run. It goes by names alone, and
// errs towards running a test.
func testsWithExperiments(p compile.Package, l compile.Listing) []string {
	users := map[string][]string{} // by name, the declarations that mention it
	var pending []string           // declarations that are known to reach ab
	for _, f := range p.Parse(slices.Concat(p.GoFiles, p.TestFiles())) {
		imports := importsReachingAB(f, p, l)
		forEachMention(f, func(declaration, mentioned string) {
			users[mentioned] = append(users[mentioned], declaration)
			if slices.Contains(imports, mentioned) {
				pending = append(pending, declaration)
			}
		})
	}
	reachesAB := map[string]bool{}
	for len(pending) > 0 {
		name := pending[0]
		pending = pending[1:]
		if !reachesAB[name] {
			reachesAB[name] = true
			pending = append(pending, users[name]...)
		}
	}
	return slices.DeleteFunc(p.Functions("Test"), func(name string) bool { return !reachesAB[name] })
}

// forEachMention visits every identifier in a file's functions and variables.
func forEachMention(f *ast.File, visit func(declaration, mentioned string)) {
	ast.Inspect(f, func(n ast.Node) bool {
		var declared []*ast.Ident
		switch n := n.(type) {
		case *ast.FuncDecl:
			declared = []*ast.Ident{n.Name}
		case *ast.ValueSpec:
			declared = n.Names
		default:
			return true
		}
		for inner := range ast.Preorder(n) {
			if id, ok := inner.(*ast.Ident); ok {
				for _, d := range declared {
					visit(d.Name, id.Name)
				}
			}
		}
		return false
	})
}

// importsReachingAB returns the names by which a file can get to package ab.
func importsReachingAB(f *ast.File, p compile.Package, l compile.Listing) []string {
	var names []string
	for _, imported := range f.Imports {
		importPath, _ := strconv.Unquote(imported.Path.Value)
		name := l.All[importPath].Name
		switch {
		case importPath == abPath:
			name = "ab" // even if it cannot be found, so that the compiler says so
		case importPath == p.ImportPath || !slices.Contains(l.All[importPath].Deps, abPath):
			continue
		}
		switch {
		case imported.Name == nil:
		case imported.Name.Name == ".":
			name = "Run"
		default:
			name = imported.Name.Name
		}
		names = append(names, name)
	}
	return names
}
