package index

import (
	"cmp"
	"maps"
	"slices"
	"sort"
)

// Stock is where the postings of a term lie. It is good until the index changes.
type Stock struct {
	Term Term
	Docs int // that hold it

	parts []part
}

type part struct {
	segment *segment
	term    Term
}

// Add takes in the postings of another term, which no document shares with s.
func (s *Stock) Add(other Stock) {
	s.Docs, s.parts = s.Docs+other.Docs, append(s.parts, other.parts...)
}

// Survey returns the stock of each term from low to high that is in use, in
// their order. It reads no postings.
func (x *Index) Survey(low, high Term) []Stock {
	byID := map[int64]*segment{}
	stocks := map[Term]Stock{}
	note := func(s *segment, term Term, docs int) {
		stock := stocks[term]
		if n := len(stock.parts); n == 0 || stock.parts[n-1].segment != s {
			stock.parts = append(stock.parts, part{s, term})
		}
		stocks[term] = Stock{term, stock.Docs + docs, stock.parts}
	}
	for _, s := range x.segments() {
		byID[s.id] = s
		for _, k := range s.tail {
			for held := k.doc.between(low, high); len(held) > 0; held = held[8:] {
				term, _, _ := held.at(0)
				note(s, term, 1)
			}
		}
	}
	if len(byID) > 1 {
		var row, size int64
		for range x.db.Query(`SELECT p.id, length(list) FROM segments s CROSS JOIN postings p
			ON p.id BETWEEN s.id << ?1 | ?2 AND s.id << ?1 | ?3`, termBits, int64(low), int64(high)).Each(&row, &size) {
			note(byID[row>>termBits], Term(row&(1<<termBits-1)), int(size)/postingSize)
		}
	}
	return slices.SortedFunc(maps.Values(stocks), func(a, b Stock) int { return cmp.Compare(a.Term, b.Term) })
}

// Stock returns the stock of one term.
func (x *Index) Stock(term Term) Stock {
	for _, stock := range x.Survey(term, term) {
		return stock
	}
	return Stock{Term: term}
}

// Postings returns the newest postings of a stock, as many as most.
func (x *Index) Postings(stock Stock, most int) List {
	parts := slices.SortedFunc(slices.Values(stock.parts), func(a, b part) int {
		return cmp.Or(cmp.Compare(b.segment.high, a.segment.high), cmp.Compare(b.term, a.term))
	})
	room := make(List, min(stock.Docs, 2*min(stock.Docs, most))*postingSize) // filled from its end
	var read List
	for _, p := range parts {
		if read.Len()-read.Rank(p.segment.high) >= most {
			break
		}
		postings := x.list(p.segment, p.term).Newest(most)
		read = room[len(room)-len(read)-len(postings):]
		read.merge(postings)
		read = read.Newest(most)
	}
	return read
}

// PostingsOf returns the postings that a stock has for some keys, which rise.
// It reads only the segments that can hold one.
func (x *Index) PostingsOf(stock Stock, keys []Key) (kept List) {
	for _, p := range slices.SortedFunc(slices.Values(stock.parts), func(a, b part) int { return cmp.Compare(a.segment.low, b.segment.low) }) {
		first, _ := slices.BinarySearch(keys, p.segment.low)
		if first == len(keys) || keys[first] > p.segment.high {
			continue
		}
		list := x.list(p.segment, p.term)
		list.match(keys[first:], func(_, at int) { kept = append(kept, list[at*postingSize:][:postingSize]...) })
	}
	sort.Sort(byKey{kept})
	return kept
}
