package search

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gcc-toolkit/core/index"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/words"
)

// style is how a query is put, which says how far from its words a hit may be.
type style int

const (
	exact    style = iota // one word, identifier or path, or a quotation
	keywords              // related words count too
	sentence              // so do the neighbours of a match
)

// question is the text of a query, taken apart.
type question struct {
	text     string
	words    []words.Word
	style    style
	asksTime bool
	periods  []period

	vocabulary store.Vocabulary
	pairs      map[[2]index.Term]bool // of words in a row
}

func parse(text string) *question {
	// Pasted output says what went wrong at its start or at its end.
	const maxEnd = 2 << 10
	if text = strings.TrimSpace(text); len(text) > 2*maxEnd {
		text = text[:maxEnd] + "\n" + text[len(text)-maxEnd:]
	}
	inner, quoted := strings.CutPrefix(text, `"`)
	if quoted = quoted && strings.Index(inner, `"`) == len(inner)-1; quoted {
		text = strings.TrimSuffix(inner, `"`)
	}
	q := &question{text: text, words: slices.Collect(words.Split(text)), pairs: map[[2]index.Term]bool{}}
	var last index.Term
	for _, word := range q.words {
		if !word.Joined {
			term := q.vocabulary.Term(word)
			if last != 0 {
				q.pairs[[2]index.Term{last, term}] = true
			}
			last = term
		}
	}
	q.periods = findPeriods(text, q.words, time.Now())

	fields := strings.Fields(strings.ToLower(text))
	switch {
	case quoted:
	case len(fields) > 2 && slices.ContainsFunc(fields, words.IsStop):
		q.style = sentence
		opening := strings.TrimPrefix(strings.Join(fields[:3], " "), "in ")
		q.asksTime = slices.ContainsFunc([]string{"when ", "how long", "what year", "which year", "what month", "which month", "what da", "which da"},
			func(start string) bool { return strings.HasPrefix(opening, start) })
	case len(fields) > 1:
		q.style = keywords
	}
	return q
}

// telling returns the words that are worth looking up, as many as most, each
// once and in their order, and how often each term is used.
func (q *question) telling(most int) (list []words.Word, uses map[index.Term]int) {
	isStop := func(word words.Word) bool { return !word.Joined && words.IsStop(word.Text) }
	onlyStops := !slices.ContainsFunc(q.words, func(word words.Word) bool { return !isStop(word) })
	uses = map[index.Term]int{}
	for _, word := range q.words {
		if term := q.vocabulary.Term(word); onlyStops || !isStop(word) {
			if uses[term]++; uses[term] == 1 {
				list = append(list, word)
			}
		}
	}
	if len(list) > most { // long words are the rare ones
		slices.SortStableFunc(list, func(a, b words.Word) int { return len(b.Text) - len(a.Text) })
		list = list[:most]
		slices.SortStableFunc(list, func(a, b words.Word) int { return a.Start - b.Start })
	}
	return list, uses
}

// spellsDate reports whether a word is part of a date.
func (q *question) spellsDate(word words.Word) bool {
	return slices.ContainsFunc(q.periods, func(p period) bool { return p.start <= word.Start && word.End <= p.end })
}

// capitalized reports whether a word is written as a name is.
func (q *question) capitalized(word words.Word) bool {
	first, _ := utf8.DecodeRuneInString(q.text[word.Start:])
	return unicode.IsUpper(first)
}

// standsAlone reports whether a word is no part of an identifier or a path.
func (q *question) standsAlone(word words.Word) bool {
	return !slices.ContainsFunc(q.words, func(other words.Word) bool {
		return other.Joined && other.Start <= word.Start && word.End <= other.End &&
			strings.ContainsAny(q.text[other.Start:other.End], `_/.:\`)
	})
}

// isOneWord reports whether the query is a bare word, whose spelling in an entry
// says no more than the index does.
func (q *question) isOneWord() bool {
	return len(q.words) == 1 && q.words[0].End-q.words[0].Start == len(q.text)
}
