package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
)

// The shortcuts for few branches and for many must agree with reading every entry.
func TestReachesAgainstEveryEntry(t *testing.T) {
	const branches, entries = 3 * fewBranches, 1500
	random := rand.New(rand.NewPCG(1, 1))
	ref := func() event.Ref { return event.Ref(fmt.Sprint("b", random.IntN(branches))) }
	write(t, newStore(t), func(tx *Tx) {
		for clock := range int64(entries) {
			header := event.Header{Branch: ref(), Clock: 1 + clock, Time: event.Time(1 + random.Int64N(1+clock))}
			if _, err := tx.Append(header, &event.Checkpoint{Message: "Work", Tags: []string{fmt.Sprint("T", random.IntN(1+random.IntN(20)))}}); err != nil {
				t.Fatal(err)
			}
		}
		every := slices.Collect(tx.Log(tx.All(), Filter{}))

		for _, size := range []int{1, fewBranches / 2, 2 * fewBranches, 10 * fewBranches} {
			r := Reach{}
			for range size {
				r[ref()] = 1 + random.Int64N(2*entries)
			}
			var want []index.Key
			for _, e := range every {
				if r.Has(e.Event) {
					want = append(want, e.Key)
				}
			}
			since := Filter{Since: entries / 2}
			if got, want := tx.CountNarrowed(r, since), len(slices.Collect(tx.Narrow(tx.Within(r), since).Keys())); got != want {
				t.Errorf("of %d branches, %d entries are counted as recent, want %d", len(r), got, want)
			}
			rising := tx.Keys(r)
			slices.Reverse(rising)
			for name, got := range map[string][]index.Key{
				"Within": slices.Collect(tx.Within(r).Keys()), "Among": slices.Collect(tx.Among(r, tx.All()).Keys()), "Keys": rising,
			} {
				if !slices.Equal(got, want) || tx.Count(r) != len(want) {
					t.Errorf("of %d branches, %s has %d entries and Count %d, want %d", len(r), name, len(got), tx.Count(r), len(want))
				}
			}
		}

		for _, f := range []Filter{{Tags: []string{"t0"}}, {Tags: []string{"t15", "none"}}, {Since: entries / 2}, {Tags: []string{"t1"}, Since: entries / 3}} {
			for _, expected := range []int{1, branches} {
				passes := tx.HasPassing(f, expected)
				for _, b := range tx.Branches(-1) {
					if want := slices.ContainsFunc(every, func(e *Entry) bool { return e.Branch == b.Ref && f.Passes(e) }); passes(b) != want {
						t.Errorf("%s has an entry that passes %v: got %v", b.Ref, f, !want)
					}
				}
			}
		}
	})
}
