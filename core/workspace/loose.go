package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/view"
)

// looseDir is where the store lives outside git.
func looseDir(top string) string { return filepath.Join(top, view.Dir, "store") }

func hasLooseStore(top string) bool {
	return refuseSymlinks(top) == nil && disk.IsFile(filepath.Join(looseDir(top), store.File))
}

func refuseSymlinks(top string) error {
	for _, dir := range []string{filepath.Join(top, view.Dir), looseDir(top)} {
		if disk.Stamp(dir) != "" && !disk.IsDir(dir) {
			return op.Errorf(op.InvalidDirectory, "%s is not a plain folder, so memory cannot be kept in it", dir).
				Hintf("move it away, or set GCC_DIR")
		}
	}
	return nil
}

// shieldLooseStore makes the store's folder look like a repository, which git
// clean spares should the folder above become one before the store has moved.
func (w *Workspace) shieldLooseStore() {
	shield := filepath.Join(w.Dir, ".git")
	err := errors.Join(
		os.MkdirAll(filepath.Join(shield, "objects"), 0o700),
		os.MkdirAll(filepath.Join(shield, "refs"), 0o700),
		os.WriteFile(filepath.Join(shield, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	if err != nil {
		w.Call.Notify("the store could not be shielded from git clean: %v", err)
	}
}

// hideFromGit keeps a store that lies in a worktree, with its private entries and
// keys, out of commits. The folder may hold other files, so ours are named.
func (w *Workspace) hideFromGit() {
	file := filepath.Join(w.Dir, ".gitignore")
	ours := []string{".gitignore", store.File + "*", lockFile, viewStateFile, mirrorsDir + "/", backupDir + "/"}
	if disk.Exists(file) || disk.Write(file, []byte("/"+strings.Join(ours, "\n/")+"\n")) != nil {
		w.Call.Notify("see that %s keeps git from committing the store: %s", file, strings.Join(ours[1:], " "))
	}
}

// moveLooseStore follows a folder that has become a repository. A database that
// git tracks came from someone else, and is never opened.
func (w *Workspace) moveLooseStore() error {
	tracked, err := w.Repo.Git().Records(w.ctx, "ls-files", "-z", "--", ":(icase)"+view.Dir+"/store")
	if err != nil || len(tracked) > 0 || disk.Stamp(filepath.Join(w.Top, view.Dir, ".git")) != "" {
		return err
	}
	if w.Call.Frozen {
		w.Dir = looseDir(w.Top)
		return nil
	}
	_ = os.Remove(filepath.Join(w.Dir, lockFile)) // all that a refused first write leaves
	_ = os.Remove(w.Dir)
	if err := disk.Rename(looseDir(w.Top), w.Dir); err != nil && !w.Exists() {
		return err
	}
	w.Call.Notify("this folder is now a repository, so its memory moved to %s", w.Dir)
	return os.RemoveAll(filepath.Join(w.Dir, ".git"))
}
