package store

import (
	"cmp"
	"iter"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
)

// Tick returns a clock above that of every event here.
func (tx *Tx) Tick() int64 {
	// When the time lags, a random step keeps apart the clocks of clones that
	// have seen the same events.
	tx.observe(0)
	tx.clock = max(time.Now().UnixMicro(), tx.clock+1+rand.Int64N(64))
	return tx.clock
}

// observe moves the clock up to one that was seen. It follows no further than
// half the range, so that no event can use up the clocks left for others.
func (tx *Tx) observe(clock int64) {
	if tx.clock == 0 {
		tx.clock, _ = strconv.ParseInt(tx.Local(clockKey), 10, 64)
	}
	tx.clock = max(tx.clock, min(clock, event.MaxClock/2))
}

// Append makes an event in this clone and adds it. The header's clock and time
// default to now.
func (tx *Tx) Append(header event.Header, content event.Content) (*event.Event, error) {
	header.Clone = tx.Clone()
	if header.Clock == 0 {
		header.Clock = tx.Tick()
	}
	if header.Time == 0 {
		header.Time = event.TimeOf(time.Now())
	}
	e, err := event.New(header, content)
	if err != nil {
		return nil, err
	}
	if tx.Add(e) {
		tx.Masked += e.Masked
	}
	return e, tx.Err()
}

// Add adds an event that was made or verified, and reports whether it was new.
func (tx *Tx) Add(e *event.Event) bool { return tx.add(e, tx.analyzer.document(e)) }

// AddAll adds events until the sequence ends or fails, and returns how many
// were new and how many were known. The sequence runs on another goroutine,
// and so must not use the transaction.
func (tx *Tx) AddAll(events iter.Seq2[*event.Event, error]) (added, known int, err error) {
	const batchBytes = 256 << 10
	type analyzed struct {
		event *event.Event
		doc   index.Packed
	}
	batches := make(chan []analyzed, 2)
	var failed atomic.Bool
	go func() {
		defer close(batches)
		var a analyzer
		var batch []analyzed
		size := 0
		for e, failure := range events {
			if err = failure; err != nil || failed.Load() {
				return
			}
			batch = append(batch, analyzed{e, a.document(e)})
			if size += len(e.RawHeader) + len(e.Body); size >= batchBytes {
				batches <- batch
				batch, size = nil, 0
			}
		}
		batches <- batch
	}()

	// The index of ids is written all over, and is slow unless it is cached.
	tx.db.Script(`PRAGMA cache_size = -16000`)
	defer tx.db.Script(`PRAGMA cache_size = -2000`)
	tx.noForgets = tx.db.Query(`SELECT 1 FROM replaced WHERE kind = ?`, string(event.KindForget)).Int() == 0
	for batch := range batches {
		for _, item := range batch {
			if tx.add(item.event, item.doc) {
				added++
				tx.Masked += item.event.Masked
			} else {
				known++
			}
		}
		if tx.Err() != nil {
			failed.Store(true) // the loop goes on until the sequence has let go of its input
		}
	}
	return added, known, cmp.Or(tx.Err(), err)
}

func (tx *Tx) add(e *event.Event, doc index.Packed) bool {
	seq, known := tx.find(e.ID)
	switch {
	case known == nil:
		if e.Body != nil && tx.purgeOrdered(e) {
			e = e.Purged()
		}
		seq = tx.Seq() + 1
		tx.db.Exec(`INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)`, seq, prefix(e.ID), e.Private, e.ID[:], string(e.RawHeader), e.Salt, nullText(e.Body))
		tx.seq = seq
		tx.observe(e.Clock)
		tx.projectHeader(seq, e)
	case known.Body == nil && e.Body != nil && known.Digest == e.Digest && !tx.purgeOrdered(known):
		// It came without its body first, by no purge that counts here.
		tx.db.Exec(`UPDATE events SET salt = ?, body = ? WHERE seq = ?`, e.Salt, string(e.Body), seq)
	default:
		return false
	}
	tx.projectBody(seq, e, doc)
	return true
}

func nullText(b []byte) any {
	if len(b) == 0 {
		return nil
	}
	return string(b)
}

// projectHeader derives what does not depend on the body, and so outlives a purge.
func (tx *Tx) projectHeader(seq int64, e *event.Event) {
	if e.Version != event.Version {
		return
	}
	tx.noForgets = tx.noForgets && e.Kind != event.KindForget
	for _, old := range e.Replaces {
		tx.db.Exec(`INSERT OR IGNORE INTO replaced VALUES (?, ?, ?)`, old[:], string(e.Kind), seq)
		tx.db.Exec(`DELETE FROM heads WHERE kind = ? AND branch = ? AND id = ?`, string(e.Kind), string(e.Branch), old[:])
	}
	if e.Kind.IsEntry() && !e.Private {
		tx.changeBranch(e.Branch).Shared++
	}
	if e.Kind == event.KindBranch && e.Body == nil { // it still replaces earlier states
		tx.settleBranch(e.Branch)
	}
}

func (tx *Tx) projectBody(seq int64, e *event.Event, doc index.Packed) {
	switch body := content[event.Content](tx, e).(type) {
	case *event.Checkpoint:
		tx.addEntry(seq, e, doc)
	case *event.Merge:
		tx.addEntry(seq, e, doc)
		tx.db.Exec(`INSERT INTO merges VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET total = max(total, ?4)`,
			string(e.Branch), e.Clock, string(body.Source), body.Total)
	case *event.BranchState, *event.Project, *event.Roadmap:
		tx.addHead(e)
	case *event.Forget:
		if target, old := tx.find(e.Replaces[0]); body.Purge != nil && old != nil && old.Body != nil && tx.purgeOrdered(old) {
			tx.erase(target, old)
		}
	}
}
