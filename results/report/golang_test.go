package report

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// kernelImporter reads the real dictview's declarations without building Arrow.
type kernelImporter struct{}

func (kernelImporter) Import(path string) (*types.Package, error) {
	names, err := filepath.Glob(filepath.Join("..", "..", "kernels", path, "*.go"))
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range filtered(names, func(name string) bool { return !strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(fset, name, nil, 0)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	pkg, _ := config.Check(path, fset, files, nil) // its own imports are missing
	return pkg, nil
}

// wantGo checks that declarations are gofmt-clean and compile beside a use of them.
func wantGo(t *testing.T, declarations, use string) {
	t.Helper()
	src := "package p\n\n"
	if strings.Contains(use, "dictview.") {
		src += "import \"dictview\"\n\n"
	}
	src += "var _ = " + use + "\n\n" + declarations
	if formatted, err := format.Source([]byte(src)); err != nil || string(formatted) != src {
		t.Fatalf("not gofmt-clean (%v):\n%s", err, src)
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "gate.go", src, 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := (&types.Config{Importer: kernelImporter{}}).Check("p", fset, []*ast.File{file}, nil); err != nil {
		t.Errorf("%v in:\n%s", err, src)
	}
}

func TestGoGatePlugsIntoTheKernel(t *testing.T) {
	wantGo(t, render(t, recordtest.Calibration(), "go"), "[]dictview.Options{{Gate: dictviewGate}, {Gate: dictviewGateStepped}}")
}

func TestGoDeclarations(t *testing.T) {
	steps := []shapes.Step{{From: 1000, At: 20.5}, {From: 1e6, At: 40}}
	for _, test := range []struct {
		calibration results.Calibration
		want        string
	}{
		{results.Calibration{Recommended: &results.Score{Gate: shapes.Gate{At: 0.25}}}, "const setUnionGate = 0.25\n"},
		{results.Calibration{Integer: true, Recommended: &results.Score{Gate: shapes.Gate{At: 430.2}}}, "const setUnionGate = 431\n"},
		{
			results.Calibration{Integer: true, Recommended: &results.Score{Gate: shapes.Gate{At: 10, Size: "type", Steps: steps}}},
			"func setUnionGate(tunedType int) int {\n\tswitch {\n\tcase tunedType >= 1000000:\n\t\treturn 40\n\tcase tunedType >= 1000:\n\t\treturn 21\n\t}\n\treturn 10\n}\n",
		},
		{results.Calibration{Common: "a", Special: "b", Axis: "n", Swept: results.Range{Low: 1, High: 4096}}, "// No gate between a and b is recommended for n from 1 to 4Ki.\n"},
	} {
		b := recordtest.New().Begin(results.Experiment{Name: "Set union"}, "a", "b")
		b.Calibrations = []results.Calibration{test.calibration}
		got := render(t, b.Record, "go")
		wantInOrder(t, got, test.want)
		wantGo(t, got, "0")
	}
}

func TestGoNeedsACalibration(t *testing.T) {
	wantError(t, Write(io.Discard, recordtest.Run(), "go", Options{}), "abbench calibrate")
}
