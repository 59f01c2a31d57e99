package legacy

import (
	"cmp"
	"slices"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

// recognize is for a store that was exported from this memory, and may have been
// worked on since. It gives branches their own names back, drops what the memory
// already has, and returns how many entries that was.
func (s *Store) recognize(tx *store.Tx) (known int) {
	if tx.Seq() == 0 {
		return 0
	}
	n := namesIn(tx)
	here := map[stamp]bool{}
	for _, at := range n.entries {
		here[at] = true
	}
	// A name alone may be chance; with the moment of the branch's making, it is not.
	born := map[stamp]event.Ref{}
	for ref, name := range n.branches {
		born[stamp{name, tx.BranchByRef(ref).State.Created}] = ref
	}
	refs := map[event.Ref]event.Ref{}
	for _, b := range s.Branches {
		refs[event.Ref(b.Name)] = born[stamp{b.Name, b.State.Created}]
	}
	own := func(name event.Ref) event.Ref { return cmp.Or(refs[name], name) }

	for i := range s.Branches {
		b := &s.Branches[i]
		ref, had := own(event.Ref(b.Name)), len(b.Entries)
		b.Entries = slices.DeleteFunc(b.Entries, func(e Entry) bool { return here[stamp{e.ID, e.Time}] })
		known += had - len(b.Entries)
		for _, e := range b.Entries {
			if merge, ok := e.Content.(*event.Merge); ok {
				merge.Source = own(merge.Source)
			}
		}
		b.State.Parent, b.State.MergedInto = own(b.State.Parent), own(b.State.MergedInto)
		b.ours = (len(b.Entries) < had || refs[event.Ref(b.Name)] != "") && !slices.ContainsFunc(tx.Heads(event.KindBranch, ref), isImported)
		b.Name = string(ref)
	}
	if project, _ := tx.NamedProject(); s.Roadmap == roadmapOf(tx, *cmp.Or(project, &event.Project{Name: s.Config.Name})) {
		s.Roadmap = ""
	}
	return known
}

// catchUp gives a branch of ours the merge or the archiving that gcc-mcp did
// after anything that was done to it here.
func catchUp(tx *store.Tx, b Branch) error {
	state, theirs := tx.BranchByRef(event.Ref(b.Name)).State, b.State
	if heads := tx.Heads(event.KindBranch, event.Ref(b.Name)); len(heads) == 0 || max(theirs.MergedAt, theirs.ArchivedAt) <= heads[0].Time {
		return nil
	}
	state.Status, state.MergedInto, state.MergedAt, state.ArchivedAt = theirs.Status, theirs.MergedInto, theirs.MergedAt, theirs.ArchivedAt
	_, err := tx.SetBranch(event.Ref(b.Name), state)
	return err
}
