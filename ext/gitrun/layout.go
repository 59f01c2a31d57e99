package gitrun

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/runner"
)

// trustKey, in the user's own settings, names a repository to take as it is.
const trustKey = "gcc.trustRepository"

// checkLayout refuses a repository whose files send git to some other place,
// or whose worktree reaches what no agent may.
func (r *repository) checkLayout(ctx context.Context) error {
	if r.Repo == nil {
		return nil
	}
	if err := r.Call.Allowed(r.Root); err != nil {
		return err
	}
	if os.Getenv("GIT_DIR") != "" || os.Getenv("GIT_WORK_TREE") != "" {
		return nil // the user's own arrangement
	}
	fault := cmp.Or(r.misplaced(ctx), r.borrowed(), r.exposes(ctx))
	if fault == "" || r.trusted(ctx) {
		return nil
	}
	return r.refuseUntrusted("the repository at %s is refused: %s", r.Root, fault)
}

func (r *repository) refuseUntrusted(format string, args ...any) error {
	return runner.Refuse(format, args...).
		Hintf("if that is intended, the user can run: %s", runner.Join([]string{"git", "config", "--global", "--add", trustKey, r.Root}))
}

func (r *repository) trusted(ctx context.Context) bool {
	return slices.ContainsFunc(r.settings(ctx), func(s git.Setting) bool {
		return !s.Local() && strings.EqualFold(s.Key, trustKey) && disk.Resolve(r.Dir, s.Value) == r.Root
	})
}

// misplaced checks that the worktree and the git folder belong to each other.
func (r *repository) misplaced(ctx context.Context) string {
	nearest := git.NearestTop(r.Dir)
	repo, dotGit := r.Repo, filepath.Join(nearest, ".git")
	if repo.Top == "" && nearest == "" {
		return r.foreignCommonDir()
	}
	if repo.Top == "" && !disk.Within(dotGit, repo.GitDir) {
		return "it is a bare repository among another's files"
	}
	worktree := ""
	if r.mentions("worktree") {
		for _, s := range r.settings(ctx) {
			if s.Local() && s.Key == "core.worktree" {
				worktree = disk.Resolve(repo.GitDir, s.Value)
			}
		}
	}
	info, err := os.Lstat(dotGit)
	switch {
	case repo.Top == "":
	case repo.Top != nearest, worktree != "" && worktree != nearest:
		return "core.worktree points away from it"
	case err == nil && info.IsDir() && repo.GitDir == dotGit, worktree == nearest, disk.Within(nearest, repo.GitDir):
	case disk.Resolve(repo.GitDir, firstLine(filepath.Join(repo.GitDir, "gitdir"))) != dotGit:
		return "its .git leads to a repository that does not know it"
	}
	return r.foreignCommonDir()
}

func (r *repository) foreignCommonDir() string {
	if disk.Exists(filepath.Join(r.Repo.GitDir, "commondir")) && filepath.Dir(r.Repo.GitDir) != filepath.Join(r.Repo.CommonDir, "worktrees") {
		return "its commondir leads to another repository"
	}
	return ""
}

// exposes checks that no worktree puts the user's keys, or the repository's own
// hooks, within reach of grep and apply.
func (r *repository) exposes(ctx context.Context) string {
	if place := runner.KeysAt(r.Root); place != "" {
		return "it can reach " + place
	}
	if git.AmongFiles(ctx, r.Repo.CommonDir) {
		return "its git folder is among another repository's files"
	}
	return ""
}

// borrowed checks that the git folder's objects and refs are its own.
func (r *repository) borrowed() string {
	common := r.Repo.CommonDir
	if firstLine(filepath.Join(common, "objects", "info", "alternates")) != "" {
		return "it borrows objects from another repository"
	}
	for dirs := slices.Compact([]string{common, r.Repo.GitDir}); len(dirs) > 0; dirs = dirs[1:] {
		entries, _ := os.ReadDir(dirs[0]) // what we cannot list, git cannot use
		for _, entry := range entries {
			name := entry.Name()
			if entry.Type() == fs.ModeSymlink && name != "hooks" && name != "exclude" && !disk.Within(common, disk.Resolve(dirs[0], name)) {
				return "its " + name + " is a link to somewhere else"
			}
			// Git shows what is in these, or quotes it in errors.
			if entry.IsDir() && slices.Contains([]string{"objects", "pack", "info", "rebase-merge", "rebase-apply", "sequencer"}, name) {
				dirs = append(dirs, filepath.Join(dirs[0], name))
			}
		}
	}
	return ""
}

// firstLine returns the first line of a file that is not blank, or "".
func firstLine(file string) string {
	data, _ := os.ReadFile(file)
	line, _, _ := strings.Cut(strings.TrimSpace(string(data)), "\n")
	return line
}
