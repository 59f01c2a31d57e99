package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"gcc-toolkit/core/index"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/words"
)

const (
	snippetSize  = 200
	snippetSpan  = 140 // within which matches count as together
	maxSightings = 32  // of a word in a long entry, among which the best is taken
)

// passage is a place in a text where words of the query stand together.
type passage struct {
	text       string
	start, end int
	weight     float64
	topics     []int // those that it holds
}

// snippet returns one line from around a candidate's best match.
func (s *search) snippet(c *candidate) string {
	var held []int // the weightiest first
	for n, t := range s.topics {
		if !t.label && c.topics[n] > 0 {
			held = append(held, n)
		}
	}
	slices.SortStableFunc(held, func(a, b int) int { return cmp.Compare(c.topics[b], c.topics[a]) })
	best := s.bestPassage(s.textsOf(c.Hit), len(held), -1)
	// A long entry is searched only around the weightiest word that is still missing.
	missing := slices.IndexFunc(held, func(n int) bool { return !slices.Contains(best.topics, n) })
	if c.Entry != nil && c.Entry.Brief && missing >= 0 {
		if whole := s.tx.Entry(c.key); whole != nil {
			sought := held[missing]
			if other := s.bestPassage(s.likelyLines(whole.Texts, s.topics[sought].word), len(held), sought); other.weight > best.weight {
				best = other
			}
		}
	}
	return best.line()
}

// likelyLines leaves out the lines of plain ASCII that lack the start of a word
// of the query, which is much quicker than splitting them.
func (s *search) likelyLines(each texts, word words.Word) texts {
	const startSize = 4
	var start string
	for part := range words.Split(s.text[word.Start:word.End]) {
		stem := words.Stem(part.Text)
		start = strings.TrimSuffix(stem[:min(len(stem), startSize)], "i") // of try and tries
		break
	}
	return func(yield func(string, index.Flags) bool) {
		for text, flags := range each {
			for line := range strings.Lines(text) {
				if (utf8.RuneCountInString(line) < len(line) || strings.Contains(strings.ToLower(line), start)) && !yield(line, flags) {
					return
				}
			}
		}
	}
}

// bestPassage returns the first passage with the most of the query, or else the
// start of the first text. It stops at one that has enough topics, or once it
// has seen plenty of the topic that is sought, if any is.
func (s *search) bestPassage(each texts, enough, sought int) (best passage) {
	type match struct {
		topic, start int
		weight       float64
	}
	known := map[index.Term]match{}
	for n, t := range s.topics {
		for _, f := range t.forms {
			if !t.label && f.weight > known[f.Term].weight {
				known[f.Term] = match{topic: n, weight: f.weight}
			}
		}
	}
	latest, sightings := make([]match, len(s.topics)), 0
	for text := range each {
		best.text = cmp.Or(best.text, text)
		clear(latest)
		for word := range words.Split(text) {
			if len(best.topics) >= enough || sightings > maxSightings {
				return best
			}
			m, ok := known[s.vocabulary.Term(word)]
			if !ok {
				continue
			}
			if m.start = word.Start; m.topic == sought {
				sightings++
			}
			latest[m.topic] = m
			here := passage{text: text, start: word.Start, end: word.End}
			for _, m := range latest {
				if m.weight > 0 && word.End-m.start <= snippetSpan {
					here.start, here.weight, here.topics = min(here.start, m.start), here.weight+m.weight, append(here.topics, m.topic)
				}
			}
			if here.weight > best.weight {
				best = here
			}
		}
	}
	return best
}

// line returns the passage with what fits around it, and marks where it is cut.
func (p passage) line() string {
	spare := max(0, snippetSize-(p.end-p.start))
	start := max(0, min(p.start-spare/3, len(p.text)-snippetSize, p.start))
	if start > 0 {
		start += strings.IndexAny(p.text[start:p.start], " \n") + 1
	}
	for start < p.start && !utf8.RuneStart(p.text[start]) {
		start++
	}
	line := text.Line(strings.TrimSpace(text.Clip(p.text[start:], snippetSize)))
	if start > 0 {
		line = "…" + line
	}
	return text.Clip(line, snippetSize+len("…"))
}
