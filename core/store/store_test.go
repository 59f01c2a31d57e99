package store

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gcc-toolkit/core/event"
)

func newStore(t *testing.T) *Store {
	t.Helper()
	path := filepath.Join(t.TempDir(), "größe #1 100%.db")
	if err := Create(path, func(*Tx) error { return nil }); err != nil {
		t.Fatal(err)
	}
	s, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func write(t *testing.T, s *Store, fn func(*Tx)) {
	t.Helper()
	if err := s.Write(func(tx *Tx) error { fn(tx); return nil }); err != nil {
		t.Fatal(err)
	}
}

func all(t *testing.T, s *Store) (events []*event.Event) {
	write(t, s, func(tx *Tx) {
		for _, e := range tx.Events(0) {
			events = append(events, e)
		}
	})
	return events
}

// answers returns all that a store can be asked.
func answers(t *testing.T, s *Store) string {
	var b strings.Builder
	write(t, s, func(tx *Tx) {
		if err := tx.Check(func(_, _ int64) {}); err != nil {
			t.Error(err)
		}
		for _, branch := range tx.Branches(-1) {
			lineage := tx.Lineage(branch)
			fmt.Fprintln(&b, branch.Ref, branch.Status(), branch.State, branch.Rivals, branch.Entries, branch.Last, branch.AllTags(), tx.Count(lineage))
			for e := range tx.Log(tx.Within(lineage), Filter{}) {
				fate := tx.Fate(e.ID)
				fmt.Fprintln(&b, " ", e.Label(), e.Message, fate.Forgotten, Heads(fate.SupersededBy).IDs())
			}
		}
		fmt.Fprintln(&b, tx.Heads(event.KindRoadmap, "").IDs(), tx.Totals())
	})
	return b.String()
}

// change makes one random change. Clocks are few, and so often tie.
func change(t *testing.T, tx *Tx, random *rand.Rand, known []*event.Event) {
	branch := func() event.Ref { return []event.Ref{event.Main, "a", "b", "b~1"}[random.IntN(4)] }
	header := event.Header{Branch: branch(), Clock: 1 + random.Int64N(3)}
	checkpoints := slices.DeleteFunc(known, func(e *event.Event) bool { return e.Kind != event.KindCheckpoint || e.Clone != tx.Clone() })
	var err error
	switch n := random.IntN(20); {
	case n == 0:
		_, err = tx.Append(event.Header{Replaces: tx.Heads(event.KindRoadmap, "").InForce()}, &event.Roadmap{Text: fmt.Sprint(random.Int())})
	case n <= 2:
		status := []event.Status{event.Active, event.Merged, event.Abandoned, event.Deleted}[random.IntN(4)]
		_, err = tx.SetBranch(branch(), event.BranchState{Status: status, Parent: branch(), Fork: random.Int64N(4)})
	case n == 3:
		_, err = tx.Append(header, &event.Merge{Source: branch()})
	case n == 4 && len(checkpoints) > 0:
		_, err = tx.Forget(checkpoints[random.IntN(len(checkpoints))], random.IntN(2) == 0)
	case n == 6:
		err = tx.PurgeDescription(tx.BranchByRef(branch()))
	default:
		if n == 5 && len(checkpoints) > 0 {
			header.Replaces = []event.ID{checkpoints[random.IntN(len(checkpoints))].ID}
		}
		_, err = tx.Append(header, &event.Checkpoint{Message: fmt.Sprint("work ", random.Int()), Tags: []string{fmt.Sprint(random.IntN(40))}})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestOrderOfArrivalDoesNotMatter(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, seed))
		// Each event is kept as it was first seen, so some arrive after their purge.
		var events []*event.Event
		for range 2 {
			writer := newStore(t)
			for range 15 {
				known := all(t, writer)
				events = append(events, known...)
				write(t, writer, func(tx *Tx) {
					for range 12 {
						change(t, tx, random, slices.Clone(known))
					}
				})
			}
			events = append(events, all(t, writer)...)
		}
		var want string
		for range 3 {
			random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
			reader := newStore(t)
			for batch := range slices.Chunk(events, 20+random.IntN(400)) {
				write(t, reader, func(tx *Tx) {
					for _, e := range batch {
						tx.Add(e)
					}
				})
			}
			got := answers(t, reader)
			if want != "" && got != want || strings.Count(got, "\n") < 50 {
				t.Fatalf("seed %d: one order gives\n%s\nand another\n%s", seed, want, got)
			}
			want = got
		}
	}
}

