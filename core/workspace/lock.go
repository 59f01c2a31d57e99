package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gcc-toolkit/core/op"
)

const (
	lockFile = "lock"
	// lockPatience outlasts the import of a million checkpoints.
	lockPatience = 5 * time.Minute
)

// tryLock takes the writers' lock if it is free. The lock covers the view as
// well as the store, and ends with its process however that ends.
func (w *Workspace) tryLock() (lock *flock.Flock, held bool, err error) {
	lock = flock.New(filepath.Join(w.Dir, lockFile))
	held, err = lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(w.Dir, 0o700); err == nil {
			held, err = lock.TryLock()
		}
	}
	if err != nil {
		failure := op.AsError(err)
		failure.Message = "the memory cannot be written, so nothing was changed: " + failure.Message
		if failure.Code == op.PermissionDenied {
			failure.Hint = "make that folder writable, or set GCC_DIR to one that is"
		}
		return nil, false, failure
	}
	return lock, held, nil
}

// locked runs fn as the only writer. Writers queue in the kernel, which wakes
// the next at once, where SQLite would have them sleep and try again.
func (w *Workspace) locked(fn func() error) error {
	lock, held, err := w.tryLock()
	if err != nil {
		return err
	}
	if !held {
		got := make(chan error, 1)
		go func() { got <- lock.Lock() }()
		select {
		case err = <-got:
		case <-w.ctx.Done():
			err = w.ctx.Err()
		case <-time.After(lockPatience):
			err = op.Errorf(op.Timeout, "another process has held %s for %v", lock.Path(), lockPatience).Hintf("let it finish, or end it")
		}
		if err != nil {
			go lock.Close() // waits for Lock to return
			return err
		}
	}
	defer lock.Close()
	return fn()
}
