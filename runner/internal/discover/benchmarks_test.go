package discover

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/source"
)

// Each archive is a shell script that makes a repository and ends in the folder to
// compare from, and these files beside the repository's own:
//
//	want   the rows, in the plan's order
//	query  settings, one to a line: see [scenario.set]
//
// The benchmarks report which code they ran as the metric "v", so nothing is timed.
func TestBenchmarks(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, path := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			noError(t, err)
			top := t.TempDir()
			noError(t, txtar.Write(archive, top))
			t.Setenv("GOFLAGS", "")
			s := readScenario(t, top, runScript(t, top, string(archive.Comment)))
			want, err := os.ReadFile(filepath.Join(top, "want"))
			noError(t, err)

			before := modificationTimes(t, s.config.Dir)
			if diff := cmp.Diff(string(want), s.run(t)); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff(before, modificationTimes(t, s.config.Dir)); diff != "" {
				t.Error("the repository changed:", diff)
			}
		})
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runScript returns the folder that the script ends in.
func runScript(t *testing.T, top, script string) string {
	const prelude = `git() { command git -c user.name=test -c user.email=test@example.com -c protocol.file.allow=always -c commit.gpgsign=false "$@" >&2; }
commit() { git init -q && git add -A && git commit -qm "$1" && git tag "$1"; }
edit() { sed "$1" "$2" >edited && mv edited "$2"; }
skip() { echo "skip: $*"; exit; }
`
	var complaints strings.Builder
	cmd := exec.Command("sh", "-ec", prelude+script+"pwd")
	cmd.Dir = top
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err, complaints.String())
	}
	if strings.HasPrefix(string(out), "skip") {
		t.Skip(string(out))
	}
	return strings.TrimSpace(string(out))
}

// modificationTimes covers the whole repository around dir.
func modificationTimes(t *testing.T, dir string) map[string]time.Time {
	if repository, err := source.Open(t.Context(), dir); err == nil {
		dir = repository.Root
	}
	times := map[string]time.Time{}
	noError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			times[path] = info.ModTime()
		}
		return err
	}))
	return times
}

type scenario struct {
	config compile.Config
	query  BenchmarkQuery
}

func readScenario(t *testing.T, top, dir string) *scenario {
	s := &scenario{config: compile.Config{Dir: dir}, query: BenchmarkQuery{Bench: ".", NamesOnly: true}}
	text, _ := os.ReadFile(filepath.Join(top, "query"))
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(strings.ReplaceAll(line, "$TOP", top))
		s.set(t, words[0], words[1:])
	}
	if s.config.Sides == nil {
		s.set(t, "side", []string{"base", "base"})
		s.set(t, "side", []string{"head"})
	}
	if s.config.Patterns == nil {
		s.config.Patterns = []string{"./..."}
	}
	return s
}

func (s *scenario) set(t *testing.T, setting string, words []string) {
	switch setting {
	case "side": // NAME [REVISION] [VAR=value...] [-flag...]
		s.config.Sides = append(s.config.Sides, s.side(t, words[0], words[1:]))
	case "env": // NAME VALUE, for abbench's own environment
		t.Setenv(words[0], strings.Join(words[1:], " "))
	case "packages":
		s.config.Patterns = words
	case "flags":
		s.config.Flags = words
	case "args":
		s.query.TestArgs = compile.TestFlags(words)
	case "bench":
		s.query.Bench = words[0]
	case "by":
		s.query.By = words[0]
	case "cpu":
		for _, word := range words {
			n, err := strconv.Atoi(word)
			noError(t, err)
			s.query.CPUs = append(s.query.CPUs, n)
		}
	default:
		t.Fatal("unknown setting", setting)
	}
}

func (s *scenario) side(t *testing.T, name string, words []string) compile.Side {
	side := compile.Side{Name: name}
	for _, word := range words {
		switch {
		case strings.HasPrefix(word, "-"):
			side.Flags = append(side.Flags, word)
		case strings.Contains(word, "="):
			side.Env = append(side.Env, word)
		default:
			repository, err := source.Open(t.Context(), s.config.Dir)
			noError(t, err)
			revision, err := repository.Resolve(t.Context(), word)
			noError(t, err)
			side.Revision = &revision
		}
	}
	return side
}

// run returns the plan as text.
func (s *scenario) run(t *testing.T) string {
	builder, err := compile.Open(t.Context(), s.config)
	noError(t, err)
	defer builder.Close()
	supervisor := process.NewSupervisor(time.Minute, 0)
	defer supervisor.Close()
	plan, err := Benchmarks(t.Context(), supervisor, builder, s.query)
	noError(t, err)
	var text strings.Builder
	for _, c := range plan.Cells {
		fmt.Fprintln(&text, strings.Join(describeCell(c), " "))
	}
	for _, u := range plan.Unpaired {
		fmt.Fprintf(&text, "%s is unpaired: %s\n", u.Name, u.Reason)
	}
	for _, w := range slices.Concat(builder.Warnings(), plan.Warnings) {
		fmt.Fprintln(&text, "all rows:", w.Code)
	}
	return text.String()
}

func describeCell(c Cell) []string {
	words := []string{c.Name + ":"}
	if c.FixedProcs {
		words = append(words, fmt.Sprintf("(%d CPUs)", c.Procs))
	}
	if c.Failure != "" {
		return append(words, firstLine(c.Failure))
	}
	for i, b := range c.Benchmarks {
		finding, _ := b.Program.LookUp(b.Name)
		words = append(words, fmt.Sprintf("%s=%v", c.Variants[i], finding.Result.Metrics["v"]))
	}
	for _, w := range c.Warnings {
		words = append(words, "["+string(w.Code)+"]")
	}
	return words
}
