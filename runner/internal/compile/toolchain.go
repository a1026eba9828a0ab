package compile

import (
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/abbench/abbench/runner/internal/source"
	"github.com/abbench/abbench/runner/internal/tool"
)

// oldestGo is the oldest release that the workers compile under.
const oldestGo = "go1.22"

// amd64Level matches a valid GOAMD64, which is empty on other architectures.
var amd64Level = regexp.MustCompile(`^(v[1-4])?$`)

// A toolchain is the go command as it behaves for one side.
type toolchain struct {
	command tool.Tool
	// vars is what `go env` prints.
	vars map[string]string
	// goroot is GOROOT, by a path whose files an overlay may replace.
	goroot string
	// flags are those of GOFLAGS, followed by the ones given.
	flags flagList
}

// newToolchain returns the toolchain that the go command picks in dir, and
// downloads it if need be.
func newToolchain(ctx context.Context, w *workspace, dir string, env, flags []string) (*toolchain, error) {
	// The go command may run `git status`, which would rewrite the user's index.
	leaveNoTrace := []string{"GOTMPDIR=" + w.dir, "GIT_OPTIONAL_LOCKS=0"}
	t := &toolchain{command: tool.Tool{Path: findGo(env), Dir: dir, Env: slices.Concat(env, leaveNoTrace)}}
	out, err := t.command.Output(ctx, "env", "-json")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(out), &t.vars); err != nil {
		return nil, fmt.Errorf("reading go env: %w", err)
	}
	release := t.release()
	if version.IsValid(release) && version.Compare(version.Lang(release), oldestGo) < 0 {
		return nil, fmt.Errorf("the toolchain is %s, and abbench needs %s or later", release, oldestGo)
	}
	if err := checkSettings(t.vars["GOAMD64"], Side{Env: env}.variable("GOGC")); err != nil {
		return nil, err
	}
	if err := t.readFlags(flags); err != nil {
		return nil, err
	}
	t.goroot = t.vars["GOROOT"]
	if source.Within(t.vars["GOMODCACHE"], t.goroot) {
		return t, t.relocate(w)
	}
	return t, nil
}

// checkSettings refuses values that Go would replace by its default without a word.
// A side with a slip in one would be the same as the baseline, and read "same".
func checkSettings(goamd64, gogc string) error {
	if !amd64Level.MatchString(goamd64) {
		return fmt.Errorf("GOAMD64=%s would be ignored: write v1, v2, v3 or v4", goamd64)
	}
	_, err := strconv.ParseInt(gogc, 10, 32)
	if err != nil && gogc != "" && gogc != "off" {
		return fmt.Errorf("GOGC=%s would be ignored: write a whole number such as 400, or off", gogc)
	}
	return nil
}

// findGo returns the go command that a side's own GOROOT or PATH leads to.
func findGo(env []string) string {
	var dirs []string
	if goroot, ok := lookUpVariable(env, "GOROOT"); ok {
		dirs = append(dirs, filepath.Join(goroot, "bin"))
	}
	if path, ok := lookUpVariable(env, "PATH"); ok {
		dirs = append(dirs, filepath.SplitList(path)...)
	}
	for _, dir := range slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) }) {
		if program, err := exec.LookPath(filepath.Join(dir, "go")); err == nil {
			return program
		}
	}
	return "go"
}

// lookUpVariable returns the last value that some VAR=value words give to a name.
func lookUpVariable(env []string, name string) (string, bool) {
	for _, word := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(word, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// release returns the Go version without the experiments that may follow it.
func (t *toolchain) release() string {
	release, _, _ := strings.Cut(t.vars["GOVERSION"], " ")
	return release
}

// readFlags joins GOFLAGS to the given flags. Some of its flags would garble what
// the go command prints, and others name files that must be found from any folder.
// So the flags that are known leave GOFLAGS, and go on the command line if at all.
func (t *toolchain) readFlags(given []string) error {
	ambient, err := parseFlags(SplitQuoted(t.vars["GOFLAGS"]))
	if err != nil {
		return fmt.Errorf("GOFLAGS: %w", err)
	}
	own, err := parseFlags(given)
	if err != nil {
		return err
	}
	// The rest may be for other subcommands, which only GOFLAGS tolerates.
	var rest flagList
	for _, f := range ambient {
		if _, known := goFlags[f.name]; known {
			t.flags = append(t.flags, f)
		} else {
			rest = append(rest, f)
		}
	}
	t.flags = append(t.flags, own...)
	// An empty GOFLAGS would bring back the one from `go env -w`, hence the space.
	t.command.Env = append(t.command.Env, "GOFLAGS="+joinQuoted(rest.words())+" ")
	return nil
}

// anchorFlags makes the files that flags name absolute, so that they are the same
// files for every revision. dir is the user's working directory.
func (t *toolchain) anchorFlags(dir string) {
	if profile, ok := t.flags.lookUp("pgo"); ok && !slices.Contains([]string{"", "auto", "off"}, profile) {
		t.flags = t.flags.with("pgo", absolute(dir, profile))
	}
	wrapper, _ := t.flags.lookUp("toolexec")
	words := SplitQuoted(wrapper)
	if len(words) > 0 && filepath.Base(words[0]) != words[0] {
		words[0] = absolute(dir, words[0])
		t.flags = t.flags.with("toolexec", joinQuoted(words))
	}
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// relocate reaches a downloaded toolchain through a link, because the go command
// refuses an overlay on any path in the module cache.
func (t *toolchain) relocate(w *workspace) error {
	dir, err := w.folder("goroot")
	if err != nil {
		return err
	}
	t.goroot = filepath.Join(dir, "go")
	t.command.Path = filepath.Join(t.goroot, "bin", "go")
	t.command.Env = append(t.command.Env, "GOROOT="+t.goroot, "GOTOOLCHAIN=local")
	return os.Symlink(t.vars["GOROOT"], t.goroot)
}
