package store

import (
	"iter"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
)

// Filter narrows a list of entries. Its zero value lets all through.
type Filter struct {
	Type  string
	Tags  []string // any one is enough, in any case
	Since event.Time
}

// IsZero reports whether the filter lets all through.
func (f Filter) IsZero() bool { return f.Type == "" && len(f.Tags) == 0 && f.Since == 0 }

// Passes reports whether an entry passes the filter.
func (f Filter) Passes(e *Entry) bool {
	return (f.Type == "" || e.Type == f.Type) && (f.Since == 0 || e.Time >= f.Since) && MatchTags(f.Tags, e.Tags)
}

// MatchTags reports whether none is wanted, or one that is wanted is there.
func MatchTags(wanted, tags []string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(want string) bool {
		return slices.ContainsFunc(tags, func(tag string) bool { return strings.EqualFold(tag, want) })
	})
}

// Narrow returns the members of set that may pass the filter. The index can
// let a few more through, so those that are read must still be tested.
func (tx *Tx) Narrow(set index.Set, f Filter) index.Set {
	if f.Type != "" {
		set = tx.With(OfType, f.Type).And(set)
	}
	if len(f.Tags) > 0 {
		set = tx.With(Tagged, f.Tags...).And(set)
	}
	if f.Since > 0 {
		// No event's clock is behind its time.
		set = set.Between(KeyAt(f.Since.Clock()-1)+1, index.Newest)
	}
	return set
}

// CountNarrowed returns how many entries within a reach [Tx.Narrow] lets through.
func (tx *Tx) CountNarrowed(r Reach, f Filter) (n int) {
	if f.Type != "" || len(f.Tags) > 0 {
		for range tx.Narrow(tx.Within(r), f).Keys() {
			n++
		}
		return n
	}
	if n = tx.Count(r); f.Since > 0 {
		earlier := Reach{}
		for ref, limit := range r {
			earlier[ref] = min(limit, f.Since.Clock()-1)
		}
		n -= tx.Count(earlier)
	}
	return n
}

// Log yields briefs of the entries in set that pass the filter, newest first.
func (tx *Tx) Log(set index.Set, f Filter) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for key := range tx.Narrow(set, f).Keys() {
			if e := tx.Brief(key); e == nil || f.Passes(e) && !yield(e) {
				return
			}
		}
	}
}

// Newest returns a brief of the newest entry in set that passes the filter, or nil.
func (tx *Tx) Newest(set index.Set, f Filter) *Entry {
	for e := range tx.Log(set, f) {
		return e
	}
	return nil
}

// HasPassing returns a test of whether a branch has an entry of its own that
// passes the filter, for use on about so many branches.
func (tx *Tx) HasPassing(f Filter, branches int) func(*Branch) bool {
	// Asking a few tagged entries for their branch costs less than opening one branch.
	steps := 4 * branches
	met := map[event.Ref]bool{}
	metAll := len(f.Tags) > 0
	if metAll {
		for key := range tx.Narrow(index.Everything, f).Keys() {
			if steps--; steps < 0 {
				metAll = false
				break
			}
			met[tx.BranchOf(key)] = true
		}
	}
	return func(b *Branch) bool {
		switch {
		case metAll && !met[b.Ref], b.Entries == 0, b.Clock < f.Since.Clock():
			return false
		case met[b.Ref] && f.Since == 0, len(f.Tags) == 0 && f.Type == "" && b.Last >= f.Since:
			return true
		}
		return tx.Newest(tx.With(OnBranch, string(b.Ref)), f) != nil
	}
}

// Latest returns a brief of a branch's last entry, or nil. It passes over
// compaction summaries, and what was forgotten.
func (tx *Tx) Latest(ref event.Ref) *Entry {
	for e := range tx.Log(tx.With(OnBranch, string(ref)), Filter{}) {
		if e.Type != event.TypeSummary && !tx.Fate(e.ID).Forgotten {
			return e
		}
	}
	return nil
}

// MergeOf returns the merge that first brought an entry into the branch that
// its own was last merged into, or nil.
func (tx *Tx) MergeOf(e *Entry) *Entry {
	target := tx.BranchByRef(e.Branch).State.MergedInto
	clock := tx.db.Query(`SELECT min(clock) FROM merges WHERE target = ? AND clock >= ? AND source = ?`, string(target), e.Clock, string(e.Branch)).Int()
	if clock == 0 {
		return nil
	}
	return tx.Newest(tx.With(OnBranch, string(target)).Between(KeyAt(clock-1), KeyAt(clock)), Filter{Type: TypeMerge})
}
