package search

import (
	"math"
	"slices"

	"gcc-toolkit/core/index"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/words"
)

// topic is one thing that a query names. An entry scores for it by the best of
// its forms that it holds.
type topic struct {
	word  words.Word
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

// findTopics looks up the query's words, authors and dates, and then as many
// related words as it can afford.
func (s *search) findTopics() {
	const maxWords, fewWords = 48, 8
	// A look-up costs a read in every segment, so a larger store affords fewer.
	s.lookUps = 12 + min(4_000_000/(s.docs+1), 150)
	list, uses := s.telling(min(s.lookUps, maxWords))
	s.lookUps -= len(list)

	var plain []*topic
	authors := &topic{label: true, alone: authorAlone}
	for _, word := range list {
		t := s.addTopic(word, s.vocabulary.Term(word))
		switch own := t.forms[0]; {
		case word.Joined && s.style == exact:
			own.weight *= exactWeight
		case word.Joined:
			own.weight *= joinedWeight
		case s.style != exact && s.spellsDate(word),
			s.standsAlone(word) && (s.capitalized(word) || len(list) <= fewWords && s.afford()) && s.addAuthor(authors, word, own.Docs):
			own.weight *= mentionWeight
		case s.style == sentence && words.IsVague(words.Stem(word.Text)):
			own.weight, plain = own.weight*vagueWeight, append(plain, t)
		case uses[own.Term] > 1:
			own.weight, plain = own.weight*repeatedWeight, append(plain, t)
		default:
			plain = append(plain, t)
		}
	}
	s.widen(plain, uses)
	s.topics = append(s.topics, s.dateTopic(), authors)
}

func (s *search) afford() bool {
	s.lookUps--
	return s.lookUps >= 0
}

func (s *search) addTopic(word words.Word, term index.Term) *topic {
	stock := s.tx.Index.Stock(term)
	t := &topic{word: word, forms: []*form{{Stock: stock, weight: s.rarity(stock.Docs)}}}
	s.topics = append(s.topics, t)
	return t
}

// widen adds the other ways in which entries may spell the plain words of the
// query, the most useful ways first. It adds none that the query uses.
func (s *search) widen(plain []*topic, uses map[index.Term]int) {
	for _, t := range plain {
		if (s.style != exact || t.forms[0].Docs == 0) && s.afford() {
			s.addKin(t, words.Stem(t.word.Text))
		}
	}
	for _, t := range s.topics {
		if t.word.Joined && t.forms[0].Docs == 0 && s.afford() { // readonly for read_only
			s.addForm(t, s.tx.Index.Stock(index.Word(words.Stem(t.word.Text))), 1)
		}
	}
	for i, t := range plain {
		if s.afford() { // read_only for readonly
			s.addForm(t, s.tx.Index.Stock(index.Hash(t.word.Text)), 1)
		}
		if before := plain[max(0, i-1)].word; before.End+1 == t.word.Start { // and for read only
			if term := index.Hash(before.Text, t.word.Text); uses[term] == 0 && s.afford() {
				s.addTopic(words.Word{Start: before.Start, End: t.word.End}, term).forms[0].weight *= joinedWeight
			}
		}
	}
	if s.style == exact {
		return
	}
	for _, t := range plain {
		for _, stem := range words.Synonyms(words.Stem(t.word.Text)) {
			if term := index.Word(stem); uses[term] == 0 && s.afford() {
				s.addForm(t, s.tx.Index.Stock(term), synonymWeight)
			}
		}
	}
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
