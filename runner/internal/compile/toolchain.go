package compile

import (
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// oldestGo is the oldest release that package worker compiles under.
const oldestGo = "go1.22"

// A Toolchain is the go command as it behaves in one folder.
type Toolchain struct {
	Dir     string
	Version string
	// Root is GOROOT, by a path whose files an overlay may replace.
	Root string

	workspace *Workspace
	program   string
	flags     []string
	env       []string
	vars      struct{ GOVERSION, GOROOT, GOMODCACHE, GOARCH, GOEXE, GOWORK string }
}

// NewToolchain returns the toolchain for dir. Every build gets the flags.
func NewToolchain(ctx context.Context, w *Workspace, dir string, flags []string, env ...string) (*Toolchain, error) {
	t := &Toolchain{Dir: dir, workspace: w, program: "go", flags: flags, env: append(env, "GOTMPDIR="+w.dir)}
	out, err := t.run(ctx, "env", "-json", "GOVERSION", "GOROOT", "GOMODCACHE", "GOARCH", "GOEXE", "GOWORK")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(out), &t.vars); err != nil {
		return nil, fmt.Errorf("reading go env: %w", err)
	}
	t.Version, t.Root = t.vars.GOVERSION, t.vars.GOROOT
	if version.IsValid(t.Version) && version.Compare(t.Version, oldestGo) < 0 {
		return nil, fmt.Errorf("the toolchain here is %s, and abbench needs %s or later", t.Version, oldestGo)
	}
	if _, downloaded := within(t.vars.GOMODCACHE, t.Root); downloaded {
		return t, t.relocate()
	}
	return t, nil
}

// relocate reaches a downloaded toolchain through a link, because the go command
// refuses an overlay on any path in the module cache.
func (t *Toolchain) relocate() error {
	dir, err := t.workspace.Folder("goroot")
	if err != nil {
		return err
	}
	t.Root = filepath.Join(dir, "go")
	t.program = filepath.Join(t.Root, "bin", "go")
	t.env = append(t.env, "GOROOT="+t.Root, "GOTOOLCHAIN=local")
	return os.Symlink(t.vars.GOROOT, t.Root)
}

// within returns path relative to root, and whether it lies there.
func within(root, path string) (string, bool) {
	rel, err := filepath.Rel(root, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

func (t *Toolchain) run(ctx context.Context, args ...string) (string, error) {
	return tool(ctx, t.Dir, t.env, t.program, args...)
}

// A Package is a Go package as `go list` describes it.
type Package struct {
	ImportPath, Name, Dir, ForTest   string
	DepOnly                          bool
	Deps                             []string
	GoFiles, CgoFiles                []string
	TestGoFiles, XTestGoFiles        []string
	CFiles, CXXFiles, HFiles, SFiles []string
	SysoFiles, EmbedFiles            []string
	TestEmbedFiles, XTestEmbedFiles  []string
	Error                            *struct{ Err string }
}

const packageFields = "ImportPath,Name,Dir,ForTest,DepOnly,Deps,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles," +
	"CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles,TestEmbedFiles,XTestEmbedFiles,Error"

// TestFiles returns the names of the package's test files.
func (p Package) TestFiles() []string { return slices.Concat(p.TestGoFiles, p.XTestGoFiles) }

func (p Package) inputs() []string {
	return slices.Concat(p.GoFiles, p.CgoFiles, p.TestFiles(), p.CFiles, p.CXXFiles, p.HFiles, p.SFiles,
		p.SysoFiles, p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles)
}

// A Listing is the packages that some patterns name, and all that their tests need.
type Listing struct {
	Named []Package
	All   map[string]Package // by import path
	// Missing explains the first pattern that names no package.
	Missing error
}

// List resolves package patterns. A package that does not compile is listed
// all the same, so that the compiler can explain.
func (t *Toolchain) List(ctx context.Context, patterns []string) (Listing, error) {
	for _, pattern := range patterns {
		if info, err := os.Stat(pattern); err == nil && !info.IsDir() && filepath.Ext(pattern) == ".go" {
			return Listing{}, fmt.Errorf("%s is a file: name the folder of its package", pattern)
		}
	}
	args := slices.Concat([]string{"list", "-e", "-deps", "-test", "-json=" + packageFields}, t.flags, []string{"--"}, patterns)
	out, err := t.run(ctx, args...)
	if err != nil {
		return Listing{}, err
	}
	l := Listing{All: map[string]Package{}}
	for d := json.NewDecoder(strings.NewReader(out)); d.More(); {
		var p Package
		if err := d.Decode(&p); err != nil {
			return Listing{}, fmt.Errorf("reading go list: %w", err)
		}
		l.All[p.ImportPath] = p
		switch generated := p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test"); {
		case p.DepOnly || p.ForTest != "" || generated:
		case p.Error == nil || len(p.inputs()) > 0:
			l.Named = append(l.Named, p)
		case l.Missing == nil:
			l.Missing = &ToolError{p.Error.Err}
		}
	}
	slices.SortFunc(l.Named, func(a, b Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return l, nil
}
