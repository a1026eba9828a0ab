package runner

import (
	"context"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abbench/abbench/runner/internal/source"
	"github.com/abbench/abbench/runner/internal/tool"
)

// WithArguments returns c with its Revisions and Packages taken from words such as
// "main", "fix", "./...". The revisions come first. It refuses a word that could be either.
func (c Config) WithArguments(ctx context.Context, words []string) (Config, error) {
	count := 0
	for i, word := range words {
		if looksLikePackage(word) {
			break
		}
		// Unless there are sides, the first word can be nothing else.
		if i > 0 || len(c.Sides) > 0 {
			revision, err := isRevisionArgument(ctx, c.Dir, word)
			if err != nil {
				return c, err
			}
			if !revision {
				break
			}
		}
		count++
	}
	c.Revisions = words[:count]
	c.Packages = words[count:]
	for _, word := range c.Packages {
		if !looksLikePackage(word) && examine(ctx, c.Dir, word) == (meanings{revision: true}) {
			return c, fmt.Errorf("the revision %s must come before the packages", word)
		}
	}
	return c, nil
}

// looksLikePackage reports a path or a pattern, neither of which git allows as a name.
func looksLikePackage(word string) bool {
	word = filepath.ToSlash(word)
	return build.IsLocalImport(word) || filepath.IsAbs(word) || slices.Contains(strings.Split(word, "/"), "...")
}

// meanings are what a word could stand for.
type meanings struct {
	revision bool
	// importable is a package or a pattern that the go command knows, such as "sort".
	importable bool
	folder     bool
}

func examine(ctx context.Context, dir, word string) meanings {
	var m meanings
	if repository, err := source.Open(ctx, dir); err == nil {
		m.revision = isRange(word) || repository.IsRevision(ctx, word)
	}
	if info, err := os.Stat(filepath.Join(dir, word)); err == nil {
		m.folder = info.IsDir()
	}
	if !isRange(word) {
		// A branch's name is not for the network.
		goCommand := tool.Tool{Path: "go", Dir: dir, Env: []string{"GOPROXY=off"}}
		listed, err := goCommand.Output(ctx, "list", "-find", "--", word)
		m.importable = err == nil && listed != ""
	}
	return m
}

// isRevisionArgument decides between a revision and a package, for a word that could be either.
func isRevisionArgument(ctx context.Context, dir, word string) (bool, error) {
	m := examine(ctx, dir, word)
	host, _, hasPath := strings.Cut(word, "/")
	switch {
	case m.revision && m.folder:
		return false, fmt.Errorf("%[1]s is both a revision and a folder: write %[1]s~0 for the revision, or ./%[1]s for the package", word)
	case m.revision && m.importable:
		return false, fmt.Errorf("%[1]s is both a revision and a package: write %[1]s~0 for the revision, or %[1]s/... for the package", word)
	case m.revision || m.importable:
		return m.revision, nil
	case m.folder:
		return false, fmt.Errorf("%[1]s is neither a revision nor an import path: write ./%[1]s for the package in that folder", word)
	case hasPath && strings.Contains(host, "."):
		return false, nil // an import path, which some revision may have
	}
	// Resolving it will say that it is unknown, and what it may misspell.
	return true, nil
}
