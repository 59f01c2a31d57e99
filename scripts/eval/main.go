// Eval measures how well search finds the evidence for questions that other
// people wrote. docs/search.md gives the method and the data.
//
//	eval [-half 1|2] dialogue FILE...   conversations in the form of LoCoMo or REALTALK
//	eval [-half 1|2] topics REPO...     merge descriptions, as in Git's own history
//	eval [-half 1|2] changelog REPO...  changelog fragments, as in pytest's
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/search"
	"gcc-toolkit/core/store"
)

// suite is a history, oldest first, and questions about it.
type suite struct {
	records   []record
	questions []question
}

type record struct {
	id   string
	time time.Time
	event.Checkpoint
}

type question struct {
	text     string
	evidence []string // ids of records
}

func main() {
	half := flag.Int("half", 0, "use only the odd (1) or even (2) conversations, or questions of a repository")
	flag.Parse()
	if err := run(flag.Arg(0), flag.Args()[min(1, flag.NArg()):], *half); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func run(kind string, paths []string, half int) error {
	read := map[string]func(string) (suite, error){"dialogue": readDialogue, "topics": readTopics, "changelog": readChangelog}[kind]
	if read == nil {
		return errors.New("usage: eval [-half 1|2] dialogue|topics|changelog PATH... (see docs/search.md)")
	}
	if kind == "dialogue" {
		paths, half = halve(paths, half), 0
	}
	var t tally
	for _, path := range paths {
		s, err := read(path)
		if err == nil {
			s.questions = halve(s.questions, half)
			err = t.measure(s)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if t.questions == 0 {
		return errors.New("the data holds no questions")
	}
	n := float64(t.questions)
	fmt.Printf("%d entries, %d questions: recall@5 %.1f%%, recall@10 %.1f%%, any@10 %.1f%%, MRR %.3f, %v a search\n",
		t.entries, t.questions, 100*t.recall5/n, 100*t.recall10/n, 100*t.any10/n, t.reciprocal/n, (t.spent / time.Duration(n)).Round(10*time.Microsecond))
	return nil
}

func halve[T any](all []T, half int) (kept []T) {
	for i, item := range all {
		if half == 0 || i%2 == half-1 {
			kept = append(kept, item)
		}
	}
	return kept
}

// tally sums the measures over questions.
type tally struct {
	entries, questions                   int
	recall5, recall10, any10, reciprocal float64
	spent                                time.Duration
}

// measure puts a suite's history in a store of its own, and asks its questions.
func (t *tally) measure(s suite) error {
	dir, err := os.MkdirTemp("", "gcc-eval")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, store.File)
	if err := store.Create(path, s.fill); err != nil {
		return err
	}
	db, err := store.Open(path)
	if err != nil {
		return err
	}
	defer db.Close()

	t.entries += len(s.records)
	for _, q := range s.questions {
		var hits []search.Hit
		start := time.Now()
		if err := db.Read(func(tx *store.Tx) error {
			hits = search.Find(tx, search.Query{Text: q.text, Limit: 10})
			return nil
		}); err != nil {
			return err
		}
		t.spent += time.Since(start)
		t.count(q, hits)
	}
	return nil
}

func (s suite) fill(tx *store.Tx) error {
	_, _, err := tx.AddAll(func(yield func(*event.Event, error) bool) {
		var clock int64
		for _, r := range s.records {
			clock = max(clock+1, r.time.UnixMicro())
			if !yield(event.New(event.Header{Clock: clock, Time: event.TimeOf(r.time), Branch: event.Main, Origin: r.id}, &r.Checkpoint)) {
				return
			}
		}
	})
	return err
}

func (t *tally) count(q question, hits []search.Hit) {
	t.questions++
	share, found := 1/float64(len(q.evidence)), false
	for rank, hit := range hits {
		if !slices.Contains(q.evidence, hit.Entry.Origin) {
			continue
		}
		t.recall10 += share
		if rank < 5 {
			t.recall5 += share
		}
		if !found {
			t.any10, t.reciprocal, found = t.any10+1, t.reciprocal+1/float64(rank+1), true
		}
	}
}
