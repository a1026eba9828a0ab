package compile

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/tool"
)

// A Binary is a program that can be a worker, with the means to link it again in
// other layouts.
type Binary struct {
	// Dir is where it runs.
	Dir string
	// Env holds its side's own VAR=value words.
	Env []string

	plain string
	// tree is nil for abbench's own binary, and linker for any that has one layout.
	tree   *Tree
	linker *linker
	// profile is the name of the file that it was built with for PGO, if any.
	profile  string
	pgo      results.PGO
	warnings []results.Warning
}

// Self returns abbench's own binary.
func Self() (*Binary, error) {
	path, err := os.Executable()
	return &Binary{plain: path}, err
}

// Plain returns the path of the program as the go command links it.
func (b *Binary) Plain() string { return b.plain }

// Warnings returns what a reader must know of any cell that the binary is in.
func (b *Binary) Warnings() []results.Warning { return slices.Clone(b.warnings) }

func (b *Binary) warn(code results.WarningCode, format string, args ...any) {
	b.warnings = append(b.warnings, results.Warning{Code: code, Text: fmt.Sprintf(format, args...)})
}

// Compile builds the test binary of one of the side's packages, with some files
// replaced. The source is read once, so the user may go on editing it.
func (t *Tree) Compile(ctx context.Context, p Package, replaced Overlay) (*Binary, error) {
	overlay, err := t.overlay.withWorker(t.builder.workspace, t.goroot)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.release(), err)
	}
	maps.Copy(overlay, replaced)
	flags, err := t.buildFlags(overlay)
	if err != nil {
		return nil, err
	}
	dir, err := t.builder.workspace.folder("test")
	if err != nil {
		return nil, err
	}
	b := &Binary{Dir: p.Dir, Env: t.Env, tree: t}
	b.plain = filepath.Join(dir, path.Base(p.ImportPath)+".test"+t.vars["GOEXE"])

	// With -x the go command shows how it links, and with -work it keeps what it linked.
	build := []string{"test", "-c", "-vet=off", "-o", b.plain}
	_, log, err := t.command.Run(ctx, slices.Concat(build, []string{"-x", "-work"}, flags, []string{p.ImportPath})...)
	if tool.Refused(err) {
		// The compiler's errors are lost among the commands, so ask for them alone.
		_, _, plainErr := t.command.Run(ctx, slices.Concat(build, flags, []string{p.ImportPath})...)
		if plainErr != nil {
			err = plainErr
		}
	}
	if err != nil {
		return nil, err
	}
	if err := b.inspect(p, log); err != nil {
		return nil, fmt.Errorf("building %s: %w", p.ImportPath, err)
	}
	t.binaries = append(t.binaries, b)
	return b, nil
}

// inspect learns from a finished build how to vary its layout, and what became of
// its profile. log is what `go test -x` printed.
func (b *Binary) inspect(p Package, log string) error {
	command, err := b.tree.findLinkCommand(log, p)
	if err != nil {
		return err
	}
	image, err := os.ReadFile(b.plain)
	if err != nil {
		return err
	}
	if err := b.checkProfile(p, image); err != nil {
		return err
	}
	return b.prepareLayouts(p, command, image)
}

// functionsIn returns which of some functions a program has. In every executable
// format, the runtime's table holds each name followed by NUL.
func functionsIn(image []byte, names []string) map[string]bool {
	found := map[string]bool{}
	for _, name := range names {
		found[name] = false
	}
	for text := range bytes.SplitSeq(image, []byte{0}) {
		if _, wanted := found[string(text)]; wanted && len(text) > 0 {
			found[string(text)] = true
		}
	}
	return found
}
