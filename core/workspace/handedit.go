package workspace

import (
	"errors"
	"io/fs"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/roadmap"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/view"
)

// takeHandEdit makes an event of a change to main.md. The lock is held.
func (w *Workspace) takeHandEdit(state *viewState) {
	stamp := disk.Stamp(view.RoadmapPath(w.viewTop))
	if stamp == state.Roadmap || w.viewIsTracked(state) || !state.Owned {
		return
	}
	shown, shows, err := view.ReadRoadmap(w.viewTop)
	if errors.Is(err, fs.ErrNotExist) {
		state.Owned = false
		return
	}
	var edit *event.Event
	if err == nil {
		err = w.store.Write(func(tx *store.Tx) (err error) {
			edit, err = w.addHandEdit(tx, state, roadmap.WithoutMerges(shown), shows)
			return err
		})
	}
	if err != nil {
		w.Call.Notify("the edit to %s was not taken in, and the file is left as it is: %v", view.RoadmapPath(w.viewTop), err)
		return
	}
	state.Roadmap, state.edited = stamp, true
	if edit != nil && edit.Masked > 0 {
		w.Call.Notify("masked %s in %s", text.Count(edit.Masked, "credential", "credentials"), view.RoadmapFile)
	}
	if edit != nil && shows != nil {
		state.EditOf, state.Edit = *shows, edit.ID
	}
}

// addHandEdit returns the event that it made, if the edit needs one.
func (w *Workspace) addHandEdit(tx *store.Tx, state *viewState, edited string, shows *event.ID) (*event.Event, error) {
	current, heads := roadmap.Current(tx, w.project(tx))
	same := func(stored string) bool { return roadmap.WithoutMerges(text.Visible(stored)) == edited }
	replaces := heads.InForce()
	switch {
	case same(current):
		return nil, nil
	case shows == nil:
	case *shows == state.EditOf && state.Edit != event.ID{}:
		replaces = []event.ID{state.Edit}
	case *shows == event.ID{}:
		replaces = nil
	case tx.Event(*shows) == nil:
		state.Owned = false // it is the view of some other store
		return nil, nil
	case same(tx.RoadmapText(tx.Event(*shows))):
		return nil, nil
	default:
		replaces = []event.ID{*shows}
	}
	return tx.Append(event.Header{Replaces: replaces}, &event.Roadmap{Text: edited})
}
