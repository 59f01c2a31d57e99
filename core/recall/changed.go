package recall

import (
	"context"
	"sync"
	"time"

	"gcc-toolkit/core/codelink"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/workspace"
)

const (
	// In a worktree so large that git takes longer, context does without it.
	gitPatience = time.Second
	// A server with many clients asks git no more often than this.
	sharedFor = time.Second
)

// recentChanges holds, by worktree, the answers that are less than sharedFor old.
type recentChanges struct{ sync.Map }

// findChanged asks git for the changed files while the rest is gathered, and
// returns the way to wait for them.
func findChanged(ctx context.Context, w *workspace.Workspace) func() []string {
	changed := sync.OnceValue(func() []string {
		ctx, cancel := context.WithTimeout(ctx, gitPatience)
		defer cancel()
		return codelink.Changed(ctx, w.Repo)
	})
	if w.Call.Shared {
		recent := op.Kept[recentChanges](w.Call.Process)
		if known, ok := recent.LoadOrStore(w.Top, changed); ok {
			return known.(func() []string)
		}
		time.AfterFunc(sharedFor, func() { recent.Delete(w.Top) })
	}
	go changed()
	return changed
}
