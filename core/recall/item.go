// Package recall chooses what an agent should be told of its memory, and gives
// entries and branches the form in which results show them.
package recall

import (
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
)

// Item is an entry as results show it. What is unset is left out.
type Item struct {
	ID            string     `json:"id"`
	Type          string     `json:"type,omitempty"`
	Message       string     `json:"message"`
	Summary       string     `json:"summary,omitempty"`
	Timestamp     event.Time `json:"timestamp"`
	Tags          []string   `json:"tags,omitzero"`
	Files         []string   `json:"files_modified,omitzero"`
	TestsPassed   *bool      `json:"tests_passed,omitempty"`
	MergedCommits *int       `json:"merged_commits,omitempty"`
	Branch        string     `json:"branch,omitempty"`
	Marks
}

// NewItem returns an entry as the log shows it.
func NewItem(tx *store.Tx, e *store.Entry) Item {
	item := Item{ID: e.Label(), Type: e.Type, Message: e.Message, Timestamp: e.Time, Tags: op.NonNil(slices.Clone(e.Tags)), Marks: MarksOf(tx, e)}
	if e.Merge != nil {
		item.Summary, item.MergedCommits = e.Merge.Summary, &e.Merge.Commits
	} else {
		item.Files, item.TestsPassed = e.Paths(), new(!e.TestsFailed)
	}
	return item
}

// Title returns the message, and a merge's summary with it.
func (i Item) Title() string {
	if i.Summary != "" {
		return i.Message + ": " + i.Summary
	}
	return i.Message
}

// Remarks returns the words that go beside an entry: its marks, its branch if
// that is given, and whether its tests failed.
func (i Item) Remarks() []string {
	words := i.Words()
	if i.Branch != "" {
		words = append(words, "on "+i.Branch)
	}
	if i.TestsPassed != nil && !*i.TestsPassed {
		words = append(words, "tests failed")
	}
	return words
}

// Marks are what a reader must know before trusting an entry.
type Marks struct {
	Source       string   `json:"source,omitempty"` // it is quoted from outside the team
	Pinned       bool     `json:"pinned,omitempty"`
	Private      bool     `json:"private,omitempty"`
	Forgotten    bool     `json:"forgotten,omitempty"`
	Superseded   bool     `json:"superseded,omitempty"`
	SupersededBy []string `json:"superseded_by,omitempty"`
}

// MarksOf returns an entry's marks.
func MarksOf(tx *store.Tx, e *store.Entry) Marks {
	fate := tx.Fate(e.ID)
	marks := Marks{Source: e.Source, Pinned: e.Pin, Private: e.Private, Forgotten: fate.Forgotten, Superseded: fate.SupersededBy != nil}
	for _, later := range fate.SupersededBy {
		marks.SupersededBy = append(marks.SupersededBy, store.Label(later))
	}
	return marks
}

// Words returns the marks for a person to read.
func (m Marks) Words() (words []string) {
	add := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	add(m.Source != "", "outside text, quoted from "+m.Source)
	add(m.Pinned, "pinned")
	add(m.Private, "private")
	add(m.Forgotten, "forgotten")
	add(m.Superseded, "superseded by "+strings.Join(m.SupersededBy, " and "))
	return words
}

// Bracket returns " [a, b]", or nothing for no words.
func Bracket(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return " [" + strings.Join(words, ", ") + "]"
}

// BranchItem is a branch as results show it.
type BranchItem struct {
	Name        string       `json:"name"`
	Status      event.Status `json:"status"`
	Integration string       `json:"integration_status"`
	Description string       `json:"description"`
	Parent      *string      `json:"parent"`
	Tags        []string     `json:"tags"`
	CommitCount int          `json:"commit_count"`
	LastCommit  *event.Time  `json:"last_commit"`
	Source      string       `json:"source,omitempty"`
}

// NewBranchItem returns a branch as results show it.
func NewBranchItem(b *store.Branch) BranchItem {
	item := BranchItem{
		Name: b.Name(), Status: b.Status(), Integration: b.Integration(), Description: b.State.Description,
		Tags: b.AllTags(), CommitCount: b.Entries, Source: b.State.Source,
	}
	if b.State.Parent != "" {
		item.Parent = new(b.State.Parent.Name())
	}
	if b.Entries > 0 {
		item.LastCommit = new(b.Last)
	}
	return item
}
