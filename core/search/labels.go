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
