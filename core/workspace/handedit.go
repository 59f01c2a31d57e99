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
	if err == nil {
		err = w.store.Write(func(tx *store.Tx) error { return w.addHandEdit(tx, state, roadmap.WithoutMerges(shown), shows) })
	}
	if err != nil {
		w.Call.Notify("the edit to %s was not taken in, and the file is left as it is: %v", view.RoadmapPath(w.viewTop), err)
		return
	}
	state.Roadmap, state.edited = stamp, true
}

func (w *Workspace) addHandEdit(tx *store.Tx, state *viewState, edited string, shows *event.ID) error {
	current, heads := roadmap.Current(tx, w.project(tx))
	same := func(stored string) bool { return roadmap.WithoutMerges(text.Visible(stored)) == edited }
	replaces := heads.InForce()
	switch {
	case same(current):
		return nil
	case shows == nil:
	case *shows == state.EditOf && state.Edit != event.ID{}:
		replaces = []event.ID{state.Edit}
	case *shows == event.ID{}:
		replaces = nil
	case tx.Event(*shows) == nil:
		state.Owned = false // it is the view of some other store
		return nil
	case same(tx.RoadmapText(tx.Event(*shows))):
		return nil
	default:
		replaces = []event.ID{*shows}
	}
	e, err := tx.Append(event.Header{Replaces: replaces}, &event.Roadmap{Text: edited})
	if err != nil {
		return err
	}
	if e.Masked > 0 {
		w.Call.Notify("masked %s in %s", text.Count(e.Masked, "credential", "credentials"), view.RoadmapFile)
	}
	if shows != nil {
		state.EditOf, state.Edit = *shows, e.ID
	}
	return nil
}
