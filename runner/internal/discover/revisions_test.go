package discover

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/worker"
)

func TestMain(m *testing.M) {
	build.WrapTool()
	os.Exit(m.Run())
}

// Each archive is a shell script that makes a repository and ends in the folder
// to compare from, its files, and the rows to want. The benchmarks report which
// code they ran as the metric "v", so nothing need be timed.
func TestRevisions(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, path := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			top := t.TempDir()
			must(t, err)
			must(t, txtar.Write(archive, top))
			t.Chdir(setUp(t, top, string(archive.Comment)))
			before := snapshot(t, top)
			want, err := os.ReadFile(filepath.Join(top, "want"))
			must(t, err)
			if diff := cmp.Diff(string(want), rowsAgainstBase(t)); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff(before, snapshot(t, top)); diff != "" {
				t.Error("the repository changed:", diff)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func setUp(t *testing.T, top, script string) (dir string) {
	const prelude = `git() { command git -c user.name=test -c user.email=test@example.com -c protocol.file.allow=always -c commit.gpgsign=false "$@" >&2; }
commit() { git init -q && git add -A && git commit -qm "$1" && git tag "$1"; }
`
	t.Setenv("GOFLAGS", "")
	var complaints strings.Builder
	cmd := exec.Command("sh", "-ec", prelude+script+"pwd")
	cmd.Dir, cmd.Stderr = top, &complaints
	out, err := cmd.Output()
	if strings.HasPrefix(string(out), "skip") {
		t.Skip(string(out))
	} else if err != nil {
		t.Fatal(err, complaints.String())
	}
	return strings.TrimSpace(string(out))
}

func snapshot(t *testing.T, top string) map[string]time.Time {
	times := map[string]time.Time{}
	must(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			times[path] = info.ModTime()
		}
		return err
	}))
	return times
}

func rowsAgainstBase(t *testing.T) string {
	ctx := t.Context()
	w, err := build.NewWorkspace()
	must(t, err)
	defer w.Close()
	repository, err := build.OpenRepository(ctx)
	must(t, err)
	revisions, err := repository.Resolve(ctx, "base")
	must(t, err)
	base, head, err := repository.Trees(ctx, w, revisions, nil, []string{"./..."})
	must(t, err)
	f := Finder{
		Session:    runner.Session{Runner: &runner.Runner{}, Record: &results.Record{}},
		Supervisor: &process.Supervisor{Timeout: time.Minute}, Bench: ".",
	}
	cells, err := f.Revisions(ctx, base, head)
	must(t, err)

	var rows []string
	for _, c := range cells {
		row := []string{c.Name + ":"}
		if cause, _, _ := strings.Cut(c.Failure, "\n"); cause != "" {
			row = append(row, cause)
		} else {
			row = append(row, reported(t, c, 0), reported(t, c, 1))
		}
		rows = append(rows, strings.Join(append(row, c.Notes...), " ")+"\n")
	}
	for _, u := range f.Record.Unpaired {
		rows = append(rows, u.Name+": "+u.Reason+"\n")
	}
	slices.Sort(rows)
	return strings.Join(rows, "")
}

// reported is what a side says in its second turn, which is of five operations.
func reported(t *testing.T, c *runner.Cell, variant int) string {
	w, err := c.Subject.Start(t.Context(), runner.Launch{Variant: variant, Procs: 1})
	must(t, err)
	defer w.Close()
	_, err = w.Turn(worker.Turn{N: 2})
	must(t, err)
	timing, err := w.Turn(worker.Turn{N: 5})
	must(t, err)
	text := fmt.Sprint(timing.Metrics["v"])
	if timing.Bytes > 0 {
		text += fmt.Sprintf("/%vB", timing.Bytes)
	}
	if timing.Parallel {
		text += "/parallel"
	}
	return text
}
