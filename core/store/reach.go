package store

import (
	"math"
	"slices"
	"sync"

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

// Covers is Has for an entry that was not read.
func (r Reach) Covers(ref event.Ref, key index.Key) bool {
	limit, ok := r[ref]
	return ok && key <= KeyAt(limit)
}

// WithMerged returns the reach of a branch and of the work merged into it.
func (tx *Tx) WithMerged(ref event.Ref) Reach {
	r := Reach{}
	tx.extend(r, ref, event.MaxClock, tx.mergeTargets())
	return r
}

// Lineage returns all that the branches build on: themselves, their ancestors
// up to each fork, and the work merged into any of those.
func (tx *Tx) Lineage(branches ...*Branch) Reach {
	r, targets := Reach{}, tx.mergeTargets()
	for _, b := range branches {
		seen := map[event.Ref]bool{}
		for limit := int64(event.MaxClock); limit > 0 && b.Ref != "" && !seen[b.Ref]; b = tx.BranchByRef(b.State.Parent) {
			seen[b.Ref] = true
			tx.extend(r, b.Ref, limit, targets)
			limit = min(limit, b.State.Fork)
		}
	}
	return r
}

// HiddenReach returns the reach of the branches that are hidden.
func (tx *Tx) HiddenReach() Reach {
	r := Reach{}
	for _, b := range tx.BranchesWith(event.Deleted, -1) {
		if b.Hidden() {
			r[b.Ref] = event.MaxClock
		}
	}
	return r
}

// mergeTargets returns the branches that others were merged into. It leaps from
// one to the next, where DISTINCT would read every merge.
func (tx *Tx) mergeTargets() map[string]bool {
	targets := map[string]bool{}
	for target := ""; tx.db.Query(`SELECT target FROM merges WHERE target > ? ORDER BY target LIMIT 1`, target).One(&target); {
		targets[target] = true
	}
	return targets
}

// extend adds a branch up to a clock, and what was merged into it by then.
func (tx *Tx) extend(r Reach, ref event.Ref, limit int64, targets map[string]bool) {
	type step struct {
		ref   event.Ref
		limit int64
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
			if targets[source] { // most have no merges of their own, and need no visit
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

// fewBranches is how many cost little to open one by one.
const fewBranches = 64

// Within returns the entries within a reach.
func (tx *Tx) Within(r Reach) index.Set {
	if len(r) <= fewBranches {
		return tx.union(r)
	}
	return tx.sift(r, tx.All(), func() index.Set { return tx.union(r) })
}

// Among returns the members of a sparse set that lie within a reach.
func (tx *Tx) Among(r Reach, set index.Set) index.Set {
	return tx.sift(r, set, func() index.Set { return set.And(tx.union(r)) })
}

func (tx *Tx) union(r Reach) index.Set {
	spans := make([]index.Span, 0, len(r))
	for ref, limit := range r {
		spans = append(spans, index.Span{Set: tx.With(OnBranch, string(ref)), Limit: KeyAt(limit)})
	}
	return index.Union(spans...)
}

// sift asks each member of a set for its branch, until that has cost as much as
// opening every branch of the reach would. It then turns to an equal set that does so.
func (tx *Tx) sift(r Reach, set index.Set, equal func() index.Set) index.Set {
	steps, opened := fewBranches+len(r), sync.OnceValue(equal)
	return func(upTo index.Key) index.Key {
		for steps > 0 {
			steps--
			key := set(upTo)
			if key == 0 || r.Covers(tx.BranchOf(key), key) {
				return key
			}
			upTo = key - 1
		}
		return opened()(upTo)
	}
}

// Keys returns the keys of the entries within a reach, rising. It is quicker than
// a walk through all of [Tx.Within].
func (tx *Tx) Keys(r Reach) (keys []index.Key) {
	for ref, limit := range r {
		list := tx.Index.Postings(tx.Index.Stock(OnBranch.Term(string(ref))), math.MaxInt)
		for i := range list.Rank(KeyAt(limit)) {
			keys = append(keys, list.Key(i))
		}
	}
	slices.Sort(keys)
	return keys
}

// Count returns the number of entries within a reach.
func (tx *Tx) Count(r Reach) (n int) {
	count := func(ref event.Ref, entries int, last int64) {
		if limit, ok := r[ref]; ok && limit >= last {
			n += entries
		} else if ok {
			n += tx.Index.Count(OnBranch.Term(string(ref)), KeyAt(limit))
		}
	}
	tx.saveBranches()
	var ref string
	var entries int
	var last int64
	if len(r) > fewBranches {
		for range tx.db.Query(`SELECT ref, entries, clock FROM branches`).Each(&ref, &entries, &last) {
			count(event.Ref(ref), entries, last)
		}
		return n
	}
	for ref := range r {
		if tx.db.Query(`SELECT entries, clock FROM branches WHERE ref = ?`, string(ref)).One(&entries, &last) {
			count(ref, entries, last)
		}
	}
	return n
}
