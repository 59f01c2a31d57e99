package store

import (
	"iter"
	"slices"

	"gcc-toolkit/core/event"
)

// PurgeTarget returns the event that e asks to erase, if it asks that.
func PurgeTarget(e *event.Event) (target event.ID, ok bool) {
	if e.Kind != event.KindForget {
		return target, false
	}
	body, _ := e.Content() // checked when it was made or parsed
	if order, known := body.(*event.Forget); known && order.Purge != nil {
		return e.Replaces[0], true
	}
	return target, false
}

// Union adds the events that another place has, and records in h that it has
// them. It returns how many were new, and whether the place still has a body
// that is erased here. The sequence runs as for [Tx.AddAll].
func (tx *Tx) Union(events iter.Seq2[*event.Event, error], h *Holdings) (added int, unpurged bool, err error) {
	type arrival struct {
		id    event.ID
		whole bool
	}
	var arrivals []arrival
	var asked []event.ID
	before := tx.Seq()
	added, _, err = tx.AddAll(func(yield func(*event.Event, error) bool) {
		for e, err := range events {
			if err == nil {
				arrivals = append(arrivals, arrival{e.ID, e.Body != nil})
				if target, ok := PurgeTarget(e); ok {
					asked = append(asked, target)
				}
			}
			if !yield(e, err) {
				return
			}
		}
	})
	if err != nil {
		return 0, false, err
	}
	for _, target := range asked {
		if e := tx.Event(target); e == nil || e.Body != nil {
			tx.SetLocal(askedKey+target.String(), "yes")
		}
	}

	held := []Run{{before, tx.Seq()}}
	allNew := int64(len(arrivals)) == tx.Seq()-before
	if allNew && tx.db.Query(`SELECT count(*) FROM events WHERE seq > ? AND body IS NULL`, before).Int() == 0 {
		arrivals = nil // no need to look each one up
	}
	for _, a := range arrivals {
		var seq int64
		var whole bool
		tx.db.Query(`SELECT seq, body NOTNULL FROM events WHERE prefix = ? AND id = ?`, prefix(a.id), a.id[:]).One(&seq, &whole)
		if a.whole && !whole && tx.Err() == nil {
			unpurged = unpurged || tx.purgeOrdered(tx.Event(a.id))
		}
		// A body that went missing there, by no one's order, is still to be sent.
		if seq <= before && (a.whole || !whole || tx.Local(askedKey+a.id.String()) != "") {
			held = append(held, Run{seq - 1, seq})
		}
	}
	tx.Hold(h, held...)
	return added, unpurged, tx.Err()
}

// AwaitingPurge returns the events that a clone other than their writer has
// asked to purge. They are hidden, and are erased once a person here agrees.
func (tx *Tx) AwaitingPurge() []*event.Event {
	list := slices.DeleteFunc(tx.noted(askedKey), func(e *event.Event) bool { return e.Body == nil || !forgettable(e) })
	slices.SortFunc(list, compare)
	return list
}
