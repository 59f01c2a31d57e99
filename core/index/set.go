package index

import (
	"container/heap"
	"iter"
)

// Set is a set of documents. Given a key, it returns its newest member up to
// that key, or 0. Nothing is read until it is asked for, so the newest members
// cost the same however long the history is.
type Set func(upTo Key) Key

// With returns the documents that hold a term.
func (x *Index) With(term Term) Set {
	return func(upTo Key) Key { return x.Before(term, upTo) }
}

// Everything has every key, whether or not a document bears it.
func Everything(upTo Key) Key { return upTo }

// Has reports whether key is a member.
func (s Set) Has(key Key) bool { return s(key) == key }

// Keys yields the members, newest first.
func (s Set) Keys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for key := s(Newest); key > 0; key = s(key - 1) {
			if !yield(key) {
				return
			}
		}
	}
}

// Between returns the members from low to high, both included.
func (s Set) Between(low, high Key) Set {
	return func(upTo Key) Key {
		if key := s(min(upTo, high)); key >= low {
			return key
		}
		return 0
	}
}

// Without returns the members that a test does not rule out.
func (s Set) Without(out func(Key) bool) Set {
	return func(upTo Key) Key {
		key := s(upTo)
		for key > 0 && out(key) {
			key = s(key - 1)
		}
		return key
	}
}

// And returns the members of both sets. Each lets the other skip ahead.
func (s Set) And(other Set) Set {
	return func(upTo Key) Key {
		for upTo > 0 {
			key := s(upTo)
			if key == 0 {
				break
			}
			if upTo = other(key); upTo == key {
				return key
			}
		}
		return 0
	}
}

// Any returns the members of any of the sets.
func Any(sets ...Set) Set {
	if len(sets) == 1 {
		return sets[0]
	}
	spans := make([]Span, len(sets))
	for i, set := range sets {
		spans[i] = Span{set, Newest}
	}
	return Union(spans...)
}

// Span is a set, and a key above which its members do not count.
type Span struct {
	Set   Set
	Limit Key
}

// Union returns the members of any of the spans. A span is not read until the
// walk comes down to its limit. Asking with falling keys is cheapest.
func Union(spans ...Span) Set {
	var open cursors
	var last Key
	return func(upTo Key) Key {
		if open == nil || upTo > last {
			open = open[:0]
			for _, span := range spans {
				open = append(open, cursor{set: span.Set, at: span.Limit})
			}
			heap.Init(&open)
		}
		last = upTo
		for len(open) > 0 {
			top := &open[0]
			if top.at == 0 || top.exact && top.at <= upTo {
				return top.at
			}
			top.at, top.exact = top.set(min(upTo, top.at)), true
			heap.Fix(&open, 0)
		}
		return 0
	}
}

// cursor is a place in a set: a member, or until it is exact, a bound on one.
type cursor struct {
	set   Set
	at    Key
	exact bool
}

// cursors is a heap with the newest on top. It never changes size.
type cursors []cursor

func (c cursors) Len() int           { return len(c) }
func (c cursors) Less(i, j int) bool { return c[i].at > c[j].at }
func (c cursors) Swap(i, j int)      { c[i], c[j] = c[j], c[i] }
func (cursors) Push(any)             {}
func (cursors) Pop() any             { return nil }
