package store

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// TypeMerge is the type that the log gives to a merge.
const TypeMerge = "merge"

// Entry is an item of a branch's log: a checkpoint, or a merge dressed as one.
type Entry struct {
	*event.Event
	event.Checkpoint
	Merge *event.Merge
	Key   index.Key
	// Brief is set if long texts were cut short, each with a note that says so.
	Brief bool
}

// EntryOf returns the entry that an event holds, or nil.
func EntryOf(e *event.Event) *Entry {
	switch body, _ := e.Content(); body := body.(type) {
	case *event.Checkpoint:
		return &Entry{Event: e, Checkpoint: *body}
	case *event.Merge:
		message := fmt.Sprintf("Merged %s -> %s", body.Source.Name(), e.Branch.Name())
		return &Entry{Event: e, Merge: body, Checkpoint: event.Checkpoint{Message: message, Type: TypeMerge, Author: body.Author}}
	}
	return nil
}

// alias returns the id that an entry had in gcc-mcp, or "".
func alias(e *event.Event) string {
	if strings.HasPrefix(e.Origin, "gcc-commit-") {
		return e.Origin
	}
	return ""
}

// Label returns the id by which results show an event.
func Label(e *event.Event) string { return cmp.Or(alias(e), e.ID.Short()) }

// Label returns the id by which results show the entry.
func (e *Entry) Label() string { return Label(e.Event) }

// Title returns the message, and a merge's summary with it.
func (e *Entry) Title() string {
	if e.Merge != nil {
		return e.Message + ": " + e.Merge.Summary
	}
	return e.Message
}

// An entry's key is its clock, then the first bits of its id, so that keys sort
// as events do.
const idBits = 10

// KeyAt returns the highest key that a clock can have.
func KeyAt(clock int64) index.Key { return index.Key(clock<<idBits | (1<<idBits - 1)) }

func (tx *Tx) addEntry(seq int64, e *event.Event, doc index.Packed) {
	entry := EntryOf(e)
	tx.changeBranch(e.Branch).count(entry)
	key := index.Key(e.Clock<<idBits | int64(binary.BigEndian.Uint16(e.ID[:])>>(16-idBits)))
	tx.place(key, seq, entry, doc)
}

// place gives an entry the first key from key on that no earlier entry holds. A
// later entry moves up for it, so that the order of arrival does not matter.
func (tx *Tx) place(key index.Key, seq int64, e *Entry, doc index.Packed) {
	for tx.db.Exec(`INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?)`,
		int64(key), seq, string(e.Branch), nullText([]byte(alias(e.Event))), nullText(e.brief())) == 0 {
		holder := tx.Entry(key)
		if holder == nil {
			return
		}
		if compare(holder.Event, e.Event) < 0 {
			key++
			continue
		}
		holderSeq, _ := tx.find(holder.ID)
		tx.place(key+1, holderSeq, holder, tx.removeEntry(holder))
	}
	tx.Index.Add(key, doc)
}

// removeEntry takes an entry out of the log and the index, and returns it as it
// was indexed.
func (tx *Tx) removeEntry(e *Entry) index.Packed {
	doc := tx.analyzer.document(e.Event)
	tx.db.Exec(`DELETE FROM entries WHERE key = ?`, int64(e.Key))
	tx.Index.Remove(e.Key, doc)
	return doc
}

// brief returns a short stand-in for a long body, so that listing an entry
// costs the same whatever its size. It is nil for a body that is short enough.
func (e *Entry) brief() []byte {
	const maxBody, maxText, maxItems = 16 << 10, 2 << 10, 50
	if len(e.Body) <= maxBody {
		return nil
	}
	fresh := *e.Purged()
	fresh.Body = e.Body
	body, _ := fresh.Content() // it has been decoded once already
	left := maxBody
	event.Rewrite(body, func(s string) string {
		limit := max(200, min(left, maxText))
		if left -= min(len(s), limit); len(s) > limit {
			return fmt.Sprintf("%s [%d bytes in all: show %s]", text.Clip(s, limit), len(s), e.Label())
		}
		return s
	})
	if c, ok := body.(*event.Checkpoint); ok {
		for _, list := range []*[]string{&c.Details, &c.Next} {
			if len(*list) > maxItems {
				*list = append((*list)[:maxItems], fmt.Sprintf("[%d in all: show %s]", len(*list), e.Label()))
			}
		}
	}
	brief, _ := op.Marshal(body) // as above
	return brief
}

