// Package build compiles workers: test binaries, their link layouts, and the git
// revisions that they come from. It writes only to a temporary [Workspace].
package compile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/abbench/abbench/internal/lock"
)

const (
	workspacePrefix = "abbench-build-"
	lockName        = "in-use"
)

// A Workspace is a temporary folder that ends with the run or, if the run is
// killed, with the next one.
type Workspace struct {
	dir  string
	lock *lock.Lock
}

// NewWorkspace makes a workspace.
func NewWorkspace() (*Workspace, error) {
	dir, err := os.MkdirTemp("", workspacePrefix)
	if err != nil {
		return nil, err
	}
	w := &Workspace{}
	// The go command reports paths with their links resolved.
	if w.dir, err = realPath(dir); err == nil {
		w.lock, err = lock.Try(filepath.Join(dir, lockName))
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return w, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Folder makes a new folder in the workspace.
func (w *Workspace) Folder(purpose string) (string, error) { return os.MkdirTemp(w.dir, purpose) }

// Folders matches the path of any folder that [Workspace.Folder] made. In a
// revision's folder, what follows is the path of the user's own copy.
func (w *Workspace) Folders() *regexp.Regexp {
	return regexp.MustCompile(regexp.QuoteMeta(w.dir) + `[/\\]\w+`)
}

// Close removes the workspace. What cannot be removed now goes with [Sweep].
func (w *Workspace) Close() {
	_ = os.RemoveAll(w.dir)
	w.lock.Release()
	_ = os.Remove(w.dir) // Windows kept it while the lock was open
}

// Sweep removes the workspaces of runs that were killed.
func Sweep() {
	entries, _ := fs.Glob(os.DirFS(os.TempDir()), workspacePrefix+"*")
	for _, name := range entries {
		dir := filepath.Join(os.TempDir(), name)
		info, err := os.Lstat(dir)
		if err != nil || !info.IsDir() {
			continue
		}
		path := filepath.Join(dir, lockName)
		if _, err := os.Stat(path); err != nil && time.Since(info.ModTime()) < time.Minute {
			continue // its run is about to lock it
		}
		if held, err := lock.Try(path); err == nil {
			(&Workspace{dir, held}).Close()
		}
	}
}
