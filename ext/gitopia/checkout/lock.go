package checkout

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

// occupied is the worktrees that one call has locked.
type occupied []*flock.Flock

func (o *occupied) Close() (err error) {
	for _, lock := range *o {
		err = errors.Join(err, lock.Close())
	}
	return err
}

// occupy keeps other calls out of a worktree until this one ends: between its
// switch and its commit, another's switch would put the work on the wrong branch.
// The wait has an end, since this call may come from a git hook of the other's.
func (p Place) occupy(ctx context.Context, repo *git.Repo) error {
	mine, lock := op.Kept[occupied](&p.f.Scope), flock.New(filepath.Join(repo.GitDir, "gitopia-busy"))
	if p.f.Op.Frozen || slices.ContainsFunc(*mine, func(l *flock.Flock) bool { return l.Path() == lock.Path() }) {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, p.f.Config.TxTimeout)
	defer cancel()
	switch held, _ := lock.TryLockContext(waiting, 20*time.Millisecond); {
	case held:
		*mine = append(*mine, lock)
	case ctx.Err() != nil:
		return ctx.Err()
	case waiting.Err() != nil:
		return op.Errorf(op.Conflict, "another command or tool is still working in %s", repo.Top).
			Hintf("try again once it has ended; 'git worktree add' gives each agent a folder of its own")
	}
	return nil // where no lock can be written, git writes nothing either
}
