// Package source turns a git revision into a folder of files. It leaves the
// user's working tree, index and branches as they are.
package source

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/abbench/abbench/runner/internal/tool"
)

// A Repository is the user's git repository.
type Repository struct {
	// Root is the top of the working tree, with its links resolved.
	Root string
	git  git
}

// Open finds the repository around dir. It calls [ClearHookVariables].
func Open(ctx context.Context, dir string) (*Repository, error) {
	ClearHookVariables()
	root, err := gitIn(dir).run(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("finding the git repository: %w", err)
	}
	root, err = RealPath(root)
	if err != nil {
		return nil, err
	}
	return &Repository{Root: root, git: gitIn(root)}, nil
}

// hookVariables tie git to one repository. They are those that
// `git rev-parse --local-env-vars` lists, less the ones that carry settings.
var hookVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_OBJECT_DIRECTORY",
	"GIT_PREFIX", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// ClearHookVariables removes GIT_DIR and its kin from this process's environment.
// Git sets them for a hook. They would aim every git command at the hook's
// repository: ours in a submodule, the go command's, and a benchmark's.
func ClearHookVariables() {
	for _, name := range hookVariables {
		_ = os.Unsetenv(name) // it fails only for a malformed name
	}
}

// git is the git command in one folder.
type git tool.Tool

func gitIn(dir string, env ...string) git { return git{Path: "git", Dir: dir, Env: env} }

// readOnly turns off whatever would make a reading command write to the
// repository or run its hooks.
var readOnly = []string{
	"--no-optional-locks",
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "core.fsmonitor=false",
	"-c", "core.splitIndex=false",
	"-c", "index.sparse=false",
	"-c", "submodule.recurse=false",
}

func (g git) run(ctx context.Context, args ...string) (string, error) {
	return tool.Tool(g).Output(ctx, slices.Concat(readOnly, args)...)
}

// list runs a command that ends each entry with NUL.
func (g git) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.run(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// says reports whether a command prints "true".
func (g git) says(ctx context.Context, args ...string) bool {
	out, err := g.run(ctx, args...)
	return err == nil && out == "true"
}
