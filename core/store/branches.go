package store

import (
	"cmp"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
)

// selectBranches returns the branches that a query's conditions select.
func (tx *Tx) selectBranches(conditions string, args ...any) (list []*Branch) {
	tx.saveBranches()
	var ref string
	var record []byte
	for range tx.db.Query(`SELECT ref, record FROM branches `+conditions, args...).Each(&ref, &record) {
		list = append(list, tx.decodeBranch(event.Ref(ref), record))
	}
	return list
}

// Bearers returns every branch that has had a name, the latest first.
func (tx *Tx) Bearers(name string) []*Branch {
	list := tx.selectBranches(`WHERE ref = ?1 OR ref > ?1 || '~' AND ref < ?1 || '~:'`, name)
	slices.SortFunc(list, func(a, b *Branch) int {
		_, first := a.Ref.Split()
		_, second := b.Ref.Split()
		return cmp.Compare(second, first)
	})
	return list
}

// FindBranch returns the branch of that name or ref, or nil if there is none or
// it was deleted.
func (tx *Tx) FindBranch(name string) *Branch {
	if name == string(event.Main) {
		return tx.BranchByRef(event.Main)
	}
	bare, n := event.Ref(name).Split()
	for _, b := range tx.Bearers(bare) {
		if b.Status() != event.Deleted && (name == bare || b.Ref == event.NewRef(bare, n)) {
			return b
		}
	}
	return nil
}

// FindDeleted returns the latest deleted branch of that name or NAME~N, or nil.
func (tx *Tx) FindDeleted(name string) *Branch {
	for _, b := range tx.Bearers(event.Ref(name).Name()) {
		if b.Status() == event.Deleted && (name == b.Name() || name == b.Numbered()) {
			return b
		}
	}
	return nil
}

// Follow returns the branch that a saved ref means: that one or, once it is
// deleted, what [Tx.FindBranch] finds.
func (tx *Tx) Follow(ref event.Ref) *Branch {
	b := tx.FindBranch(string(ref))
	if b != nil && b.Ref != ref && tx.BranchByRef(ref).Status() != event.Deleted {
		return tx.BranchByRef(ref)
	}
	return b
}

// Branch is FindBranch for a name that a user gave.
func (tx *Tx) Branch(name string) (*Branch, error) {
	name = strings.TrimSpace(name)
	if b := tx.FindBranch(name); b != nil {
		return b, nil
	}
	deleted := tx.FindDeleted(name) != nil
	if err := event.CheckName(name); err != nil && !deleted {
		return nil, err
	}
	type details struct {
		Branch string `json:"branch"`
	}
	err := op.Errorf(BranchNotFound, "there is no context branch %q", name).With(details{name})
	if deleted {
		return nil, err.Hintf("it was deleted; 'git gcc checkout --restore %s' brings it back", name)
	}
	return nil, err.Hintf("'git gcc list' shows the branches, and 'git gcc branch' makes one")
}

// Branches returns those that are not deleted: the active ones first, each
// group with its latest work first. A negative limit is none.
func (tx *Tx) Branches(limit int) []*Branch {
	active := tx.BranchesWith(event.Active, limit)
	if limit >= 0 {
		limit -= len(active)
	}
	return append(active, tx.ArchivedBranches(limit)...)
}

// ArchivedBranches returns the merged and abandoned ones, with the latest work first.
func (tx *Tx) ArchivedBranches(limit int) []*Branch {
	list := append(tx.BranchesWith(event.Merged, limit), tx.BranchesWith(event.Abandoned, limit)...)
	slices.SortStableFunc(list, func(a, b *Branch) int { return cmp.Compare(b.Clock, a.Clock) })
	if limit >= 0 && len(list) > limit {
		return list[:limit]
	}
	return list
}

// BranchesWith returns the branches of one status, with the latest work first.
func (tx *Tx) BranchesWith(status event.Status, limit int) []*Branch {
	return tx.selectBranches(`WHERE status = ? ORDER BY clock DESC, ref LIMIT ?`, string(status), limit)
}

// Hidden is [Branch.Hidden], without reading a branch that is not deleted.
func (tx *Tx) Hidden(ref event.Ref) bool {
	if b, ok := tx.branches[ref]; ok {
		return b.Hidden()
	}
	deleted := tx.db.Query(`SELECT status = ? FROM branches WHERE ref = ?`, string(event.Deleted), string(ref)).Int() == 1
	return deleted && tx.BranchByRef(ref).Hidden()
}

// DisputedBranches returns those that have rivals.
func (tx *Tx) DisputedBranches() []*Branch {
	return tx.selectBranches(`INDEXED BY disputed_branches WHERE disputed ORDER BY ref`)
}

// Totals counts what the branches that are not deleted hold.
type Totals struct {
	Active, Archived, Entries int
}

// Totals returns the totals.
func (tx *Tx) Totals() (t Totals) {
	tx.saveBranches()
	const query = `SELECT count(*), sum(entries) FROM branches WHERE status IN (?, ?)`
	var archivedEntries int
	tx.db.Query(query, string(event.Active), string(event.Active)).One(&t.Active, &t.Entries)
	tx.db.Query(query, string(event.Merged), string(event.Abandoned)).One(&t.Archived, &archivedEntries)
	t.Entries += archivedEntries
	return t
}
