package store

import (
	"slices"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
)

// purgedText stands where a text is required, and has been erased.
const purgedText = "(purged)"

// Forget hides an entry, or an old version of the roadmap or of a branch's state.
// With purge it also erases the body; [Store.Scrub] then erases what the disk
// still holds of it.
func (tx *Tx) Forget(target *event.Event, purge bool) (*event.Event, error) {
	current := slices.Contains(tx.Heads(target.Kind, target.Branch).IDs(), target.ID)
	if !forgettable(target) || current {
		return nil, op.BadField("id", "names a %s that is in use, which cannot be forgotten", target.Kind).
			Hintf("give an entry of the log or, with --purge, roadmap or branch:NAME")
	}
	order := &event.Forget{}
	if purge {
		order = event.NewPurge(tx.Key(), target.ID)
		if err := tx.keepMerged(target); err != nil {
			return nil, err
		}
	}
	// A shared event never names a private one.
	return tx.Append(event.Header{Replaces: []event.ID{target.ID}, Private: target.Private}, order)
}

func forgettable(e *event.Event) bool {
	return e.Kind.IsEntry() || e.Kind == event.KindRoadmap || e.Kind == event.KindBranch
}

// PurgeFormer erases every replaced version of the roadmap or of a branch's
// state, and counts them.
func (tx *Tx) PurgeFormer(kind event.Kind, ref event.Ref) (int, error) {
	former := tx.Former(kind, ref)
	for _, e := range former {
		if _, err := tx.Forget(e, true); err != nil {
			return 0, err
		}
	}
	return len(former), nil
}

// PurgeDescription erases what was written about a branch, which each of its
// states repeats. The branch keeps its status, its place and its entries.
func (tx *Tx) PurgeDescription(b *Branch) error {
	if state := b.State; state.Description != purgedText || state.Reason != "" || state.Tags != nil || len(tx.Heads(event.KindBranch, b.Ref)) > 1 {
		state.Description, state.Reason, state.Tags, state.Status = purgedText, "", nil, b.Status()
		if _, err := tx.SetBranch(b.Ref, state); err != nil {
			return err
		}
	}
	_, err := tx.PurgeFormer(event.KindBranch, b.Ref)
	return err
}

// keepMerged repeats a merge without its summary, so that purging the summary
// does not undo the merge.
func (tx *Tx) keepMerged(e *event.Event) error {
	merge := content[*event.Merge](tx, e)
	if merge == nil || tx.isRepeated(e, merge.Source) {
		return nil
	}
	target := tx.BranchByRef(e.Branch)
	closed := target.Status() != event.Active
	repeat := &event.Merge{Source: merge.Source, Summary: purgedText, Commits: merge.Commits, Total: merge.Total}
	_, err := tx.Append(event.Header{Branch: e.Branch, Clock: e.Clock, Time: e.Time}, repeat)
	if err == nil && closed {
		_, err = tx.SetBranch(e.Branch, target.State)
	}
	return err
}

// isRepeated reports whether another clone's purge has already repeated a merge.
func (tx *Tx) isRepeated(e *event.Event, source event.Ref) bool {
	for other := range tx.Log(tx.With(OnBranch, string(e.Branch)).Between(KeyAt(e.Clock-1)+1, KeyAt(e.Clock)), Filter{}) {
		if other.ID != e.ID && other.Merge != nil && other.Merge.Source == source {
			return true
		}
	}
	return false
}

// purgeOrdered reports whether e must be erased: by order of the clone that
// wrote it, or of this one. Any other clone's order only hides it.
func (tx *Tx) purgeOrdered(e *event.Event) bool {
	if tx.noForgets || !forgettable(e) {
		return false
	}
	return slices.ContainsFunc(tx.Replacements(e.ID), func(later *event.Event) bool {
		order := content[*event.Forget](tx, later)
		return order != nil && (order.SignedBy(e.Clone, e.ID) || order.SignedBy(tx.Clone(), e.ID))
	})
}

// erase removes an event's body and all that was derived from it.
func (tx *Tx) erase(seq int64, e *event.Event) {
	if entry := tx.Locate(e); entry != nil && entry.Key != 0 {
		tx.removeEntry(entry)
		b := tx.changeBranch(e.Branch)
		b.Entries, b.Clock, b.Last, b.labels = 0, 0, 0, &labels{changed: true}
		for other := range tx.Log(tx.With(OnBranch, string(e.Branch)), Filter{}) {
			b.count(other)
		}
	}
	tx.db.Exec(`UPDATE events SET salt = NULL, body = NULL WHERE seq = ?`, seq)
	tx.db.Exec(`DELETE FROM activity WHERE time = ?`, int64(e.Time))
	if e.Kind == event.KindBranch {
		tx.db.Exec(`DELETE FROM activity WHERE action = 'BRANCH' AND branch = ?`, e.Branch.Name()) // gcc-mcp's has a time of its own
		tx.settleBranch(e.Branch)
	}
	tx.erased = append(tx.erased, e)
	tx.SetLocal(scrubKey+e.ID.String(), "due")
}

// Erased returns the events whose bodies are gone, but whose bytes may linger
// until [Store.Scrub]. Those that this transaction erased also come whole, so
// that copies of their text can be looked for.
func (tx *Tx) Erased() []*event.Event {
	return slices.Concat(tx.erased, tx.noted(scrubKey))
}

// Scrub rewrites the database and empties its log, since free space in either
// can hold what was erased. It takes as long as copying the store. The caller
// keeps writers out.
func (s *Store) Scrub() error {
	s.db.Script(`VACUUM; PRAGMA busy_timeout = 5000`)
	var blocked bool
	var frames, moved int
	s.db.Query(`PRAGMA wal_checkpoint(TRUNCATE)`).One(&blocked, &frames, &moved)
	s.db.Script(`PRAGMA busy_timeout = 60000`)
	if err := s.db.Err(); err != nil {
		return err
	}
	if blocked {
		return op.Errorf(op.Timeout, "the entry is erased, but a long read keeps a copy in %s-wal", s.path).
			Hintf("run 'git gcc doctor --fix' once that read has ended")
	}
	return s.Write(func(tx *Tx) error {
		for key := range tx.Locals(scrubKey) {
			tx.SetLocal(scrubKey+key, "")
		}
		return nil
	})
}
