package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/legacy"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/view"
)

// backupDir keeps files as they were before the view replaced them.
const backupDir = "backup"

func hasLegacyStore(top string) bool {
	dir := filepath.Join(top, view.Dir)
	if disk.IsFile(filepath.Join(dir, legacy.ConfigFile)) {
		return disk.IsDir(dir)
	}
	return !view.IsClaimed(top) && disk.IsDir(dir) && legacy.Holds(os.DirFS(dir))
}

// legacyStamp changes with any file of a store.
func legacyStamp(top string) string {
	hash := sha256.New()
	for _, name := range []string{legacy.ConfigFile, view.RoadmapFile, "branches"} {
		_ = filepath.WalkDir(filepath.Join(top, view.Dir, name), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() { // what cannot be read fails the import
				fmt.Fprintln(hash, path, disk.Stamp(path))
			}
			return nil
		})
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// legacyPrefix starts the local key that holds the stamp of an imported store.
const legacyPrefix = "legacy."

func legacyKey(top string) string { return legacyPrefix + top }

// legacyStores returns the folders in reach that hold a gcc-mcp store. One that
// git tracks is someone's commit, and waits for a person's trust.
func (w *Workspace) legacyStores() []string {
	return w.findLegacyStores(func(string) bool { return true })
}

func (w *Workspace) newLegacyStores(tx *store.Tx) []string {
	return w.findLegacyStores(func(top string) bool { return tx.Local(legacyKey(top)) != legacyStamp(top) })
}

func (w *Workspace) findLegacyStores(wanted func(top string) bool) []string {
	return slices.DeleteFunc(slices.Compact([]string{w.viewTop, w.Top, w.Call.Dir}), func(top string) bool {
		if !hasLegacyStore(top) || !wanted(top) || w.Call.Allowed(top) != nil {
			return true
		}
		tracked, err := w.trackedIn(top)
		return err != nil || len(tracked) > 0
	})
}

// takeIn imports the gcc-mcp stores that are new or have changed, each after
// backing it up. The lock is held.
func (w *Workspace) takeIn() error {
	if err := w.attach(); err != nil {
		return err
	}
	tops := w.legacyStores()
	if len(tops) == 0 {
		return nil
	}
	// A store in the view's place is not the view, whatever was there before.
	if slices.Contains(tops, w.viewTop) && w.loadViewState().Owned {
		if err := w.saveViewState(new(viewState)); err != nil {
			return err
		}
	}
	return w.commit(func(tx *store.Tx) error {
		m := &Memory{Tx: tx, Workspace: w, writable: true}
		for _, top := range tops {
			if stamp := legacyStamp(top); tx.Local(legacyKey(top)) != stamp {
				if err := m.adopt(filepath.Join(top, view.Dir)); err != nil {
					return err
				}
				tx.SetLocal(legacyKey(top), stamp)
			}
		}
		return nil
	})
}

func (m *Memory) adopt(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	added, _, err := m.ImportLegacy(root.FS())
	if err != nil {
		return err
	}
	backup, secrets, err := m.backUp(root.FS())
	if err != nil {
		return err
	}
	m.Call.Notify("imported %s from the gcc-mcp store in %s; its files are kept as they were in %s", text.Count(added, "entry", "entries"), dir, backup)
	if secrets > 0 {
		m.Call.Notify("that backup holds %s, masked in the memory itself; delete it when you no longer need it", text.Count(secrets, "credential", "credentials"))
	}
	return nil
}

// ImportLegacy adds a gcc-mcp store, and returns how many of its entries were
// new and how many were known. A memory that was empty also takes its settings,
// its activity and its current branch.
func (m *Memory) ImportLegacy(folder fs.FS) (added, known int, err error) {
	old, err := legacy.Read(folder)
	if err != nil {
		return 0, 0, err
	}
	if len(old.Faults) > 0 {
		m.Call.Notify("settings or branches' details may be missing, since gcc-mcp's YAML is broken: %s", text.Clip(strings.Join(old.Faults, ", "), 1000))
	}
	fresh := m.Seq() == 0
	if added, known, err = old.AddTo(m.Tx); err != nil {
		return 0, 0, err
	}
	if old.Recovered > 0 && added > 0 {
		m.Call.Notify("recovered %s that gcc-mcp's YAML had lost", text.Count(old.Recovered, "entry", "entries"))
	}
	if old.Respaced && added > 0 {
		m.Call.Notify("an editor has changed the white space in gcc-mcp's Markdown; the entries concerned were read with plain spaces, and none at the ends of lines")
	}
	if old.Unread > 0 && added > 0 {
		m.Call.Notify("commit.md lacks %s, or has it in another form; details and notes may be missing there, or run together",
			text.Count(old.Unread, "checkpoint's text", "checkpoints' text"))
	}
	if fresh {
		m.adoptConfig(old.Config)
	}
	return added, known, nil
}

func (m *Memory) adoptConfig(config legacy.Config) {
	for key, value := range config.Settings {
		_, _ = m.Set(key, value.Value) // gcc-mcp kept more than settings there
	}
	_, _ = m.Set(DefaultBranch.Key, config.Default) // it may name no branch
	for _, activity := range config.Activity {
		m.Record(activity)
	}
	if b := m.FindBranch(strings.TrimSpace(config.Current)); b != nil {
		m.settle(b.Ref)
	}
}

// backUp copies a folder's files, byte for byte, and counts the credentials in
// them. The copy is named after its content, so that a repeat adds nothing.
func (m *Memory) backUp(folder fs.FS) (dir string, secrets int, err error) {
	files := map[string][]byte{}
	hash := sha256.New()
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == filepath.Base(looseDir("")) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			files[name], err = fs.ReadFile(folder, name)
			fmt.Fprintf(hash, "%s %s", name, files[name])
		}
		return err
	})
	dir = filepath.Join(m.Dir, backupDir, fmt.Sprintf("gcc-mcp-%x", hash.Sum(nil)[:6]))
	for name, data := range files {
		_, n := secret.Mask(string(data))
		secrets += n
		err = errors.Join(err, disk.Write(filepath.Join(dir, name), data))
	}
	return dir, secrets, err
}

// retireLegacyStore lets the view take the place of a gcc-mcp store, provided
// that it was imported and backed up as it now is.
func (w *Workspace) retireLegacyStore(tx *store.Tx) error {
	if tx.Local(legacyKey(w.viewTop)) != legacyStamp(w.viewTop) {
		return errors.New("a gcc-mcp store is there that has not been imported")
	}
	if err := os.Remove(filepath.Join(w.ViewDir(), legacy.ConfigFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
