package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/store"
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
		saved := 0
		err := store.Create(w.Path(), func(tx *store.Tx) error {
			if old, err := store.Open(w.Path()); err == nil {
				defer old.Close()
				saved, lost = tx.Salvage(old)
			}
			return nil
		})
		if err != nil {
			return errors.Join(err, os.RemoveAll(filepath.Dir(kept)))
		}
		w.Call.Notify("saved %d events and lost %d; the damaged store is kept as %s", saved, lost, kept)
		return nil
	})
	return lost, err
}
