package index

import (
	"encoding/binary"
	"sort"
)

// list is the postings of one term in one segment, by rising key. A posting is
// the document's key, the term's count in it, and its length. Their fixed width
// lets a list be searched as it was stored, with nothing decoded.
type list []byte

const postingSize = 10

func (l list) add(key Key, count, length uint8) list {
	return append(binary.BigEndian.AppendUint64(l, uint64(key)), count, length)
}

func (l list) key(i int) Key { return Key(binary.BigEndian.Uint64(l[i*postingSize:])) }

// rank returns how many keys are at most key.
func (l list) rank(key Key) int {
	return sort.Search(l.Len(), func(i int) bool { return l.key(i) > key })
}

func (l list) Len() int { return len(l) / postingSize }

func (l list) Less(i, j int) bool { return l.key(i) < l.key(j) }

func (l list) Swap(i, j int) {
	a, b := (*[postingSize]byte)(l[i*postingSize:]), (*[postingSize]byte)(l[j*postingSize:])
	*a, *b = *b, *a
}
