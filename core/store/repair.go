package store

import (
	"errors"
	"fmt"
	"math"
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
		if EntryOf(e) != nil {
			entries++
		}
		progress(seq, tx.Seq())
	}
	indexed, _ := tx.Index.Size()
	listed := int(tx.db.Query(`SELECT count(*) FROM entries`).Int())
	counted := int(tx.db.Query(`SELECT sum(entries) FROM branches`).Int())
	if tx.Err() == nil && (indexed != entries || listed != entries || counted != entries) {
		return damaged(errors.New("its tables disagree with its events"))
	}
	return tx.Err()
}

// Salvage copies every event of a damaged store that can still be read and
// verified, and its local values. The derived tables are made anew on the way.
func (tx *Tx) Salvage(from *Store) (saved, lost int) {
	// Each read is a transaction of its own, so that an error costs only its row.
	read := func(fn func()) { _ = from.db.Read(func() error { fn(); return nil }) }
	read(func() {
		var key, value string
		for range from.db.Query(`SELECT key, value FROM local`).Each(&key, &value) {
			tx.SetLocal(key, value)
		}
	})
	read(func() {
		for _, a := range (&Tx{db: from.db}).Activity(MaxActivity) {
			tx.Record(a)
		}
	})
	tx.store.key = nil

	const maxGap = 10_000 // unreadable rows in a row, when the end is unknown
	last := int64(math.MaxInt64)
	read(func() {
		if n := from.db.Query(`SELECT max(seq) FROM events`).Int(); from.db.Err() == nil {
			last = n
		}
	})
	gap := 0
	for seq := int64(1); seq <= last && (last < math.MaxInt64 || gap < maxGap); seq++ {
		var r row
		read(func() { from.db.Query(selectEvents+`WHERE seq = ?`, seq).One(r.columns()...) })
		e, err := r.load()
		if err != nil || e.Verify() != nil {
			gap++
			continue
		}
		tx.Add(e)
		saved, lost, gap = saved+1, lost+gap, 0
	}
	if last < math.MaxInt64 {
		lost += gap
	}
	return saved, lost
}
