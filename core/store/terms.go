package store

import (
	"path"
	"strings"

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
	Tagged   Facet = "tag"    // in lower case
	Touching Facet = "file"   // a file, or any folder above one
	ByAuthor Facet = "author" // each word of the name
	Dated    Facet = "date"   // YYYY-MM-DD, YYYY-MM and YYYY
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
func (f Facet) Term(value string) index.Term { return index.Hash("\x00", string(f), "\x00", value) }

// With returns the entries that have a value of a facet.
func (tx *Tx) With(f Facet, value string) index.Set { return tx.Index.With(f.Term(value)) }

// How much a word counts, by where it stands.
const (
	HeadlineWeight = 3
	BodyWeight     = 2
)

// Texts visits each text that search looks in, with its weight.
func (e *Entry) Texts(visit func(text string, weight uint8)) {
	subject, rest, _ := strings.Cut(e.Title(), "\n")
	visit(subject, HeadlineWeight)
	for _, tag := range e.Tags {
		visit(tag, HeadlineWeight)
	}
	trace := e.Trace
	for _, texts := range [][]string{{rest}, e.Details, {e.Notes}, e.Next, {trace.Observation, trace.Thought, trace.Action, trace.Result}, e.Paths()} {
		for _, text := range texts {
			visit(text, BodyWeight)
		}
	}
}

// analyzer turns entries into documents, on one goroutine.
type analyzer struct {
	stemmer words.Stemmer
}

// document returns nil for an event that holds no entry.
func (a *analyzer) document(source *event.Event) index.Packed {
	e := EntryOf(source)
	if e == nil {
		return nil
	}
	var doc index.Doc
	e.Texts(func(text string, weight uint8) {
		for word := range words.Split(text) {
			doc.Add(index.Hash(a.stemmer.Stem(word.Text)), weight)
			if !word.Joined {
				doc.Length++
			}
		}
	})
	e.labels(func(f Facet, value string) { doc.Add(f.Term(value), 1) })
	return doc.Pack()
}

func (e *Entry) labels(label func(Facet, string)) {
	label(OnBranch, string(e.Branch))
	label(OfType, e.Type)
	for _, tag := range e.Tags {
		label(Tagged, strings.ToLower(tag))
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
	day := e.Time.Date()
	for _, date := range [...]string{day, day[:len(day)-3], day[:len(day)-6]} {
		label(Dated, date)
	}
	for mark, holds := range map[string]bool{
		Pinned:     e.Pin,
		HasNext:    len(e.Next) > 0,
		Correction: len(e.Replaces) > 0,
		OnRoadmap:  e.Merge != nil && e.Merge.Roadmap,
	} {
		if holds {
			label(Marked, mark)
		}
	}
}
