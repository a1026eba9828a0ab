// Package lock marks a file as in use for as long as this process lives,
// however it ends.
package lock

import (
	"errors"
	"os"
)

// ErrHeld reports that another live process has the lock.
var ErrHeld = errors.New("locked by another process")

// A Lock is a held lock file.
type Lock struct{ file *os.File }

// Try creates and locks the file at path without waiting.
func Try(path string) (*Lock, error) {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, err
	}
	if err := tryLock(f); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	// The last holder may have removed the file between the two steps above.
	held, heldErr := f.Stat()
	named, namedErr := os.Stat(path)
	if heldErr != nil || namedErr != nil || !os.SameFile(held, named) {
		return nil, errors.Join(ErrHeld, f.Close())
	}
	return &Lock{f}, nil
}

// Release removes and unlocks the file. One that is left behind does no harm.
func (l *Lock) Release() {
	stillThere := os.Remove(l.file.Name()) != nil // Windows cannot remove an open file
	_ = l.file.Close()
	if stillThere {
		_ = os.Remove(l.file.Name())
	}
}
