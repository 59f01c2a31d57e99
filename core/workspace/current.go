package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
)

// choices holds the branch that a session has chosen in each worktree.
type choices struct{ sync.Map }

// choice is a context branch, and the git branch on which it was chosen.
type choice struct{ ref, gitBranch string }

// Pick returns the branch of that name or, for "", the current one.
func (m *Memory) Pick(name string) (*store.Branch, error) {
	if strings.TrimSpace(name) != "" {
		return m.Branch(name)
	}
	return m.Current()
}

// Branch returns the branch that a user named. Two have one name if a clone used
// it again while another still worked on the first; it then means the current one.
func (m *Memory) Branch(name string) (*store.Branch, error) {
	b, err := m.Tx.Branch(name)
	if err == nil && string(b.Ref) != b.Name() {
		if current, err := m.Current(); err == nil && current.Name() == strings.TrimSpace(name) {
			return current, nil
		}
	}
	return b, err
}

// IsCurrent reports whether b is the current branch.
func (m *Memory) IsCurrent(b *store.Branch) bool {
	current, _ := m.Current() // nil if GCC_BRANCH names none
	return b == current
}

// Current returns the current context branch: the one that this session chose,
// else the one in GCC_BRANCH, else the worktree's.
func (m *Memory) Current() (*store.Branch, error) {
	if chosen, ok := op.Kept[choices](m.Call.Session).Load(m.Top); ok {
		if b := m.chosenBranch(chosen.(choice)); b != nil {
			return b, nil
		}
	}
	if name := os.Getenv("GCC_BRANCH"); strings.TrimSpace(name) != "" {
		b, err := m.Tx.Branch(name)
		if err != nil {
			return nil, fmt.Errorf("GCC_BRANCH: %w", err)
		}
		return b, nil
	}
	return m.worktreeBranch(), nil
}

// chosenBranch holds a session to its choice, unless the worktree has moved to
// the git branch of an issue or a pull request. Another server makes that move
// for the same agent, whose work would else be published with the last task's.
func (m *Memory) chosenBranch(c choice) *store.Branch {
	if now := m.gitBranch(); now != "" && now != c.gitBranch {
		if task := m.FindBranch(now); task != nil && task.State.Source != "" {
			return task
		}
	}
	return m.Follow(event.Ref(c.ref))
}

// CurrentName returns the name of the current branch, or "" if GCC_BRANCH names
// one that does not exist.
func (m *Memory) CurrentName() string {
	if b, err := m.Current(); err == nil {
		return b.Name()
	}
	return ""
}

// worktreeBranch follows git: the context branch that belongs to this git branch,
// else the one that it inherits, else the one that the worktree was on.
func (m *Memory) worktreeBranch() *store.Branch {
	gitBranch := m.gitBranch()
	used, last := m.Local(m.branchKey(gitBranch)), m.Local(m.worktreeKey())
	b := m.savedOrNamed(used, gitBranch)
	switched := b == nil && gitBranch != "" && last != "" && m.Local(m.seenKey()) != gitBranch
	if switched {
		b = m.inherited(gitBranch)
	}
	if b == nil {
		b = cmp.Or(m.savedOrNamed(last, ""), m.Default())
	}
	switch ref := string(b.Ref); {
	case m.writable && (used != ref || last != ref):
		m.settle(b.Ref)
	case switched, last != ref && (last != "" || b != m.Default()):
		m.visited = b.Ref
	}
	return b
}

// inherited returns the context branch of the git branch that another came from,
// or nil. Git is asked, since the memory sees only the switches after which it is used.
func (m *Memory) inherited(gitBranch string) *store.Branch {
	trunk := m.Repo.Trunk(m.ctx)
	if gitBranch == trunk {
		return m.Default()
	}
	for earlier := range m.Repo.Lineage(m.ctx, gitBranch) {
		if b := m.savedOrNamed(m.Local(m.branchKey(earlier)), earlier); b != nil {
			return b
		} else if earlier == trunk {
			return m.Default()
		}
	}
	return nil
}

// savedOrNamed returns the branch of a ref that was saved, else that of a name,
// else nil. Either may be "".
func (m *Memory) savedOrNamed(ref, name string) (b *store.Branch) {
	if ref != "" {
		b = m.Follow(event.Ref(ref))
	}
	if b == nil && name != "" {
		b = m.FindBranch(name)
	}
	return b
}

// Default returns the branch that others start from and merge into.
func (m *Memory) Default() *store.Branch {
	if b := m.FindBranch(m.Setting(DefaultBranch)); b != nil {
		return b
	}
	return m.BranchByRef(event.Main)
}

// Switch makes a branch current, for the worktree and for this session.
func (m *Memory) Switch(b *store.Branch) {
	m.settle(b.Ref)
	op.Kept[choices](m.Call.Session).Store(m.Top, choice{string(b.Ref), m.gitBranch()})
	if pinned := os.Getenv("GCC_BRANCH"); pinned != "" && pinned != b.Name() && m.Call.Terminal != nil {
		m.Call.Notify("GCC_BRANCH is set, so commands in this shell still use %q", pinned)
	}
}

func (m *Memory) settle(ref event.Ref) {
	m.SetLocal(m.branchKey(m.gitBranch()), string(ref))
	m.setLastBranch(m.Tx, ref)
}

func (w *Workspace) setLastBranch(tx *store.Tx, ref event.Ref) {
	tx.SetLocal(w.worktreeKey(), string(ref))
	tx.SetLocal(w.seenKey(), w.gitBranch())
}

func (w *Workspace) gitBranch() string {
	if w.Repo == nil {
		return ""
	}
	return w.Repo.Branch(w.ctx)
}

// Worktree returns git's name for this worktree, and "" for the main one.
func (w *Workspace) Worktree() string {
	if w.Repo == nil {
		return ""
	}
	return w.Repo.Worktree()
}

// worktreeKey tells a new worktree from a removed one of the same name.
func (w *Workspace) worktreeKey() string {
	if w.Worktree() == "" {
		return "worktree"
	}
	return "worktree " + w.Worktree() + " " + disk.Stamp(filepath.Join(w.Repo.GitDir, "commondir"))
}

// seenKey holds the git branch for which the worktree's context branch was last
// worked out, so that git is asked once for each switch.
func (w *Workspace) seenKey() string { return w.worktreeKey() + " seen" }

func (w *Workspace) branchKey(gitBranch string) string {
	if gitBranch == "" {
		return w.worktreeKey()
	}
	return w.worktreeKey() + " on " + gitBranch
}
