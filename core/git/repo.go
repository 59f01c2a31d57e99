package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/core/disk"
)

// Repo is a worktree of a repository, or a bare repository. Its paths are
// absolute.
type Repo struct {
	Top       string // the worktree; empty if there is none
	GitDir    string // the worktree's own files
	CommonDir string // what all worktrees share
}

// ErrNoRepo says that a folder lies in no repository.
var ErrNoRepo = errors.New("not a git repository")

// Git returns a runner for the repository.
func (r *Repo) Git() Runner {
	if r.Top == "" {
		return Runner{Dir: r.GitDir}
	}
	return Runner{Dir: r.Top}
}

// Find returns the repository that holds dir. Starting git would take as long
// as a whole command of ours, so the ordinary layouts are read directly, and
// git decides all others.
func Find(ctx context.Context, dir string) (*Repo, error) {
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_CEILING_DIRECTORIES"} {
		if os.Getenv(name) != "" {
			return askGit(ctx, dir)
		}
	}
	for top := dir; ; top = filepath.Dir(top) {
		if info, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			if repo := readLayout(top, info); repo != nil {
				return repo, nil
			}
			return askGit(ctx, dir)
		}
		if disk.Exists(filepath.Join(top, "HEAD")) {
			return askGit(ctx, dir)
		}
		if top == filepath.Dir(top) {
			return nil, ErrNoRepo
		}
	}
}

// readLayout returns nil for anything unusual, another user's repository
// included: safe.directory is git's to judge.
func readLayout(top string, dotGit fs.FileInfo) *Repo {
	if !ownedByUser(dotGit) {
		return nil
	}
	gitDir := filepath.Join(top, ".git")
	if dotGit.IsDir() {
		config, err := disk.ReadSmall(filepath.Join(gitDir, "config"))
		config = bytes.ToLower(config)
		if err != nil || !bytes.Contains(config, []byte("bare = false")) || bytes.Contains(config, []byte("\tworktree =")) {
			return nil
		}
		return &Repo{top, gitDir, gitDir}
	}
	gitDir = readPath(gitDir, "gitdir: ")
	if gitDir == "" || !disk.Exists(filepath.Join(gitDir, "HEAD")) {
		return nil
	}
	if common := readPath(filepath.Join(gitDir, "commondir"), ""); common != "" {
		return &Repo{top, gitDir, common}
	}
	return &Repo{top, gitDir, gitDir}
}

// readPath returns the path that a file holds after prefix, or "".
func readPath(file, prefix string) string {
	path, ok := strings.CutPrefix(readLine(file), prefix)
	if !ok || path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	path, _ = filepath.EvalSymlinks(path)
	return path
}

// readLine returns "" for a file that cannot be read.
func readLine(file string) string {
	data, _ := disk.ReadSmall(file)
	return strings.TrimSpace(string(data))
}

// askGit has git find the repository. A checkout can hold what looks like a git
// folder, with settings that run programs; that is only part of the checkout.
func askGit(ctx context.Context, dir string) (*Repo, error) {
	repo, err := revParse(ctx, dir)
	if err != nil || os.Getenv("GIT_DIR") != "" || filepath.Dir(repo.GitDir) == repo.GitDir {
		return repo, err
	}
	if disk.Within(repo.GitDir, dir) {
		if outer, err := Find(ctx, filepath.Dir(repo.GitDir)); err == nil && outer.Top != "" {
			tracked, _ := outer.Git().Output(ctx, "--literal-pathspecs", "ls-files", "--", filepath.Join(repo.GitDir, "HEAD"))
			if tracked != "" {
				return outer, nil
			}
		}
	}
	return repo, nil
}

func revParse(ctx context.Context, dir string) (*Repo, error) {
	out, err := Runner{Dir: dir}.Output(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-toplevel")
	lines := strings.Split(filepath.FromSlash(out), "\n")
	failure, failed := errors.AsType[*Error](err)
	switch {
	case err == nil && len(lines) == 3:
		return &Repo{lines[2], lines[0], lines[1]}, nil
	case failed && len(lines) == 2: // there is no worktree to show
		return &Repo{"", lines[0], lines[1]}, nil
	case err == nil, failed && strings.Contains(failure.Stderr, "not a git repository (or any"):
		return nil, ErrNoRepo
	}
	return nil, err
}

// MainWorktree returns the first worktree or, as git does for a bare
// repository, the repository itself.
func (r *Repo) MainWorktree(ctx context.Context) string {
	if r.GitDir == r.CommonDir && r.Top != "" {
		return r.Top
	}
	if filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir)
	}
	// A submodule records where it is checked out.
	top, err := r.Git().Output(ctx, "config", "--file", filepath.Join(r.CommonDir, "config"), "core.worktree")
	if err != nil {
		return r.CommonDir
	}
	if !filepath.IsAbs(top) {
		top = filepath.Join(r.CommonDir, top)
	}
	return filepath.Clean(top)
}

// Worktree returns git's name for a linked worktree, and "" for the main one.
func (r *Repo) Worktree() string {
	if r.GitDir == r.CommonDir {
		return ""
	}
	return filepath.Base(r.GitDir)
}

// HasWorktree reports whether git still lists the worktree of that name.
func (r *Repo) HasWorktree(name string) bool {
	return name == "" || disk.Exists(filepath.Join(r.CommonDir, "worktrees", name))
}

// Branch returns the branch that is checked out, or "" on a detached HEAD.
func (r *Repo) Branch(ctx context.Context) string {
	head := readLine(filepath.Join(r.GitDir, "HEAD"))
	branch, attached := strings.CutPrefix(head, "ref: refs/heads/")
	if attached && branch != ".invalid" { // what a reftable repository leaves there
		return branch
	}
	if isObjectID(head) {
		return ""
	}
	branch, _ = r.Git().Output(ctx, "branch", "--show-current")
	return branch
}

// Head returns the commit that is checked out, or "" before the first one.
func (r *Repo) Head(ctx context.Context) string {
	head := readLine(filepath.Join(r.GitDir, "HEAD"))
	if ref, ok := strings.CutPrefix(head, "ref: "); ok && ref != "refs/heads/.invalid" {
		head = readLine(filepath.Join(r.CommonDir, ref))
		if head == "" && !disk.Exists(filepath.Join(r.CommonDir, "packed-refs")) {
			return ""
		}
	}
	if !isObjectID(head) {
		head, _ = r.Git().Output(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	}
	return head
}

func isObjectID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}
