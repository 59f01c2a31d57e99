package legacy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

const versionOrigin = "gcc-mcp "

// AddTo adds the store's events, and returns how many entries were new and how
// many were known. The events depend on the folder alone, so clones that import
// the same one agree.
func (s *Store) AddTo(tx *store.Tx) (added, known int, err error) {
	clone, recognized := tx.Clone(), s.recognize(tx)
	added, known, err = tx.AddAll(func(yield func(*event.Event, error) bool) {
		for _, b := range s.Branches {
			var last int64
			for _, entry := range b.Entries {
				last = max(last+1, entry.Time.Clock())
				e, err := event.New(event.Header{Clone: clone, Clock: last, Time: entry.Time, Branch: event.Ref(b.Name), Origin: entry.ID}, entry.Content)
				if err != nil {
					err = fmt.Errorf("gcc-mcp entry %s: %w", entry.ID, err)
				}
				if !yield(e, err) {
					return
				}
			}
		}
	})
	for _, b := range s.Branches {
		if err == nil && b.ours {
			err = catchUp(tx, b)
		} else if err == nil {
			at := max(b.State.Created, b.State.MergedAt, b.State.ArchivedAt)
			err = addVersion(tx, event.KindBranch, event.Ref(b.Name), at, &b.State)
		}
	}
	if err == nil && s.Config.Name != "" {
		err = addVersion(tx, event.KindProject, "", s.Config.Created, &event.Project{Name: s.Config.Name, Description: s.Config.Description})
	}
	if err == nil && s.Roadmap != "" {
		err = addVersion(tx, event.KindRoadmap, "", s.Config.Updated, &event.Roadmap{Text: s.Roadmap})
	}
	return added, known + recognized, err
}

func isImported(e *event.Event) bool { return strings.HasPrefix(e.Origin, versionOrigin) }

// addVersion adds a version of the project, the roadmap or a branch's state. It
// replaces what an earlier import gave, but never a change that was made here.
func addVersion(tx *store.Tx, kind event.Kind, ref event.Ref, at event.Time, content event.Content) error {
	body, err := json.Marshal(content)
	if err != nil {
		return err
	}
	origin := fmt.Sprintf("%s%s %x", versionOrigin, kind, sha256.Sum256(append(body, ref...)))
	imported := slices.DeleteFunc(tx.Heads(kind, ref), func(e *event.Event) bool { return !isImported(e) })
	_, err = tx.Append(event.Header{Clock: at.Clock(), Time: max(at, 1), Branch: ref, Origin: origin, Replaces: imported.IDs()}, content)
	return err
}
