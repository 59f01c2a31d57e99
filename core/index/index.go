// Package index is an inverted index kept in SQLite tables, in the caller's
// transaction. It serves both ranked search and the filters of the log.
//
// New documents wait in a short tail, one row each, so that a commit writes one
// page rather than one for each word. A full tail is sealed into a segment,
// which has one row for each term. Small segments are merged as the bits of a
// counter carry, up to a size that bounds the cost of any one write.
package index

import (
	"maps"
	"math"
	"slices"
	"sort"

	"gcc-toolkit/core/sqlite"
)

// Schema creates the index's tables. A row of postings is keyed by its segment
// in the high bits and its term in the low ones.
const Schema = `
CREATE TABLE tail(key INTEGER PRIMARY KEY, terms BLOB);
CREATE TABLE segments(id INTEGER PRIMARY KEY, low INT, high INT, docs INT, length INT, postings INT);
CREATE TABLE postings(id INTEGER PRIMARY KEY, list BLOB);`

const (
	tailDocs        = 128
	tailPostings    = 16 << 10
	segmentPostings = 1 << 20
)

// Key identifies a document, and orders it among the others. It is above zero.
type Key int64

// Newest is above every key.
const Newest Key = math.MaxInt64

type keyed struct {
	key Key
	doc Packed
}

// Index is the index as one transaction sees it.
type Index struct {
	db       *sqlite.Conn
	added    []keyed
	building *segment   // takes over from added when much is added at once
	loaded   []*segment // by falling high key; nil until the first read
}

// New returns the index for the transaction that is open on db.
func New(db *sqlite.Conn) *Index { return &Index{db: db} }

// Add indexes a document, which has at least one term. Call [Index.Flush]
// before the transaction commits.
func (x *Index) Add(key Key, doc Packed) {
	x.loaded = nil
	if x.added = append(x.added, keyed{key, doc}); len(x.added) >= tailDocs {
		if x.fold(); x.building.postings >= segmentPostings {
			x.seal()
		}
	}
}

// Flush writes what was added.
func (x *Index) Flush() {
	if x.building == nil && len(x.added) == 0 {
		return
	}
	if x.building == nil {
		for _, added := range x.added {
			x.db.Exec(`INSERT INTO tail VALUES (?, ?)`, int64(added.key), []byte(added.doc))
		}
		x.added = nil
		var docs, bytes int
		x.db.Query(`SELECT count(*), sum(length(terms)) FROM tail`).One(&docs, &bytes)
		if docs < tailDocs && bytes/8 < tailPostings {
			return
		}
	}
	x.added = append(x.added, x.readTail()...)
	x.db.Exec(`DELETE FROM tail`)
	x.fold()
	x.seal()
}

func (x *Index) readTail() (docs []keyed) {
	var key int64
	var doc []byte
	for range x.db.Query(`SELECT key, terms FROM tail ORDER BY key`).Each(&key, &doc) {
		docs = append(docs, keyed{Key(key), doc})
	}
	return docs
}

// fold moves the added documents into the segment being built.
func (x *Index) fold() {
	if x.building == nil {
		x.building = &segment{low: Newest, lists: map[Term]*List{}}
	}
	s := x.building
	for _, added := range x.added {
		s.cover(added)
		for i := range added.doc.len() {
			term, count, length := added.doc.at(i)
			postings := s.growing(term)
			*postings = postings.add(added.key, count, length)
		}
	}
	x.added = x.added[:0]
}

// seal writes the segment being built, merged with the last ones that are not
// much larger.
func (x *Index) seal() {
	s := x.building
	x.building = nil
	stored := x.readSegments()
	for len(stored) > 0 {
		last := stored[len(stored)-1]
		if last.postings > 2*s.postings || last.postings+s.postings > segmentPostings {
			s.id = last.id + 1
			break
		}
		x.absorb(s, last)
		stored = stored[:len(stored)-1]
	}
	x.db.Exec(`INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?)`, s.id, int64(s.low), int64(s.high), s.docs, s.length, s.postings)
	for _, term := range slices.Sorted(maps.Keys(s.lists)) {
		postings := *s.lists[term]
		sort.Sort(byKey{postings})
		x.db.Exec(`INSERT INTO postings VALUES (?, ?)`, s.row(term), []byte(postings))
	}
}

func (x *Index) absorb(s, old *segment) {
	var row int64
	var postings []byte
	first, last := old.row(0), old.row(1<<termBits-1)
	for range x.db.Query(`SELECT id, list FROM postings WHERE id BETWEEN ? AND ?`, first, last).Each(&row, &postings) {
		newer := s.growing(Term(row - first))
		*newer = append(postings, *newer...)
	}
	x.db.Exec(`DELETE FROM postings WHERE id BETWEEN ? AND ?`, first, last)
	x.db.Exec(`DELETE FROM segments WHERE id = ?`, old.id)
	s.low, s.high = min(s.low, old.low), max(s.high, old.high)
	s.docs, s.length, s.postings = s.docs+old.docs, s.length+old.length, s.postings+old.postings
}

// Remove takes out a document, given as it was added.
func (x *Index) Remove(key Key, doc Packed) {
	x.Flush()
	defer func() { x.loaded = nil }()
	if x.db.Exec(`DELETE FROM tail WHERE key = ?`, int64(key)) > 0 {
		return
	}
	for _, s := range x.readSegments() {
		removed := 0
		for i := 0; i < doc.len() && s.low <= key && key <= s.high; i++ {
			term, _, _ := doc.at(i)
			postings := x.list(s, term)
			at := postings.Rank(key)
			if at == 0 || postings.Key(at-1) != key {
				break
			}
			removed++
			if postings = slices.Delete(postings, (at-1)*postingSize, at*postingSize); len(postings) == 0 {
				x.db.Exec(`DELETE FROM postings WHERE id = ?`, s.row(term))
			} else {
				x.db.Exec(`UPDATE postings SET list = ? WHERE id = ?`, []byte(postings), s.row(term))
			}
		}
		if removed > 0 {
			x.db.Exec(`UPDATE segments SET docs = docs - 1, length = length - ?, postings = postings - ? WHERE id = ?`, doc.words(), removed, s.id)
		}
	}
}
