package results

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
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
	claim   *flock.Flock
	created bool
}

// claimName is the file whose lock marks a folder as in use.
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
	_, err := os.Stat(dir)
	created := err != nil
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	claim := flock.New(filepath.Join(dir, claimName), flock.SetPermissions(0o666))
	locked, err := claim.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return newFolderIn(dir)
	}
	if !stillInPlace(claim) {
		_ = claim.Unlock()
		return newFolderIn(dir)
	}
	if _, err := os.Lstat(filepath.Join(dir, FileName)); err == nil {
		release(claim)
		return newFolderIn(dir)
	}
	return &Folder{Path: dir, claim: claim, created: created}, nil
}

// stillInPlace reports whether the locked file is the one at its path. The last
// holder may have removed it after it was opened, and then the lock keeps nobody out.
func stillInPlace(claim *flock.Flock) bool {
	held, heldErr := claim.Stat()
	named, namedErr := os.Stat(claim.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

// release removes and unlocks a claim. One that is left behind does no harm.
func release(claim *flock.Flock) {
	err := os.Remove(claim.Path())
	_ = claim.Unlock()
	if err != nil {
		_ = os.Remove(claim.Path()) // Windows cannot remove an open file
	}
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
	path := stamp
	for n := 2; ; n++ {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return &Folder{Path: path, created: true}, err
		}
		path = fmt.Sprintf("%s-%d", stamp, n)
	}
}

// Save writes the record whole or not at all, and returns its path.
func (f *Folder) Save(r *Record) (string, error) {
	path := filepath.Join(f.Path, FileName)
	draft, err := os.Create(path + ".draft")
	if err != nil {
		return "", err
	}
	err = errors.Join(r.Encode(draft), draft.Sync(), draft.Close())
	if err == nil {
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
		release(f.claim)
	}
	if f.created {
		_ = os.Remove(f.Path) // fails, as it should, if anything was saved
	}
}
