package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"abbench": main}) }

// TestScripts drives the real program. $SOURCE is this checkout, and the go
// command works from its caches alone.
func TestScripts(t *testing.T) {
	source, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(e *testscript.Env) error {
			e.Vars = append(e.Vars, "SOURCE="+source, "HOME="+e.WorkDir, "GOCACHE="+buildCache, "GOMODCACHE="+moduleCache,
				"GOPROXY=off", "GOSUMDB=off", "GOTOOLCHAIN=local",
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "module": module, "listings": listings},
	})
}

// status N COMMAND... runs a command that must exit with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	var got int
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// module makes the current folder a user's module that requires this checkout.
func module(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("go", "mod", "init", "example.com/m"))
	ts.Check(ts.Exec("go", "mod", "edit", "-replace", "github.com/abbench/abbench="+ts.Getenv("SOURCE")))
	ts.Check(ts.Exec("go", "mod", "tidy", "-e"))
}

var listing = regexp.MustCompile("(?s)`(\\w+\\.go)`:\n\n```go\n(.*?)```")

// listings PAGE writes the Go files that a page of the docs shows.
func listings(ts *testscript.TestScript, _ bool, args []string) {
	for _, m := range listing.FindAllStringSubmatch(ts.ReadFile(args[0]), -1) {
		ts.Check(os.WriteFile(ts.MkAbs(m[1]), []byte(m[2]), 0o666))
	}
}

func TestEveryCommandHasAnExampleAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range newRoot().Commands() {
		if cmd.Hidden {
			continue
		}
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
		names := regexp.MustCompile(`(?m)^ +(--[\w-]+)`).FindAllStringSubmatch(cmd.Flags().FlagUsages(), -1)
		for _, name := range append(names, []string{"", "abbench " + cmd.Name()}) {
			if !strings.Contains(string(manual), "`"+name[1]) {
				t.Errorf("the manual lacks %s of %s", name[1], cmd.Name())
			}
		}
	}
}

func TestPercentages(t *testing.T) {
	for text, want := range map[string]string{"5": "0.05", "5%": "0.05", "5 %": "0.05", "0.5%": "0.005", "0": "0", "0.05": "could mean 0.05% or 5%", "-1": "write a", "5%%": "write a"} {
		x, err := parsePercent(text)
		if err == nil && fmt.Sprint(x) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", text, x, err, want)
		}
	}
}

func TestHidingTakesWholePathsOnly(t *testing.T) {
	hide := hiding(regexp.MustCompile(`/tmp/build/\w+`), [][2]string{{"/home/u/work", "."}, {"/home/u", "~"}, {"/", "root"}})
	for text, want := range map[string]string{
		"\t/home/u/work/a.go:3":             "\t./a.go:3",
		"/tmp/build/tree1/home/u/work/a.go": "./a.go",
		"/home/u:/home/u:/home/u/go":        "~:~:~/go",
		"in /home/u.":                       "in ~.",
		"/home/user, Walk/home/u, a/b":      "/home/user, Walk/home/u, a/b",
	} {
		if got := hide(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestShellLineSurvivesAShell(t *testing.T) {
	words := []string{"plain", "", "a b", "it's", "$(false)", "`x`", "^a|b$", "~", "new\nline", "日本"}
	out, err := exec.Command("sh", "-c", `printf '%s\0' `+shellLine(words...)).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(out) != want {
		t.Errorf("got %q, %v", out, err)
	}
}
