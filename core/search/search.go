// Package search ranks the entries of a store by how well they answer a query.
package search

import (
	"cmp"
	"math"
	"slices"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/words"
)

// Query is what to look for, and where. Its text has no syntax.
type Query struct {
	Text     string
	Limit    int // above zero
	Filter   store.Filter
	Reach    store.Reach // nil for every branch that is not deleted
	Snippets bool
}

// Hit is an entry that was found, or the roadmap.
type Hit struct {
	Entry   *store.Entry // nil for the roadmap
	Roadmap *event.Event
	Snippet string
}

// Find returns the best hits, best first.
func Find(tx *store.Tx, q Query) (hits []Hit) {
	var stemmer words.Stemmer
	var terms []index.Term
	var weights []float64
	docs, length := tx.Index.Size()
	for word := range words.Split(q.Text) {
		if term := index.Hash(stemmer.Stem(word.Text)); !slices.Contains(terms, term) {
			n := float64(tx.Index.Count(term, index.Newest))
			terms, weights = append(terms, term), append(weights, math.Log(1+(float64(docs)-n+0.5)/(n+0.5)))
		}
		if len(terms) == 32 {
			break
		}
	}
	type scored struct {
		key   index.Key
		score float64
	}
	var found []scored
	tx.Index.Scan(terms, func(key index.Key, words int, counts []uint8) {
		score := 0.0
		for i, count := range counts {
			score += weights[i] * float64(count) / (float64(count) + 1 + float64(words*docs)/float64(length+1))
		}
		found = append(found, scored{key, score})
	})
	slices.SortFunc(found, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.key, a.key)) })
	for _, f := range found {
		e := tx.Brief(f.key)
		if e == nil || len(hits) == q.Limit {
			break
		}
		if q.Filter.Passes(e) && (q.Reach.Has(e.Event) || q.Reach == nil && tx.BranchByRef(e.Branch).Status() != event.Deleted) {
			hit := Hit{Entry: e}
			if q.Snippets {
				hit.Snippet = text.Clip(text.Line(e.Title()), 200)
			}
			hits = append(hits, hit)
		}
	}
	return hits
}
