package workspace

import (
	"fmt"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/store"
)

// IsTrunk reports whether b is main or the default branch, which never close.
func (m *Memory) IsTrunk(b *store.Branch) bool { return b.Ref == event.Main || b == m.Default() }

// CheckNewName refuses a name that a new branch must not have.
func CheckNewName(name string) error {
	if _, n := secret.Mask(name); n > 0 {
		return op.BadField("name", "of the branch looks like a credential, and a name cannot be masked").Hintf("pick another name")
	}
	if err := event.CheckName(name); err != nil {
		return op.BadField("name", "%v", err).Hintf("%s", op.AsError(err).Hint)
	}
	return nil
}

// StartBranch makes a branch under a name that is not in use, and switches to
// it. The state needs only its description, tags, parent and source.
func (m *Memory) StartBranch(name string, state event.BranchState, inherit bool) (*store.Branch, error) {
	if err := CheckNewName(name); err != nil {
		return nil, err
	}
	ref := event.NewRef(name, 0)
	if bearers := m.Bearers(name); len(bearers) > 0 {
		_, n := bearers[0].Ref.Split()
		ref = event.NewRef(name, n+1)
	}
	if state.Status, state.Created = event.Active, event.TimeOf(time.Now()); inherit {
		state.Fork = m.Tick()
	}
	e, err := m.SetBranch(ref, state)
	if err != nil {
		return nil, err
	}
	b := m.BranchByRef(ref)
	m.Switch(b)
	m.Record(store.Activity{Time: e.Time, Action: "BRANCH", Branch: name, Message: fmt.Sprintf("Created from %s: %s", state.Parent.Name(), state.Description)})
	return b, nil
}

// Archive closes a branch as abandoned or deleted.
func (m *Memory) Archive(b *store.Branch, status event.Status, reason string) error {
	state := b.State
	state.Status, state.ArchivedAt = status, event.TimeOf(time.Now())
	if reason != "" {
		state.Reason = reason
	}
	action, verb := "ARCHIVE", "Archived "
	if status == event.Deleted {
		action, verb = "DELETE", "Deleted "
	}
	m.Record(store.Activity{Time: state.ArchivedAt, Action: action, Branch: b.Name(), Message: verb + b.Name()})
	_, err := m.SetBranch(b.Ref, state)
	return err
}

// Reopen makes a branch active again.
func (m *Memory) Reopen(b *store.Branch) error {
	state := b.State
	state.Status, state.Reason, state.ArchivedAt = event.Active, "", 0
	_, err := m.SetBranch(b.Ref, state)
	return err
}

// Merging says how to merge a branch.
type Merging struct {
	Summary string
	Keep    bool // the source stays active
	Roadmap bool // the roadmap notes the merge
}

// Merge brings source's work within target's reach. It returns the merge's
// entry, or nil if an earlier merge has brought all of it. A source that was
// current gives way to the target.
func (m *Memory) Merge(source, target *store.Branch, how Merging) (*store.Entry, error) {
	var entry *store.Entry
	state := source.State
	if clock, total := m.LastMerge(source.Ref, target.Ref); clock == 0 || source.Shared > total || source.Clock > clock {
		merge := &event.Merge{
			Source: source.Ref, Summary: how.Summary, Commits: max(0, source.Shared-total), Total: source.Shared,
			Roadmap: how.Roadmap, Author: m.Author(),
		}
		e, err := m.Append(event.Header{Branch: target.Ref}, merge)
		if err != nil {
			return nil, err
		}
		entry, state.MergedAt = store.EntryOf(e), e.Time
		m.Record(store.Activity{Time: e.Time, Action: "MERGE", Branch: target.Name(), Message: fmt.Sprintf("%s -> %s: %s", source.Name(), target.Name(), merge.Summary)})
	}
	if m.IsTrunk(source) {
		return entry, nil
	}
	if state.Status, state.MergedInto = event.Merged, target.Ref; how.Keep {
		state.Status = event.Active
	}
	if entry != nil || state.Status != source.Status() {
		if _, err := m.SetBranch(source.Ref, state); err != nil {
			return nil, err
		}
	}
	if m.IsCurrent(source) {
		m.Switch(target)
	}
	return entry, nil
}
