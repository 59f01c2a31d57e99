package store

import (
	"iter"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
)

// Reach is a part of history: for each branch in it, the clock up to which its
// entries count.
type Reach map[event.Ref]int64

// Own returns the reach of a branch's own entries.
func Own(ref event.Ref) Reach { return Reach{ref: event.MaxClock} }

// Has reports whether an event lies within the reach.
func (r Reach) Has(e *event.Event) bool { return e.Clock <= r[e.Branch] }

// WithMerged returns the reach of a branch and of the work merged into it.
func (tx *Tx) WithMerged(ref event.Ref) Reach {
	r := Reach{}
	tx.extend(r, ref, event.MaxClock)
	return r
}

// Lineage returns all that the branches build on: themselves, their ancestors
// up to each fork, and the work merged into any of those.
func (tx *Tx) Lineage(branches ...*Branch) Reach {
	r := Reach{}
	for _, b := range branches {
		seen := map[event.Ref]bool{}
		for limit := int64(event.MaxClock); limit > 0 && b.Ref != "" && !seen[b.Ref]; b = tx.BranchByRef(b.State.Parent) {
			seen[b.Ref] = true
			tx.extend(r, b.Ref, limit)
			limit = min(limit, b.State.Fork)
		}
	}
	return r
}

// extend adds a branch up to a clock, and what was merged into it by then.
func (tx *Tx) extend(r Reach, ref event.Ref, limit int64) {
	type step struct {
		ref   event.Ref
		limit int64
	}
	// Most merged branches have no merges of their own, and need no visit.
	targets := map[string]bool{}
	var target string
	for range tx.db.Query(`SELECT DISTINCT target FROM merges`).Each(&target) {
		targets[target] = true
	}
	for todo := []step{{ref, limit}}; len(todo) > 0; todo = todo[1:] {
		at := todo[0]
		reached := r[at.ref]
		if at.limit <= reached {
			continue
		}
		r[at.ref] = at.limit
		var source string
		var clock int64
		for range tx.db.Query(`SELECT source, clock FROM merges WHERE target = ? AND clock > ? AND clock <= ?`,
			string(at.ref), reached, at.limit).Each(&source, &clock) {
			if targets[source] {
				todo = append(todo, step{event.Ref(source), clock})
			} else {
				r[event.Ref(source)] = max(r[event.Ref(source)], clock)
			}
		}
	}
}

// LastMerge returns the clock of the last merge of source into target, and how
// many shared entries source had by then. The clock is 0 if there was none.
func (tx *Tx) LastMerge(source, target event.Ref) (clock int64, total int) {
	tx.db.Query(`SELECT clock, total FROM merges WHERE target = ? AND source = ? ORDER BY clock DESC`, string(target), string(source)).One(&clock, &total)
	return clock, total
}

// All returns every entry.
func (tx *Tx) All() index.Set {
	return func(upTo index.Key) index.Key {
		return index.Key(tx.db.Query(`SELECT key FROM entries WHERE key <= ? ORDER BY key DESC LIMIT 1`, int64(upTo)).Int())
	}
}

// Within returns the entries within a reach.
func (tx *Tx) Within(r Reach) index.Set {
	spans := make([]index.Span, 0, len(r))
	for ref, limit := range r {
		spans = append(spans, index.Span{Set: tx.With(OnBranch, string(ref)), Limit: KeyAt(limit)})
	}
	return index.Union(spans...)
}

// Among returns the members of a sparse set that lie within a reach. It asks
// each member for its branch, which is cheaper than opening many branches.
func (tx *Tx) Among(r Reach, set index.Set) index.Set {
	const maxMisses = 64
	var both index.Set
	return func(upTo index.Key) index.Key {
		for misses := 0; both == nil; misses++ {
			key := set(upTo)
			if key == 0 {
				return 0
			}
			if limit, ok := r[tx.BranchOf(key)]; ok && key <= KeyAt(limit) {
				return key
			}
			if upTo = key - 1; misses == maxMisses {
				both = set.And(tx.Within(r))
			}
		}
		return both(upTo)
	}
}

// Count returns the number of entries within a reach.
func (tx *Tx) Count(r Reach) (n int) {
	tx.saveBranches()
	var ref string
	var entries int
	var clock int64
	for range tx.db.Query(`SELECT ref, entries, clock FROM branches`).Each(&ref, &entries, &clock) {
		if limit, ok := r[event.Ref(ref)]; ok && limit >= clock {
			n += entries
		} else if ok {
			n += tx.Index.Count(OnBranch.Term(ref), KeyAt(limit))
		}
	}
	return n
}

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
		var tagged []index.Span
		for _, tag := range f.Tags {
			tagged = append(tagged, index.Span{Set: tx.With(Tagged, strings.ToLower(tag)), Limit: index.Newest})
		}
		set = index.Union(tagged...).And(set)
	}
	if f.Since > 0 {
		// No event's clock is behind its time.
		set = set.Between(KeyAt(f.Since.Clock()-1), index.Newest)
	}
	return set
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
	for merge := range tx.Log(tx.With(OnBranch, string(target)).Between(KeyAt(clock-1), KeyAt(clock)), Filter{Type: TypeMerge}) {
		return merge
	}
	return nil
}
