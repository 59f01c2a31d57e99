package store

import (
	"path"
	"strings"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/words"
)

// Facet is a kind of label that entries are indexed by, beside their words.
type Facet string

// The facets, with the values that each takes.
const (
	OnBranch Facet = "branch" // a ref
	OfType   Facet = "type"
	Tagged   Facet = "tag"    // in any case
	Touching Facet = "file"   // a file, or any folder above one
	ByAuthor Facet = "author" // each word of the name
	Marked   Facet = "mark"   // one of the marks below
)

// The marks.
const (
	Pinned     = "pinned"
	HasNext    = "next"
	Correction = "correction" // it supersedes something
	OnRoadmap  = "roadmap"    // a merge that the roadmap notes
)

// Term returns the index's term for a value of the facet.
func (f Facet) Term(value string) index.Term {
	if f == Tagged {
		value = strings.ToLower(value)
	}
	return index.Hash("\x00", string(f), "\x00", value)
}

// With returns the entries that have any of these values of a facet.
func (tx *Tx) With(f Facet, values ...string) index.Set {
	sets := make([]index.Set, len(values))
	for i, value := range values {
		sets[i] = tx.Index.With(f.Term(value))
	}
	return index.Any(sets...)
}

// DayTerm returns the index's term for the day, in UTC, of a time. The terms
// of days are in their order.
func DayTerm(t time.Time) index.Term {
	return firstDay() + index.Term(min(max(t.Unix()/secondsADay, 0), lastDay))
}

// DayOf is the inverse of [DayTerm].
func DayOf(term index.Term) time.Time { return time.Unix(int64(term-firstDay())*secondsADay, 0).UTC() }

const (
	secondsADay = 24 * 60 * 60
	lastDay     = 1<<16 - 1 // in 2149
)

func firstDay() index.Term { return Facet("day").Term("") &^ lastDay }

// What the index notes about a word of an entry.
const (
	InHeadline index.Flags = 1 << iota // its first line, or a tag
	InQuestion                         // a first line that asks something
)

// Texts yields each text that search looks in, the first line first.
func (e *Entry) Texts(yield func(string, index.Flags) bool) {
	subject, rest, _ := strings.Cut(e.Title(), "\n")
	first, trace := InHeadline, e.Trace
	if strings.Contains(subject+" ", "? ") {
		first |= InQuestion
	}
	for _, group := range []struct {
		texts []string
		flags index.Flags
	}{
		{[]string{subject}, first}, {[]string{rest}, 0}, {e.Details, 0}, {[]string{e.Notes}, 0}, {e.Next, 0},
		{[]string{trace.Observation, trace.Thought, trace.Action, trace.Result}, 0}, {e.Paths(), 0}, {e.Tags, InHeadline},
	} {
		for _, text := range group.texts {
			if !yield(text, group.flags) {
				return
			}
		}
	}
}

// Vocabulary gives words their terms, and remembers those that it has met. The
// zero Vocabulary is ready for use by one goroutine.
type Vocabulary struct {
	known map[string]index.Term
}

// Term returns the term under which a word is indexed: its stem, or for a joined
// word, which is too rare to be worth stemming, its letters.
func (v *Vocabulary) Term(word words.Word) index.Term {
	const maxKnown = 1 << 16
	if word.Joined {
		return index.Hash(word.Text)
	}
	term, ok := v.known[word.Text]
	if !ok {
		if v.known == nil || len(v.known) >= maxKnown {
			v.known = map[string]index.Term{}
		}
		term = index.Word(words.Stem(word.Text))
		v.known[strings.Clone(word.Text)] = term // so that the text it came from can be freed
	}
	return term
}

// analyzer turns entries into documents, on one goroutine.
type analyzer struct {
	vocabulary Vocabulary
	doc        index.Doc
}

// document returns nil for an event that holds no entry.
func (a *analyzer) document(source *event.Event) index.Packed {
	e := EntryOf(source)
	if e == nil {
		return nil
	}
	for text, flags := range e.Texts {
		for word := range words.Split(text) {
			a.doc.Add(a.vocabulary.Term(word), flags)
			if !word.Joined {
				a.doc.Length++
			}
		}
	}
	a.doc.Add(DayTerm(e.Time.UTC()), 0)
	e.labels(func(f Facet, value string) { a.doc.Add(f.Term(value), 0) })
	return a.doc.Pack()
}

func (e *Entry) labels(label func(Facet, string)) {
	label(OnBranch, string(e.Branch))
	label(OfType, e.Type)
	for _, tag := range e.Tags {
		label(Tagged, tag)
	}
	for _, file := range e.Files {
		const maxDepth = 32
		for name, depth := file.Path, 0; name != "." && name != "/" && depth < maxDepth; name, depth = path.Dir(name), depth+1 {
			label(Touching, name)
		}
	}
	for word := range words.Split(e.Author) {
		label(ByAuthor, word.Text)
	}
	mark := func(mark string, holds bool) {
		if holds {
			label(Marked, mark)
		}
	}
	mark(Pinned, e.Pin)
	mark(HasNext, len(e.Next) > 0)
	mark(Correction, len(e.Replaces) > 0)
	mark(OnRoadmap, e.Merge != nil && e.Merge.Roadmap)
}
