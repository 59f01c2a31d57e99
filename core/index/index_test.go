package index

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"gcc-toolkit/core/sqlite"
)

// model is what an index should hold: each document's count of each term.
type model map[Key]map[Term]int

func (m model) pack(key Key) Packed {
	doc := Doc{Length: len(m[key])}
	for term, count := range m[key] {
		for range count {
			doc.Add(term, Flags(key%4))
		}
	}
	return doc.Pack()
}

// keys returns the documents that pass a test, oldest first.
func (m model) keys(test func(Key) bool) []Key {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m)), func(key Key) bool { return !test(key) })
}

func (m model) with(term Term) []Key { return m.keys(func(key Key) bool { return m[key][term] > 0 }) }

const (
	testTerms = 12
	testKeys  = 20_000
)

func TestAgainstModel(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		db, err := sqlite.Open(filepath.Join(t.TempDir(), "index.db"))
		if err != nil {
			t.Fatal(err)
		}
		db.Script("PRAGMA synchronous = OFF;" + Schema)
		m, most := model{}, 0
		for range 25 {
			err := db.Write(func() error {
				x := New(db)
				change(x, m, random, seed%2 == 0)
				checkLists(t, x, m, random)
				checkSets(t, x, m, random)
				most = max(most, len(x.readSegments()))
				x.Flush()
				return nil
			})
			if err != nil || t.Failed() {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		if db.Close(); most < 2 {
			t.Errorf("seed %d never had two segments", seed)
		}
	}
}

// change adds a batch of documents, in order or not, and removes a few.
func change(x *Index, m model, random *rand.Rand, ordered bool) {
	last := slices.Max(append(slices.Collect(maps.Keys(m)), 0))
	for range []int{1, 5, 60, 130, 300}[random.IntN(5)] {
		key := 1 + Key(random.IntN(testKeys))
		if ordered {
			last += 1 + key%3
			key = last
		}
		if m[key] == nil {
			m[key] = map[Term]int{}
			for range 1 + random.IntN(6) {
				m[key][Term(random.IntN(1+random.IntN(testTerms)))]++ // low terms are common
			}
			x.Add(key, m.pack(key))
		}
	}
	for range min(random.IntN(4), len(m)) {
		key := slices.Sorted(maps.Keys(m))[random.IntN(len(m))]
		x.Remove(key, m.pack(key))
		delete(m, key)
	}
}

func checkLists(t *testing.T, x *Index, m model, random *rand.Rand) {
	words := 0
	for _, terms := range m {
		words += len(terms)
	}
	if gotDocs, gotWords := x.Size(); gotDocs != len(m) || gotWords != words {
		t.Errorf("Size() = %d, %d, want %d, %d", gotDocs, gotWords, len(m), words)
	}
	surveyed := map[Term]int{}
	for _, stock := range x.Survey(2, 9) {
		surveyed[stock.Term] = stock.Docs
	}
	for term := range Term(testTerms + 1) {
		all := m.with(term)
		if got, ok := surveyed[term]; ok != (2 <= term && term <= 9 && len(all) > 0) || ok && got != len(all) {
			t.Errorf("term %d: surveyed as %d (%v), and is in %d", term, got, ok, len(all))
		}
		most := 1 + random.IntN(2*len(all)+1)
		var got []Key
		x.Postings(x.Stock(term), most).Match(m.keys(func(Key) bool { return true }), func(_ int, p Posting) {
			key := all[max(0, len(all)-most)+len(got)]
			if got = append(got, key); p != (Posting{m[key][term], Flags(key % 4), len(m[key])}) {
				t.Errorf("term %d in %d: got %+v", term, key, p)
			}
		})
		if len(got) != min(most, len(all)) {
			t.Errorf("term %d: %d postings, want the newest %d of %d", term, len(got), most, len(all))
		}

		low := Key(random.IntN(testKeys / 4))
		some := func(k Key) bool { return k%3 == 0 && k >= low }
		if got, want := keysOf(x.PostingsOf(x.Stock(term), m.keys(some))), m.keys(func(k Key) bool { return some(k) && m[k][term] > 0 }); !slices.Equal(got, want) {
			t.Errorf("term %d: has postings for %v of some keys, want %v", term, got, want)
		}

		key := 1 + Key(random.IntN(testKeys/4))
		upTo, _ := slices.BinarySearch(all, key+1)
		padded := append([]Key{0}, all...)
		if got, want := [...]Key{x.Before(term, key), Key(x.Count(term, key))}, [...]Key{padded[upTo], Key(upTo)}; got != want {
			t.Errorf("term %d at %d: before and count are %v, want %v", term, key, got, want)
		}
	}
}

func keysOf(list List) (keys []Key) {
	for i := range list.Len() {
		keys = append(keys, list.Key(i))
	}
	return keys
}

func checkSets(t *testing.T, x *Index, m model, random *rand.Rand) {
	a, b := Term(random.IntN(testTerms)), Term(random.IntN(testTerms))
	low, high := Key(random.IntN(testKeys/10)), Key(random.IntN(testKeys))
	for name, c := range map[string]struct {
		set  Set
		test func(Key) bool
	}{
		"and":     {x.With(a).And(x.With(b)), func(k Key) bool { return m[k][a] > 0 && m[k][b] > 0 }},
		"between": {x.With(a).Between(low, high), func(k Key) bool { return m[k][a] > 0 && low <= k && k <= high }},
		"union":   {Union(Span{x.With(a), high}, Span{x.With(b), Newest}), func(k Key) bool { return m[k][a] > 0 && k <= high || m[k][b] > 0 }},
	} {
		among := keysOf(x.Postings(x.Stock(0), testKeys).Among(c.set, 9))
		if want := m.keys(func(k Key) bool { return m[k][0] > 0 && c.test(k) }); !slices.Equal(among, want[max(0, len(want)-9):]) {
			t.Errorf("%s of %d and %d keeps the wrong postings", name, a, b)
		}
		got := slices.Collect(c.set.Keys())
		if slices.Reverse(got); !slices.Equal(got, m.keys(c.test)) {
			t.Errorf("%s of %d and %d has the wrong members", name, a, b)
		}
		for range 20 {
			if key := 1 + Key(random.IntN(testKeys/10)); c.set.Has(key) != c.test(key) {
				t.Errorf("%s of %d and %d is wrong about %d", name, a, b, key)
			}
		}
	}
}

func TestStarting(t *testing.T) {
	low, high, _ := Starting("auth")
	for word, want := range map[string]bool{"auth": true, "author": true, "authenticate": true, "aut": false, "auto": false, "auth0": false} {
		if term := Word(word); (low <= term && term <= high) != want {
			t.Errorf("%q starts with auth: got %v", word, !want)
		}
	}
	if Word("authenticate") == Word("authenticity") {
		t.Error("words that differ late have one term")
	}
}

func TestLengthsStayClose(t *testing.T) {
	for words := 1; words < 2<<20; words += 1 + words/50 {
		if got := unpackLength(packLength(words)); got > words || got < words-words/8 {
			t.Fatalf("%d comes back as %d", words, got)
		}
	}
}
