package search

import (
	"cmp"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

// history makes events, a day apart unless it is told otherwise.
type history struct {
	t      testing.TB
	now    time.Time
	step   time.Duration
	branch event.Ref
	events []*event.Event
}

func newHistory(t testing.TB, messages ...string) *history {
	h := &history{t: t, now: time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC), step: 24 * time.Hour, branch: event.Main}
	for _, message := range messages {
		h.add(&event.Checkpoint{Message: message})
	}
	return h
}

func (h *history) add(content event.Content, replaces ...event.ID) event.ID {
	header := event.Header{Clock: h.now.UnixMicro(), Time: event.TimeOf(h.now), Branch: h.branch, Replaces: replaces}
	if _, ok := content.(*event.Roadmap); ok {
		header.Branch = ""
	}
	e, err := event.New(header, content)
	if err != nil {
		h.t.Fatal(err)
	}
	h.now, h.events = h.now.Add(h.step), append(h.events, e)
	return e.ID
}

// finder runs queries on a store.
type finder struct {
	t  testing.TB
	db *store.Store
}

// store adds the events in transactions of a size.
func (h *history) store(batch int) finder {
	path := filepath.Join(h.t.TempDir(), store.File)
	err := store.Create(path, func(*store.Tx) error { return nil })
	db, openErr := store.Open(path)
	if err = cmp.Or(err, openErr); err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() { db.Close() })
	for events := range slices.Chunk(h.events, batch) {
		if err := db.Write(func(tx *store.Tx) error {
			for _, e := range events {
				tx.Add(e)
			}
			return nil
		}); err != nil {
			h.t.Fatal(err)
		}
	}
	return finder{h.t, db}
}

const atOnce = 1 << 20

func (f finder) hits(q Query) (hits []Hit) {
	q.Limit = cmp.Or(q.Limit, 10)
	if err := f.db.Read(func(tx *store.Tx) error { hits = Find(tx, q); return nil }); err != nil {
		f.t.Fatal(err)
	}
	return hits
}

func (f finder) messages(q Query) (messages []string) {
	for _, hit := range f.hits(q) {
		if hit.Entry == nil {
			messages = append(messages, "roadmap")
		} else {
			messages = append(messages, hit.Entry.Message)
		}
	}
	return messages
}

func (f finder) only(q Query, want ...string) {
	f.t.Helper()
	if got := f.messages(q); !slices.Equal(got, want) {
		f.t.Errorf("%+v finds %q, want %q", q, got, want)
	}
}

func (f finder) first(text string, want ...string) {
	f.t.Helper()
	if got := f.messages(Query{Text: text}); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		f.t.Errorf("%q finds %q, want %q first", text, got, want)
	}
}
