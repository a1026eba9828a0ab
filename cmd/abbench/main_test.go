package main

import (
	"errors"
	"io/fs"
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
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "module": module, "listings": listings, "nowhere": nowhere},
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

// nowhere TEXT DIR fails if the last command wrote TEXT, or if a file under DIR has it.
func nowhere(ts *testscript.TestScript, _ bool, args []string) {
	paths := []string{"stdout", "stderr"}
	ts.Check(filepath.WalkDir(ts.MkAbs(args[1]), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	for _, path := range paths {
		if strings.Contains(path+ts.ReadFile(path), args[0]) {
			ts.Fatalf("%s has %s", path, args[0])
		}
	}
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
