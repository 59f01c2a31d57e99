package store

import (
	"bytes"
	"slices"

	"gcc-toolkit/core/event"
)

// Heads are the versions of one thing (the project, the roadmap or a branch's
// state) that no later version replaces, newest first. There are several when
// clones changed it without seeing each other; the first is then in force.
type Heads []*event.Event

// IDs returns what a change must replace in order to settle every head.
func (heads Heads) IDs() (ids []event.ID) {
	for _, e := range heads {
		ids = append(ids, e.ID)
	}
	return ids
}

// InForce returns what a change must replace in order to leave any rivals standing.
func (heads Heads) InForce() (ids []event.ID) {
	for _, e := range heads {
		if bytes.Equal(e.Body, heads[0].Body) {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// Rivals returns the heads that are not in force and say something else.
func (heads Heads) Rivals() (rivals Heads) {
	for i, e := range heads {
		same := func(other *event.Event) bool { return bytes.Equal(other.Body, e.Body) }
		if i > 0 && !slices.ContainsFunc(heads[:i], same) {
			rivals = append(rivals, e)
		}
	}
	return rivals
}

// Heads returns the current versions of a thing. Only a branch's state has a ref.
func (tx *Tx) Heads(kind event.Kind, ref event.Ref) (heads Heads) {
	var id []byte
	for range tx.db.Query(`SELECT id FROM heads WHERE kind = ? AND branch = ?`, string(kind), string(ref)).Each(&id) {
		if e := tx.Event(event.ID(id)); e != nil && e.Body != nil {
			heads = append(heads, e)
		}
	}
	slices.SortFunc(heads, func(a, b *event.Event) int { return compare(b, a) })
	return heads
}

func (tx *Tx) addHead(e *event.Event) {
	replaced := slices.ContainsFunc(tx.Replacements(e.ID), func(later *event.Event) bool {
		return later.Kind == e.Kind && later.Branch == e.Branch
	})
	if !replaced {
		tx.db.Exec(`INSERT OR IGNORE INTO heads VALUES (?, ?, ?)`, string(e.Kind), string(e.Branch), e.ID[:])
	}
	if e.Kind == event.KindBranch {
		tx.settleBranch(e.Branch)
	}
}

// NamedProject returns the project and when it was named, or nil.
func (tx *Tx) NamedProject() (*event.Project, event.Time) {
	for _, e := range tx.Heads(event.KindProject, "") {
		return content[*event.Project](tx, e), e.Time
	}
	return nil, 0
}

// RivalName returns another name that a clone gave the project without seeing
// the one in force, or "".
func (tx *Tx) RivalName() string {
	heads := tx.Heads(event.KindProject, "")
	for _, e := range heads.Rivals() {
		named, rival := content[*event.Project](tx, heads[0]), content[*event.Project](tx, e)
		if named != nil && rival != nil && rival.Name != named.Name {
			return rival.Name
		}
	}
	return ""
}

// Former returns the versions of a thing that have been replaced, and are not
// yet erased.
func (tx *Tx) Former(kind event.Kind, ref event.Ref) (versions []*event.Event) {
	for _, e := range tx.events(`WHERE id IN (SELECT old FROM replaced WHERE kind = ?)`, string(kind)) {
		if e.Kind == kind && e.Branch == ref && e.Body != nil {
			versions = append(versions, e)
		}
	}
	return versions
}

// RoadmapText returns the text of a roadmap event.
func (tx *Tx) RoadmapText(e *event.Event) string {
	if roadmap := content[*event.Roadmap](tx, e); roadmap != nil {
		return roadmap.Text
	}
	return ""
}
