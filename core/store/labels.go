package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

// labels are the first tags and files that a branch's shared entries name. They
// are kept apart from the branch, so that counting branches does not read them.
type labels struct {
	Tags  firstSeen `json:"tags,omitempty"`
	Files firstSeen `json:"files,omitempty"`

	changed bool
}

func (l *labels) add(e *Entry) {
	tags, files := l.Tags.add(e.Clock, e.Tags), l.Files.add(e.Clock, e.Paths())
	l.changed = l.changed || tags || files
}

// AllTags returns the branch's own tags, then the first of its entries'.
func (b *Branch) AllTags() []string {
	tags := append([]string{}, b.State.Tags...)
	for _, tag := range b.loadLabels().Tags.texts() {
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// FirstFiles returns the first files that the branch's entries name.
func (b *Branch) FirstFiles() []string { return b.loadLabels().Files.texts() }

func (b *Branch) loadLabels() *labels {
	if b.labels == nil {
		b.labels = new(labels)
		var record []byte
		if b.db.Query(`SELECT record FROM labels WHERE ref = ?`, string(b.Ref)).One(&record) {
			if err := json.Unmarshal(record, b.labels); err != nil {
				b.db.Fail(damaged(err))
			}
		}
	}
	return b.labels
}

func (b *Branch) saveLabels() {
	if b.labels != nil && b.labels.changed {
		record, err := json.Marshal(b.labels)
		b.db.Fail(err)
		b.db.Exec(`INSERT INTO labels VALUES (?1, ?2) ON CONFLICT DO UPDATE SET record = ?2`, string(b.Ref), string(record))
		b.labels.changed = false
	}
}

// firstSeen is a few distinct texts, in the order of their first use. It comes
// out the same whatever the order in which they are added.
type firstSeen []sighting

type sighting struct {
	Text  string `json:"t"`
	Clock int64  `json:"c"`
	Place int    `json:"p,omitempty"`
}

func (a sighting) compare(b sighting) int {
	return cmp.Or(cmp.Compare(a.Clock, b.Clock), cmp.Compare(a.Place, b.Place), strings.Compare(a.Text, b.Text))
}

func (list *firstSeen) add(clock int64, texts []string) (changed bool) {
	const maxTexts, maxLength = 20, 200
	for place, text := range texts {
		seen := sighting{text, clock, place}
		at, _ := slices.BinarySearchFunc(*list, seen, sighting.compare)
		same := func(other sighting) bool { return other.Text == text }
		if at < maxTexts && len(text) <= maxLength && !slices.ContainsFunc((*list)[:at], same) {
			*list = slices.Insert(slices.DeleteFunc(*list, same), at, seen)
			*list, changed = (*list)[:min(len(*list), maxTexts)], true
		}
	}
	return changed
}

func (list firstSeen) texts() []string {
	texts := make([]string, len(list))
	for i, seen := range list {
		texts[i] = seen.Text
	}
	return texts
}
