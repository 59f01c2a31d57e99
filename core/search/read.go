package search

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/words"
)

// read loads the best of the ranked candidates that the query covers, and
// scores them for what the index cannot tell.
func (s *search) read(list []*candidate) (found []*candidate) {
	for _, c := range list {
		if len(found) == s.Limit+spareReads {
			break
		}
		if e := s.tx.Brief(c.key); e != nil && s.admits(e) {
			c.Entry = e
			s.weighWording(c, e.Texts)
			found = append(found, c)
		}
	}
	return found
}

func (s *search) admits(e *store.Entry) bool { return s.Filter.Passes(e) && s.covers(e.Branch, e.Key) }

// texts are those of an entry or of the roadmap.
type texts = iter.Seq2[string, index.Flags]

// weighWording adds to a candidate's score for the order and spelling of its words.
func (s *search) weighWording(c *candidate, each texts) {
	left := 2 << 10 // bytes to split
	pairs := map[[2]index.Term]bool{}
	var verbatim, tellsTime bool
	for text := range each {
		verbatim = verbatim || strings.Contains(text, s.text)
		if len(s.pairs) == 0 {
			continue
		}
		text = text[:min(len(text), left)]
		left -= len(text)
		var pair [2]index.Term
		for word := range words.Split(text) {
			if !word.Joined {
				if pair = [...]index.Term{pair[1], s.vocabulary.Term(word)}; s.pairs[pair] {
					pairs[pair] = true
				}
				tellsTime = tellsTime || s.asksTime && words.TellsTime(word.Text)
			}
		}
	}
	// Words score less in a small store, where none is rare, and so must these.
	const fullRarity = 5
	scale := min(1, s.rarity(1)/fullRarity)
	c.score += scale * phraseBonus * float64(len(pairs))
	if tellsTime {
		c.score += scale * timeBonus * s.unit
	}
	if verbatim && !s.isOneWord() {
		c.score *= 1 + verbatimBonus
	}
}

// correct ranks what was superseded or forgotten lower, and gives its place to
// what replaces it.
func (s *search) correct(found []*candidate) []*candidate {
	const maxAdded = 64
	// A correction is newer than what it corrects, so one pass follows a chain.
	byKey := func(c *candidate, key index.Key) int { return cmp.Compare(c.key, key) }
	slices.SortFunc(found, func(a, b *candidate) int { return byKey(a, b.key) })
	most := len(found) + maxAdded
	for i := 0; i < len(found); i++ {
		old := found[i]
		fate := s.tx.Fate(old.Entry.ID)
		for _, later := range fate.SupersededBy {
			e := s.tx.Locate(later)
			if e == nil || e.Key <= old.key {
				continue
			}
			at, known := slices.BinarySearchFunc(found, e.Key, byKey)
			if !known {
				if len(found) == most {
					continue
				}
				found = slices.Insert(found, at, &s.match([]index.Key{e.Key})[0])
				found[at].Entry = cmp.Or(s.tx.Brief(e.Key), e)
			}
			c := found[at]
			c.score, c.direct = max(c.score, old.score), c.direct || old.direct && s.style == sentence
		}
		if fate.Forgotten || len(fate.SupersededBy) > 0 {
			old.score *= replacedShare
		}
	}
	return slices.DeleteFunc(found, func(c *candidate) bool { return !s.admits(c.Entry) || !c.direct && s.style != sentence })
}

// matchRoadmap scores the roadmap in force, which is not in the index. It
// returns nil if that does not match, or if the query is about some entries only.
func (s *search) matchRoadmap() *candidate {
	if s.Reach != nil || !s.Filter.IsZero() {
		return nil
	}
	heads := s.tx.Heads(event.KindRoadmap, "")
	if len(heads) == 0 {
		return nil
	}
	c := candidate{Hit: Hit{Roadmap: heads[0]}, topics: make([]float64, len(s.topics))}
	counts, length := map[index.Term]int{}, 0
	for word := range words.Split(s.tx.RoadmapText(c.Roadmap)) {
		counts[s.vocabulary.Term(word)]++
		length++
	}
	for n, t := range s.topics {
		for _, f := range t.forms {
			if count := counts[f.Term]; count > 0 {
				c.topics[n], c.direct = max(c.topics[n], s.score(t, f, index.Posting{Count: count, Length: length})), true
			}
		}
	}
	if !c.direct {
		return nil
	}
	c.score = s.scoreAmong([]candidate{c}, 0)
	s.weighWording(&c, s.textsOf(c.Hit))
	return &c
}

func (s *search) textsOf(hit Hit) texts {
	if hit.Entry != nil {
		return hit.Entry.Texts
	}
	return func(yield func(string, index.Flags) bool) { yield(s.tx.RoadmapText(hit.Roadmap), 0) }
}
