package workspace

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/legacy"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/view"
)

// scrub erases what the disk still holds of purged events: free space in the
// database, the copies of remotes, and the backup files that quote them. The lock is held.
func (w *Workspace) scrub(erased []*event.Event) error {
	if len(erased) == 0 {
		return nil
	}
	err := filepath.WalkDir(filepath.Join(w.Dir, backupDir), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if quoted, err := mayQuote(path, erased); err != nil || !quoted {
			return err
		}
		w.Call.Notify("removed the backup %s, which held the purged text", path)
		return os.Remove(path)
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := errors.Join(w.dropMirrors(), w.store.Scrub()); err != nil {
		return err
	}
	return w.store.Read(func(tx *store.Tx) error {
		// These are the user's files, and so are named rather than changed.
		if slices.ContainsFunc(w.Tracked(), view.Owns) {
			w.Call.Notify("git tracks files in %s, which may still hold the text, as may git's history", filepath.Join(w.Top, view.Dir))
		}
		for top := range tx.Locals(legacyPrefix) {
			if hasLegacyStore(top) {
				w.Call.Notify("the gcc-mcp store in %s may still hold the text", filepath.Join(top, view.Dir))
			}
		}
		return nil
	})
}

// mayQuote reports whether a backup file may hold the text of any of the events.
func mayQuote(path string, events []*event.Event) (bool, error) {
	name := filepath.Base(path)
	if strings.HasPrefix(name, store.File) {
		return true, nil
	}
	data, err := os.ReadFile(path)
	return slices.ContainsFunc(events, func(e *event.Event) bool {
		// A description is in its branch's files, and in gcc-mcp's list of activity.
		if e.Kind == event.KindBranch {
			return name == legacy.ConfigFile || filepath.Base(filepath.Dir(path)) == filepath.Base(view.BranchDir(e.Branch.Name()))
		}
		// gcc-mcp quotes a message without its time where a branch starts from it.
		entry := store.EntryOf(e)
		return e.Kind == event.KindRoadmap && name == view.RoadmapFile || bytes.Contains(data, []byte(e.Time.String())) ||
			entry != nil && bytes.Contains(data, []byte("milestone: "+text.Subject(entry.Message)))
	}), err
}
