package ledger

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Lock waits until nobody else is choosing a sequence number and checking the
// limits. The lock ends with its process, however that ends.
func (l *Ledger) Lock(ctx context.Context) (unlock func(), err error) {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	release, err := l.acquire(ctx, "send")
	if err != nil {
		<-l.turn
		return nil, err
	}
	return func() { release(); <-l.turn }, nil
}

// LockRepository waits until none of the user's processes is pushing to a
// repository or merging in it, as each would take the other's pack for its own.
func (l *Ledger) LockRepository(ctx context.Context, id uint64) (unlock func(), err error) {
	return l.acquire(ctx, fmt.Sprint("repository-", id))
}

// acquire waits in the kernel's queue. Many who polled would slow the one who has the lock.
func (l *Ledger) acquire(ctx context.Context, name string) (unlock func(), err error) {
	lock, err := l.lockFile(name)
	if err != nil {
		return nil, err
	}
	outcome := make(chan error)
	go func() {
		select {
		case outcome <- lock.Lock():
		case <-ctx.Done():
			lock.Close()
		}
	}()
	select {
	case err := <-outcome:
		return func() { lock.Close() }, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *Ledger) lockFile(name string) (*flock.Flock, error) {
	dir := filepath.Join(l.dir, "locks")
	return flock.New(filepath.Join(dir, name)), os.MkdirAll(dir, 0o700)
}
