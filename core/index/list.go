package index

import (
	"encoding/binary"
	"sort"
)

// List is the postings of a term, by rising key. Their fixed width lets a list
// be searched as it was stored, with nothing decoded.
type List []byte

// Posting is what a list says of a document, beside its key.
type Posting struct {
	Count  int // of the term
	Flags  Flags
	Length int // of the document, roughly
}

const postingSize = 10

func (l List) add(key Key, count, length uint8) List {
	return append(binary.BigEndian.AppendUint64(l, uint64(key)), count, length)
}

// Len returns the number of postings.
func (l List) Len() int { return len(l) / postingSize }

// Key returns the key of the ith document.
func (l List) Key(i int) Key { return Key(binary.BigEndian.Uint64(l[i*postingSize:])) }

// At returns the ith posting.
func (l List) At(i int) Posting {
	count, length := l[i*postingSize+8], l[i*postingSize+9]
	return Posting{int(count >> flagBits), Flags(count & (1<<flagBits - 1)), unpackLength(length)}
}

// Rank returns how many keys are at most key.
func (l List) Rank(key Key) int {
	return sort.Search(l.Len(), func(i int) bool { return l.Key(i) > key })
}

// Newest returns the last n postings, or all if there are fewer.
func (l List) Newest(n int) List { return l[max(0, l.Len()-n)*postingSize:] }

// Among returns the newest postings of the members of a set, as many as most.
func (l List) Among(set Set, most int) List {
	kept := make(List, min(l.Len(), most)*postingSize) // filled from its end
	free := len(kept)
	for free > 0 && len(l) > 0 {
		last := l.Key(l.Len() - 1)
		if member := set(last); member != last {
			l = l[:l.Rank(member)*postingSize]
			continue
		}
		free -= copy(kept[free-postingSize:], l.Newest(1))
		l = l[:len(l)-postingSize]
	}
	return kept[free:]
}

// Match visits the posting of each of keys, which rise, that is in the list.
func (l List) Match(keys []Key, visit func(i int, p Posting)) {
	l.match(keys, func(i, at int) { visit(i, l.At(at)) })
}

// match gives the place in keys and in l of each key that both have.
func (l List) match(keys []Key, visit func(i, at int)) {
	if len(keys) == 0 {
		return
	}
	for i, at, end := 0, l.Rank(keys[0]-1), l.Len(); i < len(keys) && at < end; {
		switch key := l.Key(at); {
		case key < keys[i]:
			at++
		case key > keys[i]:
			i++
		default:
			visit(i, at)
			i, at = i+1, at+1
		}
	}
}

// merge fills the room at the start of l, which is the size of other, so that
// l holds the postings of both in order.
func (l List) merge(other List) {
	own := l[len(other):]
	for len(other) > 0 && len(own) > 0 && other.Key(other.Len()-1) > own.Key(0) {
		from := &own
		if other.Key(0) < own.Key(0) {
			from = &other
		}
		copy(l[:postingSize], *from)
		l, *from = l[postingSize:], (*from)[postingSize:]
	}
	copy(l, other)
}

type byKey struct{ List }

func (l byKey) Less(i, j int) bool { return l.Key(i) < l.Key(j) }

func (l byKey) Swap(i, j int) {
	a, b := (*[postingSize]byte)(l.List[i*postingSize:]), (*[postingSize]byte)(l.List[j*postingSize:])
	*a, *b = *b, *a
}
