package search

import (
	"slices"
	"time"

	"gcc-toolkit/core/index"
	"gcc-toolkit/core/store"
)

// A stretch of work is the entries of a branch that were made close together.
const (
	stretchSpan = time.Hour
	nearSeed    = 3 // how many on each side of a seed may be hits
	nearContext = 4 // how many on each side of an entry lend it their words
	opening     = 8 // how many count as the start of a stretch
)

// addStretch makes candidates of a seed and, for a sentence, of its neighbours.
func (s *search) addStretch(seed seed) {
	keys := []index.Key{seed.key}
	if s.style == sentence {
		keys = s.tx.Stretch(seed.branch, seed.key, stretchSpan, nearSeed+opening, nearSeed+nearContext)
	}
	stretch := s.match(keys)
	at, _ := slices.BinarySearch(keys, seed.key)
	for i := max(0, at-nearSeed); i <= min(at+nearSeed, len(keys)-1); i++ {
		if c := &stretch[i]; s.candidates[c.key] == nil {
			c.score = s.scoreAmong(stretch, i)
			s.candidates[c.key] = c
		}
	}
}

// match returns the entries of some keys, which rise, with their own scores.
func (s *search) match(keys []index.Key) []candidate {
	list, scores := make([]candidate, len(keys)), make([]float64, len(keys)*len(s.topics))
	for i, key := range keys {
		list[i] = candidate{key: key, topics: scores[i*len(s.topics):][:len(s.topics)]}
	}
	for n, t := range s.topics {
		for _, f := range t.forms {
			f.list.Match(keys, func(i int, p index.Posting) {
				c := &list[i]
				c.topics[n] = max(c.topics[n], s.score(t, f, p))
				c.direct, c.asks = true, c.asks || p.Flags&store.InQuestion != 0
			})
		}
	}
	return list
}

// scoreAmong scores one entry of a stretch. Where a neighbour matches a word
// better, it gets a share of the difference: what is said once is then "it".
func (s *search) scoreAmong(stretch []candidate, at int) float64 {
	c := &stretch[at]
	var own, lent, held, all float64
	for n, t := range s.topics {
		if t.label {
			continue
		}
		var near float64
		for step, share := 1, 1.0; step <= nearContext; step, share = step+1, share*contextDecay {
			for _, i := range [...]int{at - step, at + step} {
				if 0 <= i && i < len(stretch) {
					near = max(near, share*stretch[i].topics[n])
				}
			}
		}
		own, lent = own+c.topics[n], lent+contextWeight*max(0, near-c.topics[n])
		if at > 0 && stretch[at-1].asks {
			lent += answerWeight * stretch[at-1].topics[n]
		}
		if t.forms[0].Docs > 0 || len(t.forms) > 1 || c.topics[n] > 0 {
			if all += t.forms[0].weight; c.topics[n] > 0 {
				held += t.forms[0].weight
			}
		}
	}
	if s.style == sentence {
		own *= 1 + openingBonus*max(0, 1-float64(at)/opening)
		if c.asks {
			own *= askingWeight
		}
	} else if held > 0 {
		own *= held / all // whoever types keywords wants them all
	}
	total := own + lent
	for n, t := range s.topics {
		if t.label {
			total = s.add(total, t, c.topics[n])
		}
	}
	return total
}
