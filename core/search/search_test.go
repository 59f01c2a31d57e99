package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

func TestWords(t *testing.T) {
	h := newHistory(t, "Wrote the authentication flow", "Delete old logs", "To be or not to be", "Tune checkbox styles", "Fix the read_only mode")
	h.add(&event.Checkpoint{Message: "Tidy", Notes: "A long note which at last calls parseHTTPRequest. " + strings.Repeat("More words. ", 30)})
	h.add(&event.Checkpoint{Message: "Parse the HTTP request"})
	f := h.store(1)
	f.only(Query{Text: "writing"}, "Wrote the authentication flow")
	f.only(Query{Text: "auth"}, "Wrote the authentication flow")
	f.only(Query{Text: "not to be"}, "To be or not to be")
	f.only(Query{Text: "readonly"}, "Fix the read_only mode")
	f.only(Query{Text: "CheckBox"}, "Tune checkbox styles")
	f.only(Query{Text: "what did we remove?"}, "Delete old logs")
	f.only(Query{Text: "remove"})
	f.only(Query{Text: "authenticationless"})
	f.first("parseHTTPRequest", "Tidy", "Parse the HTTP request")
	f.first("http request", "Parse the HTTP request", "Tidy")
}

func TestNeighbours(t *testing.T) {
	h := newHistory(t, "Long before")
	h.step = time.Minute
	h.add(&event.Checkpoint{Message: "Why does the exporter stall?"})
	h.branch = "other"
	h.add(&event.Checkpoint{Message: "Elsewhere"})
	h.branch = event.Main
	h.add(&event.Checkpoint{Message: "It waits on a full channel"})
	f := h.store(atOnce)
	f.only(Query{Text: "what made the exporter stall"}, "Why does the exporter stall?", "It waits on a full channel")
	f.only(Query{Text: "exporter"}, "Why does the exporter stall?")
}

func TestAuthorsAndDates(t *testing.T) {
	h := newHistory(t)
	h.step = 40 * 24 * time.Hour
	for i, author := range []string{"Reviewer", "Maintainer", "Maintainer"} {
		h.add(&event.Checkpoint{Message: fmt.Sprint("Tune the cache, take ", "abc"[i:i+1]), Author: author})
	}
	h.add(&event.Checkpoint{Message: "Rename things", Author: "Reviewer"})
	f := h.store(atOnce)
	f.first("what did the reviewer do to the cache?", "Tune the cache, take a", "Tune the cache, take c")
	f.only(Query{Text: "reviewer"}, "Rename things", "Tune the cache, take a")
	f.only(Query{Text: "reviewer_id"})
	f.only(Query{Text: "2024-04-10"}, "Tune the cache, take b")
	f.first("how was the cache tuned in April?", "Tune the cache, take b")
}

