package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gcc-toolkit/core/index"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/words"
)

const (
	snippetSize = 200
	snippetSpan = 140 // within which matches count as together
)

// passage is a place in a text where words of the query stand together.
type passage struct {
	text       string
	start, end int
	weight     float64
	topics     int
}

// snippet returns one line from around a candidate's best match.
func (s *search) snippet(c *candidate) string {
	held := 0
	for n, t := range s.topics {
		if !t.label && c.topics[n] > 0 {
			held++
		}
	}
	best := s.bestPassage(s.textsOf(c.Hit), held)
	if c.Entry != nil && c.Entry.Brief && best.topics < held {
		if whole := s.tx.Entry(c.key); whole != nil {
			if other := s.bestPassage(s.likelyLines(whole.Texts), held); other.weight > best.weight {
				best = other
			}
		}
	}
	return best.line()
}

// likelyLines leaves out the lines of plain ASCII that hold the start of no word
// of the query, which is much quicker than splitting them.
func (s *search) likelyLines(each texts) texts {
	const startSize = 4
	var starts []string
	for _, t := range s.topics {
		if stem := words.Stem(t.word.Text); stem != "" && !t.word.Joined {
			starts = append(starts, strings.TrimSuffix(stem[:min(len(stem), startSize)], "i")) // of try and tries
		}
	}
	return func(visit func(string, index.Flags)) {
		each(func(text string, flags index.Flags) {
			for line := range strings.Lines(text) {
				lower := strings.ToLower(line)
				if utf8.RuneCountInString(line) < len(line) || slices.ContainsFunc(starts, func(start string) bool { return strings.Contains(lower, start) }) {
					visit(line, flags)
				}
			}
		})
	}
}

// bestPassage returns the first passage with the most of the query, or else the
// start of the first text. It stops at one that has enough topics.
func (s *search) bestPassage(each texts, enough int) (best passage) {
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
	latest := make([]match, len(s.topics))
	each(func(text string, _ index.Flags) {
		if best.text == "" {
			best.text = text
		}
		clear(latest)
		for word := range words.Split(text) {
			if best.topics >= enough {
				return
			}
			m, ok := known[s.vocabulary.Term(word)]
			if !ok {
				continue
			}
			m.start = word.Start
			latest[m.topic] = m
			here := passage{text: text, start: word.Start, end: word.End}
			for _, m := range latest {
				if m.weight > 0 && word.End-m.start <= snippetSpan {
					here.start, here.weight, here.topics = min(here.start, m.start), here.weight+m.weight, here.topics+1
				}
			}
			if here.weight > best.weight {
				best = here
			}
		}
	})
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
