package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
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

// turns holds, for each store, a channel on which this process's writers queue.
// Handing over there is far quicker than waking a thread that waits on the file.
type turns struct{ sync.Map }

// locked runs fn as the only writer. Processes queue in the kernel, which wakes
// the next at once, where SQLite would have them sleep and try again.
func (w *Workspace) locked(fn func() error) error {
	ctx, cancel := context.WithTimeoutCause(w.ctx, lockPatience,
		op.Errorf(op.Timeout, "another writer has held the memory in %s for %v", w.Dir, lockPatience).Hintf("let it finish, or end it"))
	defer cancel()
	kept, _ := op.Kept[turns](w.Call.Process).LoadOrStore(w.Dir, make(chan struct{}, 1))
	turn := kept.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}

	lock, held, err := w.tryLock()
	if err != nil {
		return err
	}
	if !held {
		got := make(chan error, 1)
		go func() { got <- lock.Lock() }()
		select {
		case err := <-got:
			if err != nil {
				return err
			}
		case <-ctx.Done():
			go func() { <-got; lock.Close() }()
			return context.Cause(ctx)
		}
	}
	defer lock.Close()
	return fn()
}
