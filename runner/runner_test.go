package runner_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/abbench/abbench/runner"
)

const benchmark = `package p

import "testing"

var kept []byte

func BenchmarkFill(b *testing.B) {
	for range b.N {
		kept = make([]byte, size)
	}
}
`

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"}, args...)...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// repository returns one whose benchmark allocates 1 KiB on main, and 4 KiB in the working tree.
func repository(t *testing.T) string {
	dir := t.TempDir()
	write(t, dir, "go.mod", "module example.com/p\n\ngo 1.22\n")
	write(t, dir, "p_test.go", benchmark)
	write(t, dir, "p.go", "package p\n\nconst size = 1024\n")
	git(t, dir, "init", "-q", "-b", "main")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "-qm", "base")
	write(t, dir, "p.go", "package p\n\nconst size = 4096\n")
	return dir
}

func quick(dir string) runner.Config {
	return runner.Config{Dir: dir, Revisions: []string{"main"}, CPUs: []int{1}, Budget: 100 * time.Millisecond, BenchTime: 20 * time.Millisecond}
}

func TestCompare(t *testing.T) {
	c := quick(repository(t))
	c.Seed = new(uint64(7))
	var activities int
	c.Progress = func(runner.Progress) { activities++ }
	result, err := runner.Compare(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	r := result.Record
	if len(r.Comparisons) != 1 || len(r.Sides) != 2 || r.Partial || activities == 0 {
		t.Fatalf("after %d activities, got %+v", activities, r)
	}
	got := r.Comparisons[0]
	if got.Name != "Fill" || got.Baseline != "base" || got.Variant != "head" || !got.Measured() {
		t.Errorf("got %+v", got)
	}
	if int(got.AllocBytes.Baseline/1024) != 1 || int(got.AllocBytes.Variant/1024) != 4 {
		t.Errorf("got the allocations %+v", got.AllocBytes)
	}
	if r.Revisions.Base.Name != "main" || !r.Revisions.Head.WorkingTree {
		t.Errorf("got the revisions %+v", r.Revisions)
	}
	if want := "abbench compare main --cpu 1 --budget 100ms --benchtime 20ms --seed 7"; !strings.HasSuffix(r.Command, want) {
		t.Errorf("got the command %s", r.Command)
	}
}

func TestErrorsCanBeToldApart(t *testing.T) {
	dir := repository(t)
	c := quick(dir)
	c.Budget = time.Millisecond
	if result, err := runner.Compare(t.Context(), c); !errors.As(err, new(*runner.BudgetError)) || result.Record != nil {
		t.Errorf("a tiny budget gave %v, %v", result, err)
	}

	write(t, dir, "p.go", "package p\n\nconst size = unknown\n")
	var tool *runner.ToolError
	if _, err := runner.Compare(t.Context(), quick(dir)); !errors.As(err, &tool) || !strings.Contains(tool.Output, "undefined: unknown") {
		t.Errorf("broken code gave %v", err)
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := runner.Compare(ended, quick(dir)); !errors.Is(err, context.Canceled) || result.Record != nil {
		t.Errorf("an ended context gave %v, %v", result, err)
	}
}

func TestFailedProfileKeepsTheRecord(t *testing.T) {
	c := quick(repository(t))
	c.ProfileDir = "go.mod" // not a folder
	result, err := runner.Compare(t.Context(), c)
	if err == nil || !strings.Contains(err.Error(), "profiling Fill") {
		t.Fatalf("got %v", err)
	}
	if r := result.Record; r == nil || r.Partial || !r.Comparisons[0].Measured() {
		t.Errorf("got %+v", r)
	}
}

func TestArguments(t *testing.T) {
	dir := repository(t)
	write(t, dir, "parser/parser.go", "package parser\n")
	write(t, dir, "lexer/lexer.go", "package lexer\n")
	for _, branch := range []string{"fix", "team/fix", "sort", "parser"} {
		git(t, dir, "branch", branch)
	}
	for words, want := range map[string]string{
		"main":                          "main |",
		"main...HEAD ./...":             "main...HEAD | ./...",
		"main fix team/fix HEAD~0 . ..": "main fix team/fix HEAD~0 | . ..",
		"main example.com/p/lexer":      "main | example.com/p/lexer",
		"main example.com/gone/p":       "main | example.com/gone/p",
		"main compress/flate":           "main | compress/flate",
		"main sort~0 sort/...":          "main sort~0 | sort/...",
		"main fxi":                      "main fxi |",
		"./lexer":                       "| ./lexer",
		"main sort":                     "sort is both a revision and a package",
		"main parser":                   "parser is both a revision and a folder",
		"main lexer":                    "write ./lexer",
		"main . fix":                    "fix must come before the packages",
	} {
		c, err := runner.Config{Dir: dir}.WithArguments(t.Context(), strings.Fields(words))
		got := strings.Join(slices.Concat(c.Revisions, []string{"|"}, c.Packages), " ")
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v; want %s", words, got, err, want)
		}
	}
}
