package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/roadmap"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/view"
)

const viewStateFile = "view.json"

// viewState is how the view was left. It is saved after the view, which is
// written after the store, so a crash at any point leaves it behind the store,
// and the next call catches up. Losing it costs only a rebuild.
type viewState struct {
	Seq     int64  `json:"seq"`     // the last event shown
	Owned   bool   `json:"owned"`   // the files there are ones that we wrote
	Roadmap string `json:"roadmap"` // the stamp of main.md
	// Git is asked what it tracks only when the stamp of its index changes.
	Index   string `json:"index"`
	Tracked bool   `json:"tracked"`
	// An editor that saves twice names the same event both times. The second
	// save then replaces the first, rather than disputing it.
	EditOf event.ID `json:"edit_of,omitzero"`
	Edit   event.ID `json:"edit,omitzero"`

	edited bool // main.md was taken in, and must be shown anew
	first  bool // the store is new, so any view that is there shows another
}

func (w *Workspace) loadViewState() *viewState {
	state := new(viewState)
	if data, err := disk.ReadSmall(filepath.Join(w.Dir, viewStateFile)); err != nil || json.Unmarshal(data, state) != nil {
		return new(viewState)
	}
	return state
}

func (w *Workspace) saveViewState(state *viewState) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(filepath.Join(w.Dir, viewStateFile), os.O_WRONLY|os.O_CREATE|disk.Quick, 0o600)
	if err != nil {
		return err
	}
	return disk.Overwrite(f, data)
}

func (w *Workspace) viewIsBehind(tx *store.Tx) bool {
	state := w.loadViewState()
	return state.Owned && (state.Seq != tx.Seq() || state.Roadmap != disk.Stamp(view.RoadmapPath(w.viewTop)) || !view.HasBranches(w.viewTop))
}

// Tracked returns the paths that git tracks under .GCC in this worktree.
func (w *Workspace) Tracked() []string {
	paths, _ := w.trackedIn(w.Top)
	return paths
}

func (w *Workspace) trackedIn(dir string) ([]string, error) {
	if w.Repo == nil || dir == w.Repo.CommonDir {
		return nil, nil
	}
	runner := w.Repo.Git()
	if runner.Dir = dir; dir == w.viewTop && dir != w.Top {
		// A git hook would hand us the index of its own worktree.
		runner.Env = []string{"GIT_DIR=" + w.Repo.CommonDir, "GIT_INDEX_FILE=" + filepath.Join(w.Repo.CommonDir, "index")}
	}
	return runner.Records(w.ctx, "-c", "core.fsmonitor=false", "ls-files", "-z", "--", ":(icase)"+view.Dir)
}

// viewIsTracked reports whether git tracks any of the view's files. They are
// then someone's commit, and are neither believed nor overwritten.
func (w *Workspace) viewIsTracked(state *viewState) bool {
	if w.Repo == nil {
		return false
	}
	if stamp := disk.Stamp(filepath.Join(w.Repo.CommonDir, "index")); stamp != state.Index {
		paths, err := w.trackedIn(w.viewTop)
		if err != nil {
			return true // for now
		}
		state.Index, state.Tracked = stamp, slices.ContainsFunc(paths, view.Owns)
	}
	if state.Tracked {
		state.Owned = false
	}
	return state.Tracked
}

// refreshView brings the view up to date. The lock is held. A view that cannot
// be written fails no call, since the memory is safe in the store.
func (w *Workspace) refreshView(state *viewState, intact bool) {
	var err error
	if w.allowed(w.viewTop) == nil && !w.viewIsTracked(state) {
		err = w.store.Read(func(tx *store.Tx) error { return w.writeView(tx, state, intact) })
	}
	if err = errors.Join(err, w.saveViewState(state)); err != nil {
		w.Call.Notify("the memory is saved, but its readable view in %s is not up to date: %v", w.ViewDir(), err)
	}
}

func (w *Workspace) writeView(tx *store.Tx, state *viewState, intact bool) error {
	path := view.RoadmapPath(w.viewTop)
	if !state.Owned {
		if err := w.claimView(tx, state.first); err != nil {
			return err
		}
		state.Seq, state.Roadmap = 0, disk.Stamp(path)
	}
	if !view.HasBranches(w.viewTop) {
		state.Seq = 0
	}
	folder, err := view.Open(w.viewTop)
	if err != nil {
		return err
	}
	defer folder.Close()
	changed, err := folder.Update(tx, view.Change{Since: state.Seq, Intact: intact})
	// An edit that has not been taken in is never overwritten.
	if (changed || state.edited) && state.Roadmap == disk.Stamp(path) {
		current, heads := roadmap.Current(tx, w.project(tx))
		id := append(heads.IDs(), event.ID{})[0]
		shown := roadmap.WithMerges(tx, current)
		if tx.Err() != nil {
			return tx.Err()
		}
		if err := folder.WriteRoadmap(id, shown); err != nil {
			return err
		}
		state.Roadmap, state.Owned = disk.Stamp(path), true
	}
	if err == nil {
		state.Seq = tx.Seq()
	}
	return err
}

// claimView saves what the view is about to replace, unless it is known.
func (w *Workspace) claimView(tx *store.Tx, first bool) error {
	if hasLegacyStore(w.viewTop) {
		return w.retireLegacyStore(tx)
	}
	kept := filepath.Join(w.Dir, backupDir, fmt.Sprint(time.Now().UnixMicro()))
	if first && view.HasBranches(w.viewTop) {
		w.Call.Notify("%s showed another memory, whose store is not here; what it showed is kept in %s", w.ViewDir(), kept)
		return w.keepView(kept)
	}
	shown, shows, err := view.ReadRoadmap(w.viewTop)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if current, _ := roadmap.Current(tx, w.project(tx)); shows != nil && roadmap.WithoutMerges(shown) == roadmap.WithoutMerges(current) {
		return nil
	}
	w.Call.Notify("%s was not this memory's roadmap, and is kept in %s", view.RoadmapPath(w.viewTop), kept)
	return w.keepRoadmap(kept)
}

// keepView copies the view, which may be all that is left of some events, before
// it is written anew.
func (w *Workspace) keepView(dir string) error {
	if !disk.IsDir(w.ViewDir()) {
		return nil
	}
	if err := w.keepRoadmap(dir); err != nil || !view.HasBranches(w.viewTop) {
		return err
	}
	return os.CopyFS(filepath.Join(dir, view.BranchesDir), os.DirFS(filepath.Join(w.ViewDir(), view.BranchesDir)))
}

func (w *Workspace) keepRoadmap(dir string) error {
	if !disk.IsFile(view.RoadmapPath(w.viewTop)) {
		return nil
	}
	return disk.Copy(view.RoadmapPath(w.viewTop), filepath.Join(dir, view.RoadmapFile))
}

// RebuildView has the whole view written anew when the write ends.
func (m *Memory) RebuildView() { m.rebuild = true }
