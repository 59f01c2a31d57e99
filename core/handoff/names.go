package handoff

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/workspace"
)

// Names are what a git branch is called, and was before it was renamed.
type Names struct {
	Former []string // the latest first

	now  string
	made event.Time // before which a former name was another branch's
}

// NamesOf reads a branch's reflog, and so finds no former name where that is off.
func NamesOf(ctx context.Context, repo *git.Repo, branch string) Names {
	n := Names{now: branch}
	log, _ := repo.Git().Output(ctx, "log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd %gs", "refs/heads/"+branch, "--")
	for line := range strings.Lines(log) {
		_, line, _ = strings.Cut(line, "@{")
		date, note, _ := strings.Cut(line, "} ")
		seconds, _ := strconv.ParseInt(date, 10, 64)
		n.made = event.TimeOf(time.Unix(seconds, 0))
		if renaming, ok := strings.CutPrefix(note, "Branch: renamed refs/heads/"); ok {
			former, _, _ := strings.Cut(renaming, " ")
			n.Former = append(n.Former, former)
		}
	}
	return n
}

// withoutTrunk leaves out the trunk, which is renamed to move a misplaced commit,
// and not to publish all that was noted there.
func (n Names) withoutTrunk(ctx context.Context, m *workspace.Memory) Names {
	if n.Former == nil {
		return n
	}
	trunk := m.Repo.Trunk(ctx)
	n.Former = slices.DeleteFunc(slices.Clone(n.Former), func(name string) bool {
		b := m.FindBranch(name)
		return b != nil && m.IsTrunk(b) || name == trunk
	})
	return n
}

// saved reports whether an entry with this git branch and time was saved on the branch.
func (n Names) saved(gitBranch string, at event.Time) bool {
	return gitBranch == n.now || at >= n.made && slices.Contains(n.Former, gitBranch)
}

// namesake returns the context branch that is named after the git branch, or nil.
func (n Names) namesake(m *workspace.Memory) *store.Branch {
	b := m.FindBranch(n.now)
	for _, name := range n.Former {
		if b == nil {
			b = m.FindBranch(name)
		}
	}
	return b
}
