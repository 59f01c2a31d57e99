package search

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gcc-toolkit/core/index"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/words"
)

// topic is one thing that a query names. An entry scores for it by the best of
// its forms that it holds.
type topic struct {
	forms []*form
	label bool // an author or a date, rather than a word
	// alone is the share of a label's score that an entry keeps if it has none of the words.
	alone float64
}

// form is a term that stands for a topic.
type form struct {
	index.Stock
	weight float64
	list   index.List
}

// lookUps returns how many terms a query can afford to look up. Each costs a
// read in every segment, so a larger store gets fewer.
func (s *search) lookUps() int { return 12 + min(4_000_000/(s.docs+1), 150) }

// findTopics looks up the query's words and dates, and then as many related
// words as it can afford.
func (s *search) findTopics() {
	const maxWords = 48
	left := s.lookUps()
	list, uses := s.telling(min(left, maxWords))
	left -= len(list)
	afford := func() bool { left--; return left >= 0 }

	var plain []words.Word
	var widen []*topic
	authors := &topic{label: true, alone: authorAlone}
	for _, word := range list {
		own := s.tx.Index.Stock(s.vocabulary.Term(word))
		weight := s.rarity(own.Docs)
		switch {
		case word.Joined && s.style == exact:
			weight *= exactWeight
		case word.Joined:
			weight *= joinedWeight
		case s.style != exact && s.spellsDate(word):
			weight *= joinedWeight
		case s.standsAlone(word) && (s.capitalized(word) || len(list) <= 8 && afford()) && s.addAuthor(authors, word, own.Docs):
			weight *= joinedWeight
		default:
			if s.style == sentence && words.IsVague(words.Stem(word.Text)) {
				weight *= vagueWeight
			} else if uses[own.Term] > 1 {
				weight *= repeatedWeight
			}
			plain, widen = append(plain, word), append(widen, &topic{forms: []*form{{Stock: own, weight: weight}}})
			continue
		}
		s.topics = append(s.topics, &topic{forms: []*form{{Stock: own, weight: weight}}})
	}
	s.topics = append(s.topics, widen...)

	for i, word := range plain {
		if (s.style != exact || widen[i].forms[0].Docs == 0) && afford() {
			s.addKin(widen[i], words.Stem(word.Text))
		}
	}
	for i, word := range plain {
		// The store may spell as one identifier what the query has apart, or the reverse.
		if term := index.Hash(word.Text); afford() {
			s.addForm(widen[i], s.tx.Index.Stock(term), 1)
		}
		if i > 0 && word.Start == plain[i-1].End+1 {
			if term := index.Hash(plain[i-1].Text, word.Text); uses[term] == 0 && afford() {
				stock := s.tx.Index.Stock(term)
				s.topics = append(s.topics, &topic{forms: []*form{{Stock: stock, weight: joinedWeight * s.rarity(stock.Docs)}}})
			}
		}
	}
	for i, word := range plain {
		for _, stem := range words.Synonyms(words.Stem(word.Text)) {
			if term := index.Word(stem); s.style != exact && uses[term] == 0 && afford() {
				s.addForm(widen[i], s.tx.Index.Stock(term), synonymWeight)
			}
		}
	}
	s.topics = append(s.topics, s.dateTopic(), authors)
}

// rarity is BM25's inverse document frequency.
func (s *search) rarity(docs int) float64 {
	return math.Log(1 + (float64(s.docs-docs)+0.5)/(float64(docs)+0.5))
}

// addForm lets another word stand for a topic, at a share of the weight of the
// commoner of the two.
func (s *search) addForm(t *topic, stock index.Stock, share float64) {
	if own := t.forms[0]; stock.Docs > 0 && stock.Term != own.Term {
		t.forms = append(t.forms, &form{Stock: stock, weight: share * own.weight * min(1, s.rarity(stock.Docs)/s.rarity(own.Docs))})
	}
}

// addKin adds the commonest words that start with a stem, or that it starts with.
func (s *search) addKin(t *topic, stem string) {
	const minLetters, maxKin = 4, 4
	low, high, ok := index.Starting(stem)
	if !ok || len(stem) < minLetters || s.style == exact && len(stem) > index.KeptLetters {
		return
	}
	var shorter []index.Term
	for n := minLetters; n < len(stem) && s.style != exact; n++ {
		shorter = append(shorter, index.Word(stem[:n]))
	}
	first, _, _ := index.Starting(stem[:minLetters])
	kin := slices.DeleteFunc(s.tx.Index.Survey(first, high), func(other index.Stock) bool {
		return other.Term < low && !slices.Contains(shorter, other.Term)
	})
	slices.SortStableFunc(kin, func(a, b index.Stock) int { return b.Docs - a.Docs })
	for _, stock := range kin[:min(len(kin), maxKin)] {
		s.addForm(t, stock, kinWeight)
	}
}

// addAuthor reports whether a word names an author, and adds it if so. A word
// that is much commoner in the texts, such as "mark", is only a word; so is one
// that the texts use at all, if nearly every entry bears that name.
func (s *search) addAuthor(authors *topic, word words.Word, mentions int) bool {
	stock := s.tx.Index.Stock(store.ByAuthor.Term(word.Text))
	if 3*stock.Docs <= mentions || mentions > 0 && 10*stock.Docs > 9*s.docs {
		return false
	}
	weight := authorWeight
	if len(authors.forms) == 0 {
		weight = firstAuthorWeight
	}
	authors.forms = append(authors.forms, &form{Stock: stock, weight: weight})
	return true
}

// dateTopic has a form for the days that the query names, and weaker ones for
// the days after, when what happened is often told.
func (s *search) dateTopic() *topic {
	rings := [...]struct {
		from, to int // days after
		share    float64
	}{{0, 0, 1}, {-1, 3, 0.4}, {4, 14, 0.2}}
	var dates []date
	first, last := math.MaxInt, 0
	for _, p := range s.periods {
		for _, d := range p.dates {
			dates, first, last = append(dates, d), min(first, d.year), max(last, cmp.Or(d.year, 9999))
		}
	}
	t := &topic{label: true, alone: 1}
	if dates == nil {
		return t
	}
	ringOf := func(day time.Time) int {
		for i, ring := range rings {
			for after := ring.from; after <= ring.to; after++ {
				then := dateOf(day.Add(time.Duration(-after) * 24 * time.Hour))
				if slices.ContainsFunc(dates, func(d date) bool { return d.holds(then) }) {
					return i
				}
			}
		}
		return len(rings)
	}
	var stocks [len(rings) + 1]index.Stock
	low, high := time.Date(first, 1, 0, 0, 0, 0, 0, time.UTC), time.Date(last+1, 1, 14, 0, 0, 0, 0, time.UTC)
	for _, day := range s.tx.Index.Survey(store.DayTerm(low), store.DayTerm(high)) {
		stocks[ringOf(store.DayOf(day.Term))].Add(day)
	}
	weight := dateWeight * s.rarity(stocks[0].Docs+stocks[1].Docs/2)
	for i, ring := range rings {
		if i == 0 || s.style == sentence {
			t.forms = append(t.forms, &form{Stock: stocks[i], weight: weight * ring.share})
		}
	}
	return t
}

// score returns what a posting of one of its forms is worth to a topic.
func (s *search) score(t *topic, f *form, p index.Posting) float64 {
	if t.label {
		return f.weight
	}
	count, length := float64(p.Count), min(float64(p.Length)/s.length, longest)
	score := count * (saturation + 1) / (count + saturation*(1-lengthBias+lengthBias*length))
	if p.Flags&store.InHeadline != 0 {
		score += headlineBonus
	}
	return f.weight * score
}
