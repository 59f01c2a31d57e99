package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"iter"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/sqlite"
)

func damaged(cause error) error {
	return op.Errorf(sqlite.Damaged, "the store is damaged: %v", cause).Hintf("run 'git gcc doctor --fix'")
}

// prefix is the start of an id as a number that sorts as the id does. Indexing
// it instead of the id keeps the index a third of the size.
func prefix(id event.ID) int64 { return int64(binary.BigEndian.Uint64(id[:]) >> 1) }

// row is an event as a query returns it.
type row struct {
	seq                    int64
	id, header, salt, body []byte
}

const selectEvents = `SELECT seq, id, header, salt, body FROM events `

func (r *row) columns() []any { return []any{&r.seq, &r.id, &r.header, &r.salt, &r.body} }

func (r *row) load() (*event.Event, error) {
	var id event.ID
	copy(id[:], r.id)
	return event.Load(id, r.header, r.salt, r.body)
}

// events yields the events that a query's conditions select, by their seq.
func (tx *Tx) events(conditions string, args ...any) iter.Seq2[int64, *event.Event] {
	return func(yield func(int64, *event.Event) bool) {
		var r row
		for range tx.db.Query(selectEvents+conditions, args...).Each(r.columns()...) {
			e, err := r.load()
			if err != nil {
				tx.db.Fail(damaged(err))
			}
			if err != nil || !yield(r.seq, e) {
				return
			}
		}
	}
}

// Seq returns the number of the last event to arrive here. Numbers only rise.
func (tx *Tx) Seq() int64 {
	if tx.seq == 0 {
		tx.seq = tx.db.Query(`SELECT max(seq) FROM events`).Int()
	}
	return tx.seq
}

// Events yields the events that arrived after seq, private ones too, in the
// order of their arrival and with their numbers.
func (tx *Tx) Events(after int64) iter.Seq2[int64, *event.Event] {
	return tx.events(`WHERE seq > ? ORDER BY seq`, after)
}

// Event returns the event with that id, or nil.
func (tx *Tx) Event(id event.ID) *event.Event {
	_, e := tx.find(id)
	return e
}

func (tx *Tx) find(id event.ID) (int64, *event.Event) {
	for seq, e := range tx.events(`WHERE prefix = ? AND id = ?`, prefix(id), id[:]) {
		return seq, e
	}
	return 0, nil
}

// Resolve returns the one event whose id, or gcc-mcp id, starts with name.
func (tx *Tx) Resolve(name string) (*event.Event, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if e := tx.Event(event.OriginID(name)); e != nil {
		return e, nil
	}
	matches := tx.events(`WHERE seq IN (SELECT seq FROM entries WHERE alias >= ? AND alias < ? LIMIT 5)`, name, name+"\xff")
	var low, high event.ID
	if digits := hex.EncodedLen(len(low)); len(name) <= digits {
		pad := func(digit string) []byte { return []byte(name + strings.Repeat(digit, digits-len(name))) }
		if low.UnmarshalText(pad("0")) == nil && high.UnmarshalText(pad("f")) == nil {
			matches = tx.events(`WHERE prefix BETWEEN ? AND ? AND id BETWEEN ? AND ? LIMIT 5`, prefix(low), prefix(high), low[:], high[:])
		}
	}
	var found *event.Event
	var ids []string
	for _, found = range matches {
		ids = append(ids, cmp.Or(alias(found), found.ID.String()))
	}
	switch len(ids) {
	case 0:
		return nil, op.Errorf(EntryNotFound, "no entry has the id %.70q", name).Hintf("ids are shown by log, search and context")
	case 1:
		return found, nil
	}
	return nil, op.BadField("id", "%q starts several ids", name).Hintf("give more of it, such as: %s", strings.Join(ids, ", "))
}

// Replacements returns the events that name id as replaced, oldest first.
func (tx *Tx) Replacements(id event.ID) (list []*event.Event) {
	// Few events have any, and this query costs a third of the other to prepare and run.
	if tx.db.Query(`SELECT 1 FROM replaced WHERE old = ?`, id[:]).Int() == 0 {
		return nil
	}
	for _, e := range tx.events(`JOIN replaced USING (seq) WHERE old = ?`, id[:]) {
		list = append(list, e)
	}
	slices.SortFunc(list, compare)
	return list
}

// compare orders events alike in every clone.
func compare(a, b *event.Event) int {
	return cmp.Or(cmp.Compare(a.Clock, b.Clock), bytes.Compare(a.ID[:], b.ID[:]))
}

// content returns e's body if it is a T, and otherwise nil.
func content[T event.Content](tx *Tx, e *event.Event) T {
	decoded, err := e.Content()
	if err != nil {
		tx.db.Fail(damaged(err))
	}
	typed, _ := decoded.(T)
	return typed
}

// Shareable counts the events that are not private.
func (tx *Tx) Shareable() int {
	// The private ones are few and indexed, so that no other row is read.
	return int(tx.Seq() - tx.db.Query(`SELECT count(*) FROM events WHERE private`).Int())
}
