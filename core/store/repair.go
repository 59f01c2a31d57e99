package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/sqlite"
)

// Check reads the whole store, and returns the first fault that it finds.
func (tx *Tx) Check(progress func(done, total int64)) error {
	var verdict string
	if tx.db.Query(`PRAGMA integrity_check(1)`).One(&verdict) && verdict != "ok" {
		return damaged(errors.New(verdict))
	}
	tx.Key()
	entries := 0
	for seq, e := range tx.Events(0) {
		if err := e.Verify(); err != nil {
			return damaged(fmt.Errorf("event %s: %w", e.ID.Short(), err))
		}
		if entry := EntryOf(e); entry != nil {
			entries++
			if brief := entry.brief(); brief != nil && !bytes.Equal(brief, tx.storedBrief(e)) {
				return damaged(fmt.Errorf("the short form of event %s is wrong", e.ID.Short()))
			}
		}
		progress(seq, tx.Seq())
	}
	// A record that cannot be decoded fails the transaction.
	for _, b := range tx.selectBranches(``) {
		b.loadLabels()
	}
	indexed, _ := tx.Index.Size()
	listed := int(tx.db.Query(`SELECT count(*) FROM entries`).Int())
	counted := int(tx.db.Query(`SELECT sum(entries) FROM branches`).Int())
	if tx.Err() == nil && (indexed != entries || listed != entries || counted != entries) {
		return damaged(errors.New("its tables disagree with its events"))
	}
	return tx.Err()
}

func (tx *Tx) storedBrief(e *event.Event) (brief []byte) {
	tx.db.Query(`SELECT brief FROM entries WHERE key = ?`, int64(tx.Locate(e).Key)).One(&brief)
	return brief
}

// SalvageLocal copies what belongs to the clone from a damaged store. It reports
// whether all of the local values could be read, and the number of the last
// event if that could be.
func (tx *Tx) SalvageLocal(from *Store) (whole bool, last int64) {
	// Each read is a transaction of its own, so that an error costs only its table.
	read := func(fn func()) bool { return from.db.Read(func() error { fn(); return nil }) == nil }
	old := &Tx{db: from.db, known: new(known)}
	whole = read(func() {
		var key, value string
		for range from.db.Query(`SELECT key, value FROM local`).Each(&key, &value) {
			tx.SetLocal(key, value)
		}
	})
	read(func() {
		for _, a := range old.Activity(MaxActivity) {
			tx.Record(a)
		}
	})
	read(func() { last = old.Seq() })
	tx.store.key = nil
	return whole, last
}

// SalvageEvents adds every event in a damaged database that its hashes prove
// whole, in the order of their arrival. The derived tables are made anew on the
// way. It returns how many it saved, and the number that the last one had.
func (tx *Tx) SalvageEvents(from *sqlite.Wreck) (saved int, last int64) {
	load := func(cell sqlite.Cell) (int64, *event.Event) {
		seq, columns := from.Row(cell, event.MaxLine)
		if len(columns) != 7 { // those of the table of events
			return 0, nil
		}
		e, _ := (&row{seq, columns[3], columns[4], columns[5], columns[6]}).load() // nil if it is not one
		return seq, e
	}
	type place struct {
		seq  int64
		cell sqlite.Cell
	}
	found := map[event.ID]place{}
	for cell := range from.Cells {
		if seq, e := load(cell); e != nil && e.Verify() == nil {
			// A free page can hold a copy from before a purge.
			if _, again := found[e.ID]; !again || e.Body == nil {
				found[e.ID] = place{seq, cell}
			}
		}
	}
	for _, at := range slices.SortedFunc(maps.Values(found), func(a, b place) int { return cmp.Compare(a.seq, b.seq) }) {
		if _, e := load(at.cell); e != nil && tx.Add(e) {
			saved, last = saved+1, at.seq
		}
	}
	return saved, last
}
