package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/sqlite"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
)

// Salvage replaces a damaged store with one that holds all that can be read from
// it, and returns how many events could not. The original is kept as a backup.
func (w *Workspace) Salvage() (lost int, err error) {
	err = w.locked(func() error {
		if w.store != nil {
			_ = w.store.Close() // it is damaged
			w.store = nil
		}
		kept := filepath.Join(w.Dir, backupDir, fmt.Sprint("damaged-", time.Now().UnixMicro()), store.File)
		for i, file := range store.Files(w.Path()) {
			if err := disk.Copy(file, store.Files(kept)[i]); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		saved, whole := 0, false
		err := store.Create(w.Path(), func(tx *store.Tx) error {
			var last int64
			if old, err := store.Open(w.Path()); err == nil {
				defer old.Close()
				whole, last = tx.SalvageLocal(old)
			}
			wreck, err := sqlite.OpenWreck(kept)
			if err != nil {
				return err
			}
			defer wreck.Close()
			var lastSaved int64
			saved, lastSaved = tx.SalvageEvents(wreck)
			if lost = int(max(last, lastSaved, w.loadViewState().Seq)) - saved; lost > 0 {
				return w.keepView(filepath.Dir(kept))
			}
			return nil
		})
		if err != nil {
			return errors.Join(err, os.RemoveAll(filepath.Dir(kept)))
		}
		w.Call.Notify("saved %s and lost %d; the damaged store is kept as %s", text.Count(saved, "event", "events"), lost, kept)
		if lost > 0 {
			w.Call.Notify("'git gcc pull' brings back what was shared, and the journals and roadmap kept in that folder may show the rest")
		}
		if !whole {
			w.Call.Notify("this clone's settings, its current branch and its trust in remotes could not be read, and must be set again")
		}
		return nil
	})
	return lost, err
}
