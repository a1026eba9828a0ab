package results

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/abbench/abbench/internal/lock"
)

const (
	// FileName is the record's name in a run's folder.
	FileName = "run.json"
	// Home is the folder, under the working directory, that holds runs by default.
	Home = ".abbench"
)

// Latest returns the path of the newest record under [Home].
func Latest() (string, error) {
	paths, _ := filepath.Glob(filepath.Join(Home, "*", FileName)) // the pattern is well formed
	if len(paths) == 0 {
		return "", fmt.Errorf("there is no record under %s: name one, or run abbench here first", Home)
	}
	written := func(path string) time.Time {
		info, err := os.Stat(path)
		if err != nil {
			return time.Time{}
		}
		return info.ModTime()
	}
	return slices.MaxFunc(paths, func(a, b string) int { return written(a).Compare(written(b)) }), nil
}

// A Folder is where one run saves its files. No other run gets the same one.
type Folder struct {
	Path    string
	claim   *lock.Lock
	created bool
}

const claimName = ".claim"

// NewFolder claims dir for a run, or a new folder under [Home] if dir is "". If
// dir is in use or holds a record, the run gets a new folder inside it.
func NewFolder(dir string) (*Folder, error) {
	if dir == "" {
		if err := makeHome(); err != nil {
			return nil, err
		}
		return newFolderIn(Home)
	}
	_, missing := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	claim, err := lock.Try(filepath.Join(dir, claimName))
	if errors.Is(err, lock.ErrHeld) {
		return newFolderIn(dir)
	} else if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(filepath.Join(dir, FileName)); err == nil {
		claim.Release()
		return newFolderIn(dir)
	}
	return &Folder{Path: dir, claim: claim, created: missing != nil}, nil
}

func makeHome() error {
	if err := os.MkdirAll(Home, 0o777); err != nil {
		return err
	}
	ignore := filepath.Join(Home, ".gitignore")
	if _, err := os.Stat(ignore); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o666)
}

func newFolderIn(parent string) (*Folder, error) {
	stamp := filepath.Join(parent, time.Now().Format("2006-01-02-150405"))
	for path, n := stamp, 2; ; path, n = fmt.Sprintf("%s-%d", stamp, n), n+1 {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return &Folder{Path: path, created: true}, err
		}
	}
}

// Save writes the record whole or not at all, and returns its path.
func (f *Folder) Save(r *Record) (string, error) {
	path := filepath.Join(f.Path, FileName)
	draft, err := os.Create(path + ".draft")
	if err != nil {
		return "", err
	}
	if err = errors.Join(r.Encode(draft), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return "", errors.Join(err, os.Remove(draft.Name()))
	}
	return path, nil
}

// Close gives up the claim, and removes a new folder that stayed empty.
func (f *Folder) Close() {
	if f.claim != nil {
		f.claim.Release()
	}
	if f.created {
		_ = os.Remove(f.Path) // fails, as it should, if anything was saved
	}
}