func TestAPurgedStateStillReplacesEarlierOnes(t *testing.T) {
	author, reader := newStore(t), newStore(t)
	write(t, author, func(tx *Tx) {
		for _, description := range []string{"first", "second", "third"} {
			if _, err := tx.SetBranch("a", event.BranchState{Description: description, Status: event.Active}); err != nil {
				t.Fatal(err)
			}
		}
	})
	states := all(t, author)
	write(t, reader, func(tx *Tx) {
		for _, e := range []*event.Event{states[0], states[2], states[1].Purged()} {
			tx.Add(e)
		}
		if b := tx.BranchByRef("a"); b.State.Description != "third" || b.Rivals != nil {
			t.Errorf("the state is %q, with rivals %v", b.State.Description, b.Rivals)
		}
	})
}

func TestOnlyTheWriterCanPurgeElsewhere(t *testing.T) {
	author, other, reader := newStore(t), newStore(t), newStore(t)
	var entry *event.Event
	write(t, author, func(tx *Tx) {
		entry, _ = tx.Append(event.Header{Branch: event.Main}, &event.Checkpoint{Message: "kept"})
	})
	purgeFrom := func(s *Store) (erased, hidden bool) {
		write(t, s, func(tx *Tx) {
			tx.Add(entry)
			if _, err := tx.Forget(entry, true); err != nil {
				t.Fatal(err)
			}
		})
		events := all(t, s)
		write(t, reader, func(tx *Tx) {
			for _, e := range append(events, entry) {
				tx.Add(e)
			}
			erased, hidden = tx.Event(entry.ID).Body == nil, tx.Fate(entry.ID).Forgotten
		})
		return erased, hidden
	}
	if erased, hidden := purgeFrom(other); erased || !hidden {
		t.Errorf("another clone's purge: erased %v, hidden %v", erased, hidden)
	}
	if erased, _ := purgeFrom(author); !erased {
		t.Error("the writer's purge did not erase it")
	}
}

func TestAWildClockCannotStopWrites(t *testing.T) {
	write(t, newStore(t), func(tx *Tx) {
		for _, clock := range []int64{event.MaxClock, 0, 0} {
			if _, err := tx.Append(event.Header{Branch: event.Main, Clock: clock}, &event.Checkpoint{Message: "x"}); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// SQLite's own check does not look inside values.
func TestCheckFindsDamagedValues(t *testing.T) {
	for _, damage := range []string{`branches SET record = '{'`, `labels SET record = '{'`, `entries SET brief = '{}'`} {
		s := newStore(t)
		write(t, s, func(tx *Tx) {
			long := &event.Checkpoint{Message: "Long", Type: "chore", Tags: []string{"tag"}, Notes: strings.Repeat("word ", 4000)}
			if _, err := tx.Append(event.Header{Branch: event.Main}, long); err != nil {
				t.Fatal(err)
			}
		})
		check := func(tx *Tx) error { return tx.Check(func(_, _ int64) {}) }
		before := s.Read(check)
		s.db.Exec(`UPDATE ` + damage)
		s.known = nil
		if after := s.Read(check); before != nil || after == nil || !strings.Contains(after.Error(), "damaged") {
			t.Errorf("%s: %v, then %v", damage, before, after)
		}
	}
}
