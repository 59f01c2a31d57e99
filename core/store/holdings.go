package store

import (
	"cmp"
	"iter"
	"slices"

	"gcc-toolkit/core/event"
)

// Holdings records which of this store's events some other place has too, such
// as a remote. The zero value has none.
type Holdings struct {
	Runs []Run `json:"runs,omitempty"` // in order, and apart
	// Last is the event that ends the last run. A repair can renumber events,
	// and this tells when it has.
	Last event.ID `json:"last,omitzero"`
}

// Run is the events numbered above its first number, up to its second.
type Run [2]int64

// Hold records that the place has more events.
func (tx *Tx) Hold(h *Holdings, more ...Run) {
	all := slices.Concat(h.Runs, more)
	slices.SortFunc(all, func(a, b Run) int { return cmp.Compare(a[0], b[0]) })
	h.Runs = nil
	for _, run := range all {
		if last := len(h.Runs) - 1; last >= 0 && run[0] <= h.Runs[last][1] {
			h.Runs[last][1] = max(h.Runs[last][1], run[1])
		} else if run[0] < run[1] {
			h.Runs = append(h.Runs, run)
		}
	}
	h.Last = tx.lastHeld(*h)
}

func (tx *Tx) lastHeld(h Holdings) (id event.ID) {
	if len(h.Runs) > 0 {
		var raw []byte
		tx.db.Query(`SELECT id FROM events WHERE seq = ?`, h.Runs[len(h.Runs)-1][1]).One(&raw)
		copy(id[:], raw)
	}
	return id
}

// Renumbered reports whether h no longer describes this store.
func (tx *Tx) Renumbered(h Holdings) bool { return tx.lastHeld(h) != h.Last }

func (h Holdings) has(seq int64) bool {
	at, _ := slices.BinarySearchFunc(h.Runs, seq, func(run Run, seq int64) int { return cmp.Compare(run[1], seq) })
	return at < len(h.Runs) && h.Runs[at][0] < seq
}

// Holds reports whether the place has an event.
func (tx *Tx) Holds(h Holdings, id event.ID) bool {
	seq, _ := tx.find(id)
	return h.has(seq)
}

// gaps returns the runs that h leaves out.
func (tx *Tx) gaps(h Holdings) (gaps []Run) {
	var after int64
	for _, run := range slices.Concat(h.Runs, []Run{{tx.Seq(), tx.Seq()}}) {
		if after < run[0] {
			gaps = append(gaps, Run{after, run[0]})
		}
		after = run[1]
	}
	return gaps
}

// Missing yields the events that the place lacks, as they may leave this clone:
// no private one, and no body that anyone has asked to purge.
func (tx *Tx) Missing(h Holdings) iter.Seq[*event.Event] {
	return func(yield func(*event.Event) bool) {
		asked := tx.Locals(askedKey)
		for _, gap := range tx.gaps(h) {
			for _, e := range tx.events(`WHERE seq > ? AND seq <= ? AND NOT private ORDER BY seq`, gap[0], gap[1]) {
				if len(asked) > 0 && forgettable(e) && asked[e.ID.String()] != "" {
					e = e.Purged()
				}
				if !yield(e) {
					return
				}
			}
		}
	}
}

// CountMissing counts what [Tx.Missing] would yield, without reading it.
func (tx *Tx) CountMissing(h Holdings) (n int) {
	if len(h.Runs) == 0 || tx.Renumbered(h) {
		return tx.Shareable()
	}
	gaps := tx.gaps(h)
	if len(gaps) == 0 {
		return 0
	}
	for _, gap := range gaps {
		n += int(gap[1] - gap[0])
	}
	var seq int64
	for range tx.db.Query(`SELECT seq FROM events WHERE private AND seq > ?`, gaps[0][0]).Each(&seq) {
		if !h.has(seq) {
			n--
		}
	}
	return n
}

// Unpurged returns the events that are erased here, and that the place was given
// before the order to erase them.
func (tx *Tx) Unpurged(h Holdings) (ids []event.ID) {
	if len(h.Runs) == 0 {
		return nil
	}
	for e := range tx.Missing(h) {
		if target, ok := PurgeTarget(e); ok {
			if seq, old := tx.find(target); old != nil && old.Body == nil && h.has(seq) {
				ids = append(ids, target)
			}
		}
	}
	return ids
}
