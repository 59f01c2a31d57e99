// Package search ranks the entries of a store by how well they answer a query.
//
// The index alone picks the best few entries, and scores them along with their
// neighbours in the same stretch of work. Only the best of those are then read.
// Each bound on that work is set by keys and counts, never by how the index is
// laid out, so that clones which hold the same events give the same results.
package search

import (
	"cmp"
	"maps"
	"slices"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/store"
)

// Query is what to look for, and where. Its text has no syntax.
type Query struct {
	Text     string
	Limit    int // above zero
	Filter   store.Filter
	Reach    store.Reach // nil for every branch that is not hidden
	Snippets bool
}

// Hit is an entry that was found, or the roadmap.
type Hit struct {
	Entry   *store.Entry // a brief; nil for the roadmap
	Roadmap *event.Event
	Snippet string
}

// search is one run of a query.
type search struct {
	Query
	*question
	tx     *store.Tx
	docs   int
	length float64 // of an average entry

	topics     []*topic
	lookUps    int     // of terms, that it can still afford
	unit       float64 // what a signal other than words is worth, beside the best match
	candidates map[index.Key]*candidate
	hidden     map[event.Ref]bool // of the branches met so far
}

// candidate is an entry that may be a hit.
type candidate struct {
	Hit
	key    index.Key
	score  float64
	direct bool      // it shares a word, an author or a date with the query
	topics []float64 // its own score for each
	asks   bool
}

// Find returns the best hits, best first. An entry that was superseded ranks
// below what replaces it.
func Find(tx *store.Tx, q Query) []Hit {
	docs, words := tx.Index.Size()
	s := &search{
		Query: q, question: parse(q.Text), tx: tx,
		docs: docs, length: float64(words+1) / float64(docs+1),
		candidates: map[index.Key]*candidate{}, hidden: map[event.Ref]bool{},
	}
	s.Limit = min(q.Limit, docs+1)
	s.findTopics()
	for _, seed := range s.seeds() {
		s.addStretch(seed)
	}
	found := s.correct(s.read(ranked(slices.Collect(maps.Values(s.candidates)))))
	if roadmap := s.matchRoadmap(); roadmap != nil {
		found = append(found, roadmap)
	}

	var hits []Hit
	for _, c := range ranked(found)[:min(len(found), s.Limit)] {
		if q.Snippets {
			c.Snippet = s.snippet(c)
		}
		hits = append(hits, c.Hit)
	}
	return hits
}

// ranked sorts candidates: direct matches first, then by score, then the newest.
func ranked(list []*candidate) []*candidate {
	slices.SortFunc(list, func(a, b *candidate) int {
		if a.direct != b.direct {
			if a.direct {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.key, a.key))
	})
	return list
}

// covers reports whether the query looks at an entry of a branch.
func (s *search) covers(ref event.Ref, key index.Key) bool {
	if s.Reach != nil {
		return s.Reach.Covers(ref, key)
	}
	if _, known := s.hidden[ref]; !known {
		s.hidden[ref] = s.tx.Hidden(ref)
	}
	return !s.hidden[ref]
}
