package compile

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Binary is a program that can be a worker, with the means to link it again
// in other layouts.
type Binary struct {
	// Dir is where it runs.
	Dir string

	plain  string  // as the go command linked it
	linker *linker // nil if it has one layout
}

// Self returns abbench's own binary.
func Self() (*Binary, error) {
	path, err := os.Executable()
	return &Binary{plain: path}, err
}

// An Overlay maps paths to the contents that a build sees there. Nil hides a file.
type Overlay map[string][]byte

// Compile builds a package's test binary. The source is read once, so the user
// may go on editing it.
func (t *Toolchain) Compile(ctx context.Context, p Package, overlay Overlay) (*Binary, error) {
	dir, err := t.workspace.Folder("test")
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	b := &Binary{Dir: p.Dir, plain: filepath.Join(dir, "worker"+t.vars.GOEXE)}
	notes := filepath.Join(dir, "link.json")
	args := slices.Concat([]string{"test", "-c", "-vet=off", "-work", "-o", b.plain}, t.flags,
		[]string{"-toolexec", strings.Join([]string{quote(self), wrapperArgument, quote(notes)}, " ")})
	if len(overlay) > 0 {
		path, err := overlay.write(dir)
		if err != nil {
			return nil, err
		}
		args = append(args, "-overlay", path)
	}
	if _, err := t.run(ctx, append(args, p.ImportPath)...); err != nil {
		return nil, withoutWorkLine(err)
	}
	b.linker, err = newLinker(notes, t.vars.GOARCH, p.ImportPath)
	return b, err
}

// quote makes one word of a path by the go command's rule, which has no escapes.
func quote(path string) string {
	if strings.Contains(path, `"`) {
		return "'" + path + "'"
	}
	return `"` + path + `"`
}

// withoutWorkLine drops the line that -work adds to the compiler's errors.
func withoutWorkLine(err error) error {
	lines := strings.Split(err.Error(), "\n")
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "WORK=") }); i >= 0 {
		return &ToolError{strings.Join(slices.Delete(lines, i, i+1), "\n")}
	}
	return err
}

// write stores the overlay in dir, and returns the path of its index. Each file
// keeps its name, which is what error messages show.
func (o Overlay) write(dir string) (string, error) {
	replace := map[string]string{}
	for path, content := range o {
		if replace[path] = ""; content == nil {
			continue
		}
		replace[path] = filepath.Join(dir, strconv.Itoa(len(replace)), filepath.Base(path))
		if err := writeFile(replace[path], content); err != nil {
			return "", err
		}
	}
	index := filepath.Join(dir, "overlay.json")
	return index, writeJSON(index, struct{ Replace map[string]string }{replace})
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}

func writeJSON[T any](path string, v T) error {
	content, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return writeFile(path, content)
}

// Path returns the program for one offset of a layout that [Binary.Layout] has
// readied. Layout 0 is the ordinary build.
func (b *Binary) Path(layout, offset int) string {
	if layout == 0 {
		return b.plain
	}
	dir, name := filepath.Split(b.plain)
	return filepath.Join(dir, fmt.Sprintf("%02d-%02d", layout, offset), name)
}
