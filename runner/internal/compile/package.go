package compile

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Package is a Go package as `go list` describes it.
type Package struct {
	ImportPath, Name, Dir, ForTest   string
	DepOnly, Standard                bool
	Deps                             []string
	GoFiles, CgoFiles                []string
	TestGoFiles, XTestGoFiles        []string
	IgnoredGoFiles                   []string
	CFiles, CXXFiles, HFiles, SFiles []string
	SysoFiles, EmbedFiles            []string
	TestEmbedFiles, XTestEmbedFiles  []string
	Error                            *struct{ Err string }

	// overlay is the user's.
	overlay Overlay
}

// packageFields spares `go list` the work for the fields that Package lacks.
const packageFields = "ImportPath,Name,Dir,ForTest,DepOnly,Standard,Deps,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles," +
	"IgnoredGoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles,TestEmbedFiles,XTestEmbedFiles,Error"

// TestFiles returns the names of the test files that the package is built with.
func (p Package) TestFiles() []string { return slices.Concat(p.TestGoFiles, p.XTestGoFiles) }

// AllTestFiles includes the test files that build constraints leave out.
func (p Package) AllTestFiles() []string {
	names := slices.Concat(p.TestFiles(), p.IgnoredGoFiles)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, "_test.go") })
}

// sources returns the names of the files that the package is built from, without its tests.
func (p Package) sources() []string {
	return slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles)
}

// sourcesWithTests adds the tests and what they embed.
func (p Package) sourcesWithTests() []string {
	return slices.Concat(p.sources(), p.TestFiles(), p.TestEmbedFiles, p.XTestEmbedFiles)
}

// ReadFile returns one of the package's files as the compiler sees it.
func (p Package) ReadFile(name string) ([]byte, error) {
	return p.overlay.readFile(filepath.Join(p.Dir, name))
}

// Parse returns the syntax of some of the package's files, as far as it can be
// read. What cannot is for the compiler to explain.
func (p Package) Parse(names []string) []*ast.File {
	var files []*ast.File
	for _, name := range names {
		content, err := p.ReadFile(name)
		if err != nil {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
		files = append(files, file)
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

// A Listing is the packages that some patterns name, and all that their tests need.
type Listing struct {
	Named []Package
	All   map[string]Package // by import path
	// Missing explains the first pattern that names no package.
	Missing error
}

// list resolves package patterns. A package that does not compile is listed all
// the same, so that the compiler can explain.
func (t *Tree) list(ctx context.Context, patterns []string) (Listing, error) {
	flags, err := t.buildFlags(t.overlay)
	if err != nil {
		return Listing{}, err
	}
	// With a profile, go would list a copy of each dependency for each main package.
	flags = append(flags, "-pgo=off", "-buildvcs=false")
	args := slices.Concat([]string{"list", "-e", "-deps", "-test", "-json=" + packageFields}, flags, []string{"--"}, patterns)
	out, err := t.command.Output(ctx, args...)
	if err != nil {
		return Listing{}, explainUnknownFlag(err)
	}
	l := Listing{All: map[string]Package{}}
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		p := Package{overlay: t.overlay}
		if err := decoder.Decode(&p); err != nil {
			return Listing{}, fmt.Errorf("reading go list: %w", err)
		}
		l.All[p.ImportPath] = p
		generated := p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test")
		switch {
		case p.DepOnly || p.ForTest != "" || generated:
		case p.Error == nil || len(p.sourcesWithTests()) > 0:
			l.Named = append(l.Named, p)
		case l.Missing == nil:
			l.Missing = &ToolError{Output: p.Error.Err}
		}
	}
	slices.SortFunc(l.Named, func(a, b Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return l, nil
}

// incomplete reports whether go could not load some package.
func (l Listing) incomplete() bool {
	for _, p := range l.All {
		if p.Error != nil {
			return true
		}
	}
	return false
}
