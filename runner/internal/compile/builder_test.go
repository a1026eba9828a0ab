package compile

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/abbench/abbench/results"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// module writes a module with a test, and some more files.
func module(t *testing.T, files map[string]string) (dir string) {
	dir = t.TempDir()
	all := map[string]string{
		"go.mod":    "module example.com/p\n\ngo 1.22\n",
		"p_test.go": "package p\n\nimport \"testing\"\n\nfunc TestNothing(*testing.T) {}\n",
	}
	maps.Copy(all, files)
	for name, text := range all {
		noError(t, writeFile(filepath.Join(dir, name), []byte(text)))
	}
	return dir
}

func open(t *testing.T, config Config) *Builder {
	t.Helper()
	config.Patterns = []string{"."}
	b, err := Open(t.Context(), config)
	noError(t, err)
	t.Cleanup(b.Close)
	return b
}

// build returns the binary of the package in dir.
func build(t *testing.T, dir string, side Side) *Binary {
	t.Helper()
	tree := open(t, Config{Dir: dir, Sides: []Side{side}}).Head()
	binary, err := tree.Compile(t.Context(), tree.Named[0], nil)
	noError(t, err)
	return binary
}

// runLayout runs the tests of a binary that has been linked again.
func runLayout(t *testing.T, binary *Binary) string {
	t.Helper()
	layout, err := binary.Layout(t.Context(), 1)
	noError(t, err)
	out, err := exec.Command(layout.Path).CombinedOutput()
	if err != nil {
		t.Fatal(err, string(out))
	}
	return string(out)
}

func codes(warnings []results.Warning) []results.WarningCode {
	var all []results.WarningCode
	for _, w := range warnings {
		all = append(all, w.Code)
	}
	return all
}

func TestASideCanHaveTheOldestToolchain(t *testing.T) {
	const release = oldestGo + ".12"
	download := exec.Command("go", "mod", "download", "golang.org/toolchain@v0.0.1-"+release+"."+runtime.GOOS+"-"+runtime.GOARCH)
	download.Dir = t.TempDir()
	if testing.Short() || download.Run() != nil {
		t.Skip("it needs " + release)
	}
	t.Setenv("GOTOOLCHAIN", "local")
	binary := build(t, module(t, nil), Side{Env: []string{"GOTOOLCHAIN=" + release, "GOGC=400"}, Flags: []string{"-tags", "x"}})
	runLayout(t, binary)
	side := binary.tree.builder.Describe()[0]
	settings := side.Toolchain.Settings
	if side.Toolchain.Go != release || side.RequestedGo != release || settings["GOGC"] != "400" || settings["-tags"] != "x" {
		t.Errorf("described as %+v", side)
	}
	if len(binary.Warnings()) > 0 {
		t.Error(binary.Warnings())
	}
}

func TestRequestedRelease(t *testing.T) {
	dir := module(t, map[string]string{"go.mod": "module go\n\ngo 1.22 // old\n\ntoolchain go1.23.4\n"})
	for setting, want := range map[string]string{
		"local": "go1.23.4", "auto": "go1.23.4", "go1.22.1": "go1.22.1", "go1.22.1+auto": "go1.23.4", "go1.24.0+auto": "go1.24.0",
	} {
		tree := Tree{toolchain: &toolchain{vars: map[string]string{"GOTOOLCHAIN": setting, "GOMOD": filepath.Join(dir, "go.mod")}}}
		if got := tree.requestedGo(); got != want {
			t.Errorf("GOTOOLCHAIN=%s: got %s, want %s", setting, got, want)
		}
	}
}

func TestStoredGOFLAGSAreSortedLikeThoseOfTheEnvironment(t *testing.T) {
	dir := module(t, map[string]string{"env": "GOFLAGS=-json -short '-skip=A B' -pgo=off\n"})
	t.Setenv("GOENV", filepath.Join(dir, "env"))
	t.Setenv("GOFLAGS", "")
	if got := build(t, dir, Side{}).tree.TestFlags; !slices.Equal(got, []string{"-test.short", "-test.skip=A B"}) {
		t.Errorf("test flags: %q", got)
	}
}

func TestLayoutsKeepTheLinkersFlags(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(module(t, map[string]string{"a b/file": ""}), "a b"))
	dir := module(t, map[string]string{"p.go": "package p\n\nvar text string\n\nfunc init() { println(text) }\n"})
	out := runLayout(t, build(t, dir, Side{Flags: []string{`-ldflags=-X 'example.com/p.text=a "b" $c\'`}}))
	if !strings.HasPrefix(out, `a "b" $c\`) {
		t.Errorf("it printed %q", out)
	}
}

func TestAnOverlayMayChangeWhatTheWorkerChanges(t *testing.T) {
	tree := open(t, Config{Dir: module(t, nil), Sides: []Side{{}}}).Head()
	path := filepath.Join(tree.goroot, "src", "testing", "benchmark.go")
	original, err := os.ReadFile(path)
	noError(t, err)
	merged, err := Overlay{path: append(original, "// the user's"...)}.withWorker(tree.builder.workspace, tree.goroot)
	noError(t, err)
	if text := string(merged[path]); !strings.Contains(text, "// the user's") || !strings.Contains(text, "abbench") {
		t.Error("one of the two changes is lost")
	}
}

func TestACompilersErrorComesAlone(t *testing.T) {
	tree := open(t, Config{Dir: module(t, map[string]string{"p.go": "package p\n\nvar _ = missing\n"}), Sides: []Side{{}}}).Head()
	_, err := tree.Compile(t.Context(), tree.Named[0], nil)
	if err == nil || !strings.Contains(err.Error(), "undefined: missing") || strings.Contains(err.Error(), "WORK") {
		t.Errorf("got %v", err)
	}
}

func TestSweepRemovesOnlyAbandonedWorkspaces(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var workspaces [2]*workspace
	for i := range workspaces {
		w, err := newWorkspace()
		noError(t, err)
		defer w.remove()
		_, err = w.folder("test")
		noError(t, err)
		workspaces[i] = w
	}
	live, abandoned := workspaces[0], workspaces[1]
	noError(t, abandoned.lock.Unlock())
	Sweep()
	if !exists(live.dir) || exists(abandoned.dir) {
		t.Errorf("the live one is there: %v; the abandoned one: %v", exists(live.dir), exists(abandoned.dir))
	}
}
