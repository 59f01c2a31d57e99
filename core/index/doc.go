package index

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"
)

// Doc is a document as the index sees it.
type Doc struct {
	Length int      // in words
	places []uint64 // term<<8 | flags
}

// Flags are two bits that the caller keeps with each term of a document.
type Flags uint8

// A term's count shares a byte with its flags.
const (
	flagBits = 2
	maxCount = 0xff >> flagBits
)

// Add counts a term once more, and sets flags on it.
func (d *Doc) Add(term Term, flags Flags) {
	d.places = append(d.places, uint64(term)<<8|uint64(flags))
}

// Pack returns the document in the form that [Index.Add] takes, and empties d.
func (d *Doc) Pack() Packed {
	slices.Sort(d.places)
	length := uint64(packLength(d.Length))
	packed := make(Packed, 0, 8*len(d.places))
	for rest := d.places; len(rest) > 0; {
		term, count, flags := rest[0]>>8, uint64(0), uint64(0)
		for ; len(rest) > 0 && rest[0]>>8 == term; rest = rest[1:] {
			count, flags = count+1, flags|rest[0]&0xff
		}
		packed = binary.BigEndian.AppendUint64(packed, term<<16|(min(count, maxCount)<<flagBits|flags)<<8|length)
	}
	d.Length, d.places = 0, d.places[:0]
	return packed
}

// packLength fits a length in a byte: exact when short, and ever coarser above.
func packLength(words int) uint8 {
	if words < 128 {
		return uint8(words)
	}
	shift := bits.Len(uint(words)) - 4
	return uint8(min(255, (shift+12)<<3|words>>shift&7))
}

func unpackLength(packed uint8) int {
	if packed < 128 {
		return int(packed)
	}
	return (8 + int(packed&7)) << (packed>>3 - 12)
}

// Packed is a document's distinct terms in order, each with its count and flags
// and the document's length.
type Packed []byte

func (p Packed) len() int { return len(p) / 8 }

func (p Packed) at(i int) (term Term, count, length uint8) {
	v := binary.BigEndian.Uint64(p[8*i:])
	return Term(v >> 16), uint8(v >> 8), uint8(v)
}

func (p Packed) words() int { return unpackLength(p[7]) }

// between returns the part of p that holds the terms from low to high.
func (p Packed) between(low, high Term) Packed {
	from := func(bound Term) int {
		return 8 * sort.Search(p.len(), func(i int) bool {
			term, _, _ := p.at(i)
			return term >= bound
		})
	}
	return p[from(low):from(high+1)]
}