// Abridged returns the entry as [Tx.Brief] would.
func (e *Entry) Abridged() *Entry {
	brief := e.brief()
	if brief == nil {
		return e
	}
	short := e.Purged()
	short.Body = brief
	abridged := EntryOf(short)
	abridged.Key, abridged.Brief = e.Key, true
	return abridged
}

// Entry returns the whole of the entry with that key.
func (tx *Tx) Entry(key index.Key) *Entry {
	return tx.loadEntry(key, `SELECT seq, id, header, salt, body, 0 FROM entries JOIN events USING (seq) WHERE key = ?`)
}

// Brief returns the entry with that key, for listing.
func (tx *Tx) Brief(key index.Key) *Entry {
	return tx.loadEntry(key, `SELECT seq, id, header, NULL, coalesce(brief, body), brief NOTNULL FROM entries JOIN events USING (seq) WHERE key = ?`)
}

// loadEntry returns nil only if the transaction has failed.
func (tx *Tx) loadEntry(key index.Key, query string) *Entry {
	var r row
	var brief bool
	tx.db.Query(query, int64(key)).One(append(r.columns(), &brief)...)
	if e, err := r.load(); err == nil {
		if body, _ := e.Content(); body != nil && tx.Censor != nil {
			event.Rewrite(body, tx.Censor)
		}
		if entry := EntryOf(e); entry != nil {
			entry.Key, entry.Brief = key, brief
			return entry
		}
	}
	tx.db.Fail(damaged(fmt.Errorf("entry %d cannot be read", key)))
	return nil
}

// Locate returns the entry that an event holds, with its key, or nil.
func (tx *Tx) Locate(e *event.Event) *Entry {
	entry := EntryOf(e)
	if entry != nil {
		entry.Key = index.Key(tx.db.Query(`SELECT key FROM entries JOIN events USING (seq) WHERE key >= ? AND id = ? ORDER BY key LIMIT 1`,
			e.Clock<<idBits, e.ID[:]).Int())
	}
	return entry
}

// BranchOf returns the branch of the entry with that key.
func (tx *Tx) BranchOf(key index.Key) event.Ref {
	var ref string
	tx.db.Query(`SELECT branch FROM entries WHERE key = ?`, int64(key)).One(&ref)
	return event.Ref(ref)
}

// Fate is what later events have said about an entry.
type Fate struct {
	Forgotten    bool
	SupersededBy []*event.Event // oldest first
	// Dropped are the corrections that went with an experiment, and count only there.
	Dropped []*event.Event
}

// Fate returns what has become of an event.
func (tx *Tx) Fate(id event.ID) (fate Fate) {
	corrected := func(by *event.Event) {
		if tx.dropped(by, id) {
			fate.Dropped = append(fate.Dropped, by)
		} else {
			fate.SupersededBy = append(fate.SupersededBy, by)
		}
	}
	for _, later := range tx.Replacements(id) {
		switch later.Kind {
		case event.KindForget:
			if order := content[*event.Forget](tx, later); order != nil && order.By != nil && tx.Event(*order.By) != nil {
				corrected(tx.Event(*order.By))
			} else {
				fate.Forgotten = true
			}
		case event.KindCheckpoint:
			corrected(later)
		}
	}
	return fate
}

// dropped reports whether a correction was made on another branch than what it
// corrects, and that branch was given up without merging it.
func (tx *Tx) dropped(correction *event.Event, of event.ID) bool {
	b := tx.BranchByRef(correction.Branch)
	if status := b.Status(); status != event.Abandoned && status != event.Deleted {
		return false
	}
	merged, _ := tx.LastMerge(b.Ref, b.State.MergedInto)
	old := tx.Event(of)
	return merged < correction.Clock && old != nil && old.Branch != b.Ref
}
