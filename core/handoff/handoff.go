// Package handoff carries memory along a piece of work: from an issue to a
// context branch, from there to a pull request's description, and back from its
// reviews. It knows no forge.
package handoff

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/search"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// Link is a kind of tag that ties a context branch to something on a forge.
// Tags are shared with the branch, so the tie holds in every clone. What
// follows the prefix is the thing's address.
type Link string

// The links.
const (
	Issue Link = "issue:"
	Pull  Link = "pull:"
)

// Of returns the address that a branch was last linked to, or "".
func (l Link) Of(b *store.Branch) string {
	for _, tag := range slices.Backward(b.State.Tags) {
		if address, ok := strings.CutPrefix(tag, string(l)); ok {
			return address
		}
	}
	return ""
}

// Find returns a branch that is linked to an address, an active one first, or nil.
func (l Link) Find(m *workspace.Memory, address string) *store.Branch {
	for _, b := range m.Branches(-1) {
		if address != "" && l.Of(b) == address {
			return b
		}
	}
	return nil
}

// Set links a branch to an address.
func (l Link) Set(m *workspace.Memory, b *store.Branch, address string) error {
	if l.Of(b) == address {
		return nil
	}
	state := b.State
	state.Status, state.Tags = b.Status(), append(slices.Clone(state.Tags), string(l)+address)
	_, err := m.SetBranch(b.Ref, state)
	return err
}

// SetNamed is Set for the branch of that name, if there is one, and an address
// that is open. Work that was abandoned is thereby taken up again.
func (l Link) SetNamed(ctx context.Context, m *workspace.Memory, name, address string) error {
	b := m.FindBranch(name)
	if name == "" || b == nil {
		return nil
	}
	if b.Status() == event.Abandoned {
		if err := m.Reopen(b); err != nil {
			return err
		}
		if b = m.BranchByRef(b.Ref); m.Repo.Branch(ctx) == name {
			m.Switch(b)
		}
	}
	return l.Set(m, b, address)
}

// Task is an issue or a pull request to work on.
type Task struct {
	Link    Link
	Address string
	Title   string
	Branch  string // the context branch, if none is linked yet
	Open    bool
}

// Enter switches to the task's context branch, which it makes if need be.
func Enter(m *workspace.Memory, task Task) (*store.Branch, error) {
	b := task.Link.Find(m, task.Address)
	if named := m.FindBranch(task.Branch); named != nil && m.IsTrunk(named) {
		// Outside text stays off the branch that all others inherit from.
		task.Branch = strings.Replace(string(task.Link), ":", "/", 1) + path.Base(task.Address)
	}
	if b == nil {
		b = m.FindBranch(task.Branch)
	}
	if b == nil {
		return m.StartBranch(task.Branch, event.BranchState{
			Description: text.Line(task.Title), Source: task.Address, Tags: []string{string(task.Link) + task.Address}, Parent: m.Default().Ref,
		}, true)
	}
	if task.Open && b.Status() != event.Active {
		if err := m.Reopen(b); err != nil {
			return nil, err
		}
	}
	m.Switch(b)
	b = m.BranchByRef(b.Ref)
	return b, task.Link.Set(m, b, task.Address)
}

// BranchName returns a name for the work on an issue, such as 12-fix-the-cart.
func BranchName(number, title string) string {
	const maxLength = 48
	name := number
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(name)+len(word) >= maxLength {
			break
		}
		name += "-" + word
	}
	return name
}

// Quote is text from outside the team: an issue, a comment, a failed check.
type Quote struct {
	Key         string // the same in every clone, and for nothing else
	Type        string
	Title, Text string
	Author      string
	Time        time.Time
}

// Record adds the quotes that a branch lacks, labelled with their source, and
// returns how many there were. Clones that quote the same text make the same
// event, so it stays single when they meet.
func Record(m *workspace.Memory, b *store.Branch, source string, quotes []Quote) (added int, err error) {
	const maxText = 256 << 10
	slices.SortStableFunc(quotes, func(a, b Quote) int { return a.Time.Compare(b.Time) })
	for _, q := range quotes {
		header := event.Header{Branch: b.Ref, Origin: "quote " + q.Key + " on " + string(b.Ref)}
		if m.Event(event.OriginID(header.Origin)) != nil {
			continue
		}
		checkpoint := &event.Checkpoint{Message: text.Line(q.Title), Type: q.Type, Notes: text.Clip(q.Text, maxText), Author: q.Author, Source: source}
		if _, err := m.Append(header, checkpoint); err != nil {
			return 0, err
		}
		added++
	}
	return added, nil
}

// Memo is an earlier entry that bears on a task.
type Memo struct {
	ID        string `json:"id"`
	Branch    string `json:"branch"`
	Message   string `json:"message"`
	Snippet   string `json:"snippet,omitempty"`
	Abandoned bool   `json:"abandoned,omitempty"`
	recall.Marks
}

// Related returns what other branches remember about a topic.
func Related(m *workspace.Memory, b *store.Branch, topic string) []Memo {
	const limit, searched = 5, 40
	memos := []Memo{}
	for _, hit := range search.Find(m.Tx, search.Query{Text: text.Clip(topic, 500), Limit: searched, Snippets: true}) {
		if e := hit.Entry; e != nil && e.Branch != b.Ref && len(memos) < limit {
			abandoned := m.BranchByRef(e.Branch).Status() == event.Abandoned
			memos = append(memos, Memo{e.Label(), e.Branch.Name(), text.Clip(e.Title(), 200), hit.Snippet, abandoned, recall.MarksOf(m.Tx, e)})
		}
	}
	m.Redact(&memos)
	return memos
}
