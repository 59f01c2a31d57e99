package search

import (
	"cmp"
	"math"
	"slices"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
)

// seed is an entry that matches well by itself.
type seed struct {
	key    index.Key
	score  float64
	branch event.Ref
}

// seeds returns the best matches that the query covers.
func (s *search) seeds() []seed {
	want := s.Limit + spareSeeds
	among := func(scope index.Set) []seed {
		return s.covered(s.best(s.admit(s.tx.Narrow(scope, s.Filter)), want), want)
	}
	if s.isNarrow() {
		keys := s.tx.Keys(s.Reach)
		for _, f := range s.forms() {
			f.list = s.tx.Index.PostingsOf(f.Stock, keys)
		}
		return among(index.Everything)
	}
	if seeds, enough := s.quickSeeds(want); enough {
		return seeds
	}
	s.readPostings(math.MaxInt)
	return among(s.scope())
}

// scope returns a set that, of the entries, holds those that the query covers.
func (s *search) scope() index.Set {
	if s.Reach != nil {
		return s.tx.Within(s.Reach)
	}
	return index.Set(index.Everything).Without(s.tx.Within(s.tx.HiddenReach()).Has)
}

// isNarrow reports whether a budget of postings would be spent in vain, on the
// entries that lie outside the query's reach.
func (s *search) isNarrow() bool {
	postings := 0
	for _, f := range s.forms() {
		postings += f.Docs
	}
	return s.Reach != nil && postings > maxPostings && 8*s.tx.Count(s.Reach) < s.docs
}

// quickSeeds keeps to a budget, and assumes that the query covers most entries.
// It reports whether that has found as many as are wanted, or all that there are.
func (s *search) quickSeeds(want int) (seeds []seed, enough bool) {
	var allowed index.Set
	if !s.Filter.IsZero() {
		allowed = s.tx.Narrow(index.Everything, s.Filter)
	}
	budget := maxPostings
	if allowed == nil && len(s.forms()) == 1 {
		budget = s.scored() // no more would be scored
	}
	cut := s.readPostings(budget)
	best := s.best(s.admit(allowed), 4*want)
	seeds = s.covered(best, want)
	return seeds, len(seeds) == want || !cut && len(best) < 4*want
}

func (s *search) covered(best []seed, want int) (seeds []seed) {
	for _, b := range best {
		if b.branch = s.tx.BranchOf(b.key); s.covers(b.branch, b.key) {
			if seeds = append(seeds, b); len(seeds) == want {
				break
			}
		}
	}
	return seeds
}

// forms returns the forms that are in use, the rarest first.
func (s *search) forms() (forms []*form) {
	for _, t := range s.topics {
		forms = append(forms, t.forms...)
	}
	forms = slices.DeleteFunc(forms, func(f *form) bool { return f.Docs == 0 })
	slices.SortStableFunc(forms, func(a, b *form) int { return a.Docs - b.Docs })
	return forms
}

// readPostings shares a budget among the forms, and reports whether it ran out.
func (s *search) readPostings(budget int) (cut bool) {
	forms := s.forms()
	for i, f := range forms {
		if f.list.Len() < f.Docs {
			f.list = s.tx.Index.Postings(f.Stock, budget/(len(forms)-i))
		}
		budget, cut = budget-f.list.Len(), cut || f.list.Len() < f.Docs
	}
	return cut
}

func (s *search) scored() int { return max(maxScored, 8*s.Limit) }

// admit returns the entries to score, in order. A nil set allows any.
func (s *search) admit(allowed index.Set) []index.Key {
	forms, size := s.forms(), 0
	for _, f := range forms {
		size += f.list.Len()
	}
	keys := make([]index.Key, 0, min(size, s.scored()))
	for _, f := range forms {
		list := f.list
		if allowed != nil {
			list = list.Among(allowed, cap(keys)-len(keys))
		}
		keys = union(keys, list.Newest(cap(keys)-len(keys)))
	}
	return keys
}

// union adds those of a list to keys, which has room for them. It merges from
// the end, and so needs no other room.
func union(keys []index.Key, list index.List) []index.Key {
	i, j := len(keys), list.Len()
	keys = keys[:i+j]
	out := i + j
	for j > 0 {
		out--
		if key := list.Key(j - 1); i > 0 && keys[i-1] >= key {
			if i--; keys[i] == key {
				j--
			}
			keys[out] = keys[i]
		} else {
			keys[out], j = key, j-1
		}
	}
	return append(keys[:i], keys[out:]...)
}

// best scores entries by their own words and labels, and returns the best n.
func (s *search) best(keys []index.Key, n int) []seed {
	if s.unit = 0; len(keys) == 0 {
		return nil
	}
	totals, scores := make([]float64, len(keys)), make([]float64, len(keys))
	for _, t := range s.topics { // the labels come last
		if t.label && s.unit == 0 {
			s.unit = math.Sqrt(1 + slices.Max(totals))
		}
		for _, f := range t.forms {
			f.list.Match(keys, func(i int, p index.Posting) { scores[i] = max(scores[i], s.score(t, f, p)) })
		}
		for i, score := range scores {
			if score > 0 {
				totals[i], scores[i] = s.add(totals[i], t, score), 0
			}
		}
	}

	// Those that beat the worst so far are kept, and thinned now and then.
	var kept []seed
	var worst float64
	thin := func() {
		slices.SortFunc(kept, func(a, b seed) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.key, a.key)) })
		kept = kept[:min(len(kept), n)]
	}
	for i, total := range slices.Backward(totals) {
		if total > worst {
			if kept = append(kept, seed{key: keys[i], score: total}); len(kept) == 2*n {
				thin()
				worst = kept[n-1].score
			}
		}
	}
	thin()
	return kept
}

// add returns a total with the score for one more topic.
func (s *search) add(total float64, t *topic, score float64) float64 {
	switch {
	case !t.label:
		return total + score
	case total == 0:
		return s.unit * score * t.alone
	}
	return total + s.unit*score
}
