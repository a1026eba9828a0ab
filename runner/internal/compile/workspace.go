package compile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"

	"github.com/abbench/abbench/runner/internal/source"
)

const (
	// workspacePrefix starts the name of every workspace.
	workspacePrefix = "abbench-build-"
	// lockName is the file that a live run keeps locked.
	lockName = "in-use"
	// lockDelay is the longest that a run may take to lock a workspace it has made.
	lockDelay = time.Minute
)

// A workspace is a temporary folder that ends with the run or, if the run is
// killed, with the next one.
type workspace struct {
	dir  string
	lock *flock.Flock
}

func newWorkspace() (*workspace, error) {
	temp, err := source.RealPath(os.TempDir())
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(temp, workspacePrefix)
	if err != nil {
		return nil, err
	}
	w := workspaceAt(dir)
	if err := w.lock.Lock(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return w, nil
}

func workspaceAt(dir string) *workspace {
	return &workspace{dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
}

// folder makes a new folder in the workspace.
func (w *workspace) folder(purpose string) (string, error) { return os.MkdirTemp(w.dir, purpose) }

// folders matches the path of any folder that folder made.
func (w *workspace) folders() *regexp.Regexp {
	return regexp.MustCompile(regexp.QuoteMeta(w.dir) + `[/\\]\w+`)
}

// remove deletes the workspace. What cannot be deleted now goes with [Sweep].
func (w *workspace) remove() {
	_ = w.lock.Close() // Windows cannot delete an open file
	_ = os.RemoveAll(w.dir)
}

// Sweep removes the workspaces of runs that were killed.
func Sweep() {
	names, _ := fs.Glob(os.DirFS(os.TempDir()), workspacePrefix+"*") // the pattern is valid
	for _, name := range names {
		dir := filepath.Join(os.TempDir(), name)
		info, err := os.Lstat(dir)
		if err != nil || !info.IsDir() {
			continue
		}
		// A new workspace that holds no more than its lock file may not be locked yet.
		entries, _ := os.ReadDir(dir)
		if len(entries) <= 1 && time.Since(info.ModTime()) < lockDelay {
			continue
		}
		w := workspaceAt(dir)
		locked, _ := w.lock.TryLock()
		if locked {
			w.remove()
		}
	}
}
