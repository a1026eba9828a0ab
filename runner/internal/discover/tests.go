package discover

import (
	"go/ast"
	"path"
	"reflect"
	"slices"
	"strconv"

	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/spec"
)

var abPath = path.Join(path.Dir(reflect.TypeFor[spec.Experiment]().PkgPath()), "ab")

// testsWithExperiments returns the tests that can reach package ab, directly or
// through helpers, so that no other test need run. It goes by names alone, and
// errs towards running a test.
func testsWithExperiments(p build.Package, l build.Listing) []string {
	mentions := map[string][]string{} // by the name of a declaration
	reaching := map[string]bool{}
	for _, f := range p.Parse(slices.Concat(p.GoFiles, p.TestFiles())) {
		gateways := importsReachingAB(f, p, l)
		declare := func(name *ast.Ident, body ast.Node) {
			ast.Inspect(body, func(n ast.Node) bool {
				if id, ok := n.(*ast.Ident); ok {
					mentions[id.Name] = append(mentions[id.Name], name.Name)
					if slices.Contains(gateways, id.Name) {
						reaching[name.Name] = true
					}
				}
				return true
			})
		}
		ast.Inspect(f, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				declare(n.Name, n)
			case *ast.ValueSpec:
				for _, name := range n.Names {
					declare(name, n)
				}
			default:
				return true
			}
			return false
		})
	}
	var spread func(name string)
	spread = func(name string) {
		for _, user := range mentions[name] {
			if !reaching[user] {
				reaching[user] = true
				spread(user)
			}
		}
	}
	for name := range reaching {
		spread(name)
	}
	return slices.DeleteFunc(p.Functions("Test"), func(name string) bool { return !reaching[name] })
}

// importsReachingAB returns the names by which a file can get to package ab.
func importsReachingAB(f *ast.File, p build.Package, l build.Listing) []string {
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
