// Package view keeps .GCC/, the readable form of the memory. It is derived from
// the store and never read back, except for hand edits to the roadmap. It is
// never written through a symlink, and it leaves out private entries.
package view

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
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

// The names in the view.
const (
	Dir         = ".GCC"
	RoadmapFile = "main.md"
	ignoreFile  = ".gitignore"
	BranchesDir = "branches"
)

// ignoreRules make the view ignore itself, but not the events that a team may
// choose to track beside it.
const ignoreRules = "# Written by git gcc. The memory itself is not in this folder's readable files.\n*\n!/events/\n!/events/**\n"

// Owns reports whether a path from the top of the worktree is one that the view
// would write, or write through.
func Owns(path string) bool {
	parts := strings.Split(strings.ToLower(path), "/")
	return len(parts) == 1 || parts[1] == RoadmapFile || parts[1] == ignoreFile || parts[1] == BranchesDir
}

// BranchDir returns the folder of a branch, from the top of the worktree. A name
// that some file system would refuse, or take for another, is encoded.
func BranchDir(name string) string { return Dir + "/" + BranchesDir + "/" + folderName(name) }

func folderName(name string) string {
	plain := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '_' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	windowsDevices := []string{"con", "prn", "aux", "nul", "com", "lpt"}
	if plain == name && !slices.Contains(windowsDevices, strings.TrimRight(name, "0123456789")) {
		return name
	}
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.60s~%x", plain, hash[:5])
}

// BranchFiles returns the names of the files in a branch's folder.
func BranchFiles() []string { return []string{Commits.file, Traces.file, metadataFile} }

// Folder is an open view.
type Folder struct {
	root *os.Root
}

// Open opens the view at the top of a worktree, and makes its folder if need be.
func Open(top string) (*Folder, error) {
	parent, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	root, err := disk.Descend(parent, Dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{root}
	if !IsClaimed(top) {
		if err := disk.Replace(root, ignoreFile, []byte(ignoreRules)); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, nil
}

// IsClaimed reports whether a view has been opened at the top of a worktree.
func IsClaimed(top string) bool { return disk.IsFile(filepath.Join(top, Dir, ignoreFile)) }

// HasBranches reports whether the view still has its folder of branches.
func HasBranches(top string) bool { return disk.IsDir(filepath.Join(top, Dir, BranchesDir)) }

// Close closes the view.
func (f *Folder) Close() error { return f.root.Close() }

// Change is what the view has to catch up with.
type Change struct {
	// Since is the last event that the view shows. From 0, all is written anew.
	Since int64
	// Intact says that no write to the view was cut short since, so that new
	// entries can be appended.
	Intact bool
}

// manyEvents is how many are not worth reading to see which branches they touch.
const manyEvents = 2000

// Update brings the branches' files up to date, and reports whether the roadmap
// needs to be written too.
func (f *Folder) Update(tx *store.Tx, change Change) (roadmap bool, err error) {
	branches, err := disk.Descend(f.root, BranchesDir)
	if err != nil {
		return false, err
	}
	defer branches.Close()
	touched, roadmap := touchedSince(tx, change)
	for name, appended := range touched {
		b := tx.FindBranch(name)
		switch {
		case tx.Err() != nil:
			return false, tx.Err()
		case b == nil:
			err = errors.Join(err, removeBranch(branches, folderName(name)))
		default:
			err = errors.Join(err, writeBranch(tx, branches, b, appended))
		}
	}
	return roadmap, err
}

// touchedSince returns the branches to write, by name. With each come the
// entries to append, or nil if its files must be written anew.
func touchedSince(tx *store.Tx, change Change) (touched map[string][]*store.Entry, roadmap bool) {
	touched = map[string][]*store.Entry{}
	if change.Since == 0 || change.Since > tx.Seq() || tx.Seq()-change.Since > manyEvents {
		for _, b := range append(tx.Branches(-1), tx.BranchesWith(event.Deleted, -1)...) {
			touched[b.Name()] = nil
		}
		return touched, true
	}
	for _, e := range tx.Events(change.Since) {
		entry := store.EntryOf(e)
		roadmap = roadmap || e.Kind != event.KindCheckpoint && e.Kind != event.KindBranch
		if e.Kind == event.KindForget && len(e.Replaces) == 1 {
			if e = tx.Event(e.Replaces[0]); e == nil {
				continue
			}
		}
		if e.Branch == "" || e.Private {
			continue
		}
		name := e.Branch.Name()
		// Only what was just made here is sure to come after all the rest.
		if before, seen := touched[name]; entry != nil && change.Intact && e.Origin == "" && e.Clone == tx.Clone() && (before != nil || !seen) {
			touched[name] = append(before, entry.Abridged())
		} else {
			touched[name] = nil
		}
	}
	return touched, roadmap
}

func removeBranch(branches *os.Root, folder string) error {
	if info, err := branches.Lstat(folder); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // nothing of ours is there
	}
	for _, name := range BranchFiles() {
		if err := branches.Remove(folder + "/" + name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	_ = branches.Remove(folder) // it stays if the user keeps something there
	return nil
}
