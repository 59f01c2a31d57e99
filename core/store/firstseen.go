package store

import (
	"cmp"
	"slices"
	"strings"
)

// firstSeen is the first distinct texts of a branch, in the order of their
// first use. It is bounded, because every commit rewrites it.
type firstSeen []sighting

type sighting struct {
	Text  string `json:"t"`
	Clock int64  `json:"c"`
	Place int    `json:"p,omitempty"`
}

func (a sighting) compare(b sighting) int {
	return cmp.Or(cmp.Compare(a.Clock, b.Clock), cmp.Compare(a.Place, b.Place), strings.Compare(a.Text, b.Text))
}

func (list *firstSeen) add(clock int64, texts []string) {
	const maxTexts, maxLength = 20, 200
	for place, text := range texts {
		seen := sighting{text, clock, place}
		at, _ := slices.BinarySearchFunc(*list, seen, sighting.compare)
		same := func(other sighting) bool { return other.Text == text }
		if at < maxTexts && len(text) <= maxLength && !slices.ContainsFunc((*list)[:at], same) {
			*list = slices.Insert(slices.DeleteFunc(*list, same), at, seen)
			*list = (*list)[:min(len(*list), maxTexts)]
		}
	}
}

// Texts returns the texts in order.
func (list firstSeen) Texts() []string {
	texts := make([]string, len(list))
	for i, seen := range list {
		texts[i] = seen.Text
	}
	return texts
}
