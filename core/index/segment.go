package index

import (
	"cmp"
	"slices"
)

// segment is a group of documents. Each document is in one segment, but
// documents arrive in any order, so the key ranges of segments can overlap.
type segment struct {
	id                     int64
	low, high              Key
	docs, length, postings int

	lists map[Term]*List // those read so far
	tail  []keyed        // set if this is the tail, which has no stored lists
}

func (s *segment) row(term Term) int64 { return s.id<<termBits | int64(term) }

func (s *segment) cover(k keyed) {
	s.low, s.high = min(s.low, k.key), max(s.high, k.key)
	s.docs, s.length, s.postings = s.docs+1, s.length+k.doc.words(), s.postings+k.doc.len()
}

// growing returns a term's postings in a segment that is being built.
func (s *segment) growing(term Term) *List {
	postings := s.lists[term]
	if postings == nil {
		postings = new(List)
		s.lists[term] = postings
	}
	return postings
}

func (x *Index) readSegments() (segments []*segment) {
	var s segment
	var low, high int64
	for range x.db.Query(`SELECT * FROM segments ORDER BY id`).Each(&s.id, &low, &high, &s.docs, &s.length, &s.postings) {
		s.low, s.high = Key(low), Key(high)
		segments = append(segments, new(s))
	}
	return segments
}

// segments returns all the segments, the tail among them, newest first.
func (x *Index) segments() []*segment {
	if x.loaded != nil {
		return x.loaded
	}
	x.Flush()
	tail := &segment{id: -1, low: Newest, tail: x.readTail()}
	for _, doc := range tail.tail {
		tail.cover(doc)
	}
	x.loaded = append(x.readSegments(), tail)
	slices.SortFunc(x.loaded, func(a, b *segment) int { return cmp.Compare(b.high, a.high) })
	return x.loaded
}

// list reads a term's postings in one segment.
func (x *Index) list(s *segment, term Term) (postings List) {
	if s.id >= 0 {
		x.db.Query(`SELECT list FROM postings WHERE id = ?`, s.row(term)).One((*[]byte)(&postings))
	}
	for _, k := range s.tail {
		if held := k.doc.between(term, term); held.len() > 0 {
			_, count, length := held.at(0)
			postings = postings.add(k.key, count, length)
		}
	}
	return postings
}

// keptList is list, for a term that will be asked for again.
func (x *Index) keptList(s *segment, term Term) List {
	postings, ok := s.lists[term]
	if !ok {
		if s.lists == nil {
			s.lists = map[Term]*List{}
		}
		postings = new(x.list(s, term))
		s.lists[term] = postings
	}
	return *postings
}

// Size returns the number of documents, and of the words in them.
func (x *Index) Size() (docs, words int) {
	for _, s := range x.segments() {
		docs, words = docs+s.docs, words+s.length
	}
	return docs, words
}

// Count returns how many documents up to a key hold a term.
func (x *Index) Count(term Term, upTo Key) (n int) {
	for _, s := range x.segments() {
		switch {
		case s.low > upTo:
		case s.high > upTo || s.id < 0:
			n += x.keptList(s, term).Rank(upTo)
		default:
			n += int(x.db.Query(`SELECT length(list) FROM postings WHERE id = ?`, s.row(term)).Int()) / postingSize
		}
	}
	return n
}

// Before returns the newest document up to key that holds term, or 0.
func (x *Index) Before(term Term, key Key) (best Key) {
	for _, s := range x.segments() {
		if s.high <= best {
			break
		}
		if s.low <= key {
			postings := x.keptList(s, term)
			if at := postings.Rank(key); at > 0 {
				best = max(best, postings.Key(at-1))
			}
		}
	}
	return best
}