func TestDateSpellings(t *testing.T) {
	day := []date{{2023, 5, 28}}
	for text, want := range map[string][]date{
		"2023-05-28": day, "2023/5/28": day, "28.05.2023": day, "5/28/2023": day, "on 28 May, 2023?": day, "May 28th 2023": day,
		"the 28th of may 2023": day, "28-May-2023": day, "2023-05-28T10:00:00Z": day, "2023年5月28日": day,
		"5/8/2023":  {{2023, 8, 5}, {2023, 5, 8}},
		"Sept 2023": {{2023, 9, 0}}, "2023-09": {{2023, 9, 0}}, "in May": {{0, 5, 0}}, "June 3rd": {{0, 6, 3}}, "in 2021": {{2021, 0, 0}},
		"yesterday": {{2024, 2, 29}}, "last month": {{2024, 2, 0}},
		"it may fail": nil, "port 8080": nil, "version 1.2.3": nil, "CVE-2023-1234": nil, "march_report": nil,
	} {
		var got []date
		for _, p := range findPeriods(text, parse(text).words, time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC)) {
			got = append(got, p.dates...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestCorrections(t *testing.T) {
	h := newHistory(t)
	first := h.add(&event.Checkpoint{Message: "Redis for the queue, redis for all"})
	second := h.add(&event.Checkpoint{Message: "Try files"}, first)
	h.add(&event.Checkpoint{Message: "Use Postgres", Notes: "It does better than redis. " + strings.Repeat("Really. ", 50)}, second)
	h.add(&event.Forget{}, h.add(&event.Checkpoint{Message: "Kafka, kafka"}))
	h.add(&event.Checkpoint{Message: "Read up on kafka"})
	f := h.store(1)
	f.only(Query{Text: "redis"}, "Use Postgres", "Redis for the queue, redis for all")
	f.only(Query{Text: "what runs the queue?"}, "Use Postgres", "Try files", "Redis for the queue, redis for all")
	f.only(Query{Text: "kafka"}, "Read up on kafka", "Kafka, kafka")
}

// The few entries that a query covers lie behind more matches than are scored.
func TestScopeBehindManyMatches(t *testing.T) {
	h := newHistory(t)
	h.step = time.Second
	h.add(&event.Roadmap{Text: "Ship the cache"})
	h.add(&event.Checkpoint{Message: "An old cache on main", Tags: []string{"Old"}})
	h.branch = "gone"
	for range maxScored + 100 {
		h.add(&event.Checkpoint{Message: "cache"})
	}
	h.add(&event.BranchState{Status: event.Deleted, Entries: maxScored + 100})
	f := h.store(atOnce)
	f.only(Query{Text: "cache"}, "An old cache on main", "roadmap")
	f.only(Query{Text: "cache", Reach: store.Own(event.Main)}, "An old cache on main")
	f.only(Query{Text: "cache", Filter: store.Filter{Tags: []string{"old"}}}, "An old cache on main")
	f.only(Query{Text: "cache", Reach: store.Own("gone"), Limit: 2}, "cache", "cache")
}

// The words have more postings than a search reads, and the branch's are the oldest.
func TestNarrowScopeIsScoredWhole(t *testing.T) {
	const common = "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa"
	h := newHistory(t, common)
	for range 30 {
		h.add(&event.Checkpoint{Message: "alpha"})
	}
	h.branch, h.step = "busy", time.Second
	for range maxPostings/len(strings.Fields(common)) + 1 {
		h.add(&event.Checkpoint{Message: common})
	}
	h.store(atOnce).only(Query{Text: common, Reach: store.Own(event.Main), Limit: 2}, common, "alpha")
}

func TestSnippets(t *testing.T) {
	filler := strings.Repeat("Nothing to see\nhére. ", 20_000)
	h := newHistory(t)
	h.add(&event.Checkpoint{Message: "Big", Notes: "A lone zebra. " + filler + "The zebra met a quagga. " + filler})
	h.add(&event.Checkpoint{Message: "Long", Notes: strings.Repeat("A gnu.\n", 9000) + "The gnu calls parse_eland_horn.\n"})
	h.add(&event.Checkpoint{Message: "Small", Trace: event.Trace{Thought: "Perhaps an\tokapi"}})
	f := h.store(1)
	for text, want := range map[string]string{
		"zebra quagga": "The zebra met a quagga.", "okapi": "Perhaps an okapi",
		"gnu eland": "gnu calls parse_eland", "parseElandHorn": "parse_eland_horn",
	} {
		if got := f.hits(Query{Text: text, Snippets: true})[0].Snippet; !strings.Contains(got, want) || len(got) > snippetSize+10 {
			t.Errorf("%q gives the snippet %q", text, got)
		}
	}
}

func TestClonesAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := strings.Fields("the why cache cached queue retry retryBudget remove delete config configure March reviewer? parser lock")
	phrase := func() (s string) {
		for range 1 + random.IntN(8) {
			s += vocabulary[random.IntN(len(vocabulary))] + " "
		}
		return s
	}
	h := newHistory(t)
	for range 900 {
		h.step, h.branch = time.Duration(random.IntN(3))*20*time.Minute, []event.Ref{event.Main, "side"}[random.IntN(2)]
		h.add(&event.Checkpoint{Message: phrase(), Notes: phrase(), Author: []string{"reviewer", "maintainer"}[random.IntN(2)]})
	}
	one := h.store(atOnce)
	random.Shuffle(len(h.events), func(i, j int) { h.events[i], h.events[j] = h.events[j], h.events[i] })
	other := h.store(70)
	for range 60 {
		q := Query{Text: phrase(), Snippets: true}
		same := func(a, b Hit) bool { return a.Entry.ID == b.Entry.ID && a.Snippet == b.Snippet }
		if hits := one.hits(q); len(hits) == 0 || !slices.EqualFunc(hits, other.hits(q), same) {
			t.Errorf("%q finds %q in one clone, and %q in the other", q.Text, one.messages(q), other.messages(q))
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{
		"", "internal/auth", "don't", `a"b`, "C++", "--force", "NOT", "foo*", "(", `"`, `""`, "user_id:42", "缓存\xff",
		"when did the reviewer fix it on 31 Feb 2024?", strings.Repeat("panic: runtime error 0x1f\n", 40_000),
	} {
		f.Add(seed, uint8(3))
	}
	h := newHistory(f, "Don't --force internal/auth?", "修复缓存失效问题", "C++ user_id:42\n\x1b[0m "+strings.Repeat("é", 300)+" foo")
	h.add(&event.Checkpoint{Message: "Fix it", Author: "reviewer"}, h.events[0].ID)
	h.add(&event.Roadmap{Text: "# Goals\n- fix auth"})
	db := h.store(1).db
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		hits := finder{t, db}.hits(Query{Text: text, Limit: int(limit) + 1, Snippets: true})
		if len(hits) > int(limit)+1 {
			t.Errorf("%d hits", len(hits))
		}
		for _, hit := range hits {
			if !utf8.ValidString(hit.Snippet) || strings.ContainsAny(hit.Snippet, "\n\x1b") || len(hit.Snippet) > snippetSize+10 {
				t.Errorf("the snippet is %q", hit.Snippet)
			}
		}
	})
}
