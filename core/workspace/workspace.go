// Package workspace joins a store to the place where it is used: the repository
// and worktree, the current context branch, the settings and the readable view.
// Operations reach the memory through it.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/view"
)

// NotFound is the code for a place that has no memory yet.
const NotFound op.Code = "GCC_NOT_FOUND"

// Workspace is the memory of one place, for the length of one call.
type Workspace struct {
	Call *op.Call
	Repo *git.Repo // nil outside git
	// Top is the worktree or, outside git, the folder that the memory is for.
	Top string
	// Dir holds the store, and all else that is private to this clone.
	Dir string

	ctx     context.Context
	viewTop string
	rebuild bool
	store   *store.Store // nil while there is none
}

// Open finds the memory for the call's folder. It need not exist yet.
func Open(ctx context.Context, c *op.Call) (*Workspace, error) { return open(ctx, c, true) }

// OpenHere is Open, except that outside git no folder above is considered.
func OpenHere(ctx context.Context, c *op.Call) (*Workspace, error) { return open(ctx, c, false) }

func open(ctx context.Context, c *op.Call, climb bool) (*Workspace, error) {
	w := &Workspace{Call: c, ctx: ctx, Top: c.Dir}
	repo, err := git.Find(ctx, c.Dir)
	switch {
	case err == nil:
		w.Repo, w.viewTop = repo, repo.MainWorktree(ctx)
		w.Top, w.Dir = cmp.Or(repo.Top, w.viewTop), filepath.Join(repo.CommonDir, "gcc")
		err = cmp.Or(w.allowed(w.Top), w.allowed(repo.CommonDir))
	case errors.Is(err, git.ErrNoRepo):
		for dir := c.Dir; climb && dir != filepath.Dir(dir) && c.Allowed(dir) == nil; dir = filepath.Dir(dir) {
			if hasLooseStore(dir) || hasLegacyStore(dir) {
				w.Top = dir
				break
			}
		}
		w.Dir, w.viewTop, err = looseDir(w.Top), w.Top, refuseSymlinks(w.Top)
	}
	if err != nil {
		return nil, err
	}
	if dir := os.Getenv("GCC_DIR"); dir != "" {
		w.Dir = disk.From(w.Top, dir) // so that every subdirectory finds the same store
	} else if w.Repo != nil && !w.Exists() && hasLooseStore(w.Top) {
		if err := w.moveLooseStore(); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// allowed is the call's check, without its cost for the folder that has passed it.
func (w *Workspace) allowed(dir string) error {
	if dir == w.Call.Dir || filepath.Dir(dir) == w.Call.Dir && disk.IsDir(dir) {
		return nil
	}
	return w.Call.Allowed(dir)
}

// Path returns the path of the database.
func (w *Workspace) Path() string { return filepath.Join(w.Dir, store.File) }

// Exists reports whether the place has a store.
func (w *Workspace) Exists() bool { return w.store != nil || disk.Stamp(w.Path()) != "" }

// ViewDir returns the folder of the readable view.
func (w *Workspace) ViewDir() string { return filepath.Join(w.viewTop, view.Dir) }

// attach opens the store if there is one.
func (w *Workspace) attach() (err error) {
	if w.store == nil {
		w.store, err = op.Kept[pool](w.Call.Process).take(w.Path())
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Close ends the call's use of the store.
func (w *Workspace) Close() {
	if w.store != nil {
		op.Kept[pool](w.Call.Process).put(w.Path(), w.store)
		w.store = nil
	}
}

func (w *Workspace) errNotFound() error {
	err := op.Errorf(NotFound, "there is no memory for %s yet", w.Top)
	switch {
	case w.Repo == nil:
		return err.Hintf("run 'git gcc init --name NAME' here, or 'git init' first")
	case disk.IsDir(filepath.Join(w.Top, view.Dir)) && len(w.Tracked()) > 0:
		return err.Hintf("git tracks memory under %s, which waits until a person runs 'git gcc trust'", view.Dir)
	}
	return err.Hintf("save a first checkpoint with 'git gcc commit -m MESSAGE', or fetch the team's with 'git gcc pull'")
}
