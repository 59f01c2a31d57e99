package checkout

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// The codes for a path that cannot be used.
const (
	Escapes       op.Code = "PATH_TRAVERSAL"
	NotRepository op.Code = "NOT_REPOSITORY"
)

// Workspace returns the folder that the tools are kept to: the configured one,
// else the current one if that is a repository's top, else one in Gitopia's home.
// It need not exist.
func Workspace(f *forge.Forge) (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	root := f.Config.Workspace
	if root == "" {
		if root = filepath.Join(f.Config.Home, "workspace"); disk.Exists(filepath.Join(here, ".git")) || f.Op.Allowed(root) != nil {
			root = here
		}
	}
	if resolved := disk.Resolve(here, root); resolved != "" {
		return resolved, nil
	}
	return "", op.Errorf(op.InvalidDirectory, "the workspace %s is a link that leads nowhere", root).Hintf("set MCP_WORKSPACE_PATH")
}

// Place is a folder that a call may work in. It need not exist.
type Place struct {
	Path string // absolute, with symlinks resolved

	f    *forge.Forge
	root string // the workspace; empty where the call is kept to none
}

// locate finds the folder that a parameter names, and writes its absolute path
// back, so that a held call means the same folder wherever it is released.
func locate(f *forge.Forge, field string, given *string) (p Place, err error) {
	p.f = f
	path := strings.TrimSpace(*given)
	if strings.HasPrefix(path, "~/") {
		if path, err = disk.Absolute(path); err != nil {
			return p, err
		}
	}
	switch {
	case len(path) > 4096 || strings.ContainsRune(path, 0):
		return p, op.BadField(field, "is not a path")
	case f.Again && filepath.IsAbs(path): // it was judged when it was held
		if p.Path = disk.Resolve("", path); p.Path != filepath.Clean(path) {
			return p, op.Errorf(Escapes, "%s leads elsewhere than when the call was held", path)
		}
	case f.Op.Terminal != nil:
		here, err := filepath.Abs(f.Op.Dir) // which is empty unless the input has a folder
		if p.Path = disk.Resolve(here, path); p.Path == "" || err != nil {
			return p, op.BadField(field, "%.200q leads nowhere", path)
		}
	default:
		if p.root, err = Workspace(f); err != nil {
			return p, err
		}
		p.Path = disk.Resolve(p.root, path)
		if !disk.Within(p.root, p.Path) || slices.Contains(parts(path), "..") || inGitDir(p.Path[len(p.root):]) {
			return p, op.Errorf(Escapes, "%s %.200q leads out of the workspace, or into .git", field, path).Hintf("give a path within %s", p.root)
		}
	}
	*given = p.Path
	return p, f.Op.Allowed(p.Path)
}

// parts splits a path as any system would.
func parts(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
}

func inGitDir(path string) bool { return slices.ContainsFunc(parts(path), disk.InGitDir) }

// Site returns the place for a new repository, which [Place.Vacant] tells more of.
func Site(ctx context.Context, f *forge.Forge, localPath *string) (Place, error) {
	p, err := locate(f, "local_path", localPath)
	if err != nil {
		return p, err
	}
	private, _, err := p.private(ctx, git.Runner{})
	return p, cmp.Or(err, p.keepFrom(private))
}

// Vacant returns an error unless the place is an empty folder, or can become one.
func (p Place) Vacant() error {
	switch entries, err := os.ReadDir(p.Path); {
	case errors.Is(err, fs.ErrNotExist), err == nil && len(entries) == 0:
		return nil
	case err != nil:
		return op.Errorf(op.Conflict, "%s cannot be the folder: %v", p.Path, errors.Unwrap(err)).Hintf("give another local_path")
	}
	return op.Errorf(op.Conflict, "%s exists, and is not empty", p.Path).Hintf("work in it if it is the clone, or else give another local_path")
}

// Make creates the folder. Undo removes what it created, as far as that is empty.
func (p Place) Make() (undo func(), err error) {
	if p.root != "" {
		if err := os.MkdirAll(p.root, 0o700); err != nil {
			return nil, err
		}
	}
	above := p.Path
	for !disk.Exists(above) && above != filepath.Dir(above) {
		above = filepath.Dir(above)
	}
	root, err := os.OpenRoot(cmp.Or(p.root, above))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	rest, err := filepath.Rel(root.Name(), p.Path)
	return func() {
		for dir := p.Path; dir != above && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}, cmp.Or(err, root.MkdirAll(rest, 0o777))
}

// repository returns the repository that the place is in. A tool finds only one
// whose top is in the workspace, with a .git: a folder among a repository's files
// can look like a bare one, with settings that run programs.
func (p Place) repository(ctx context.Context) (*git.Repo, error) {
	missing := op.Errorf(NotRepository, "%s is not in a git worktree", p.Path).Hintf("'git gitopia repo clone' (git_clone) makes one; give its folder as repo_path")
	top := p.Path
	for !disk.Exists(filepath.Join(top, ".git")) && top != p.root && top != filepath.Dir(top) {
		top = filepath.Dir(top)
	}
	if !disk.Exists(p.Path) {
		return nil, missing
	}
	repo, err := git.Find(ctx, top)
	switch {
	case errors.Is(err, git.ErrNoRepo), err == nil && repo.Top != top:
		return nil, missing
	case err != nil:
		return nil, err
	case p.root != "" && top != p.root && !disk.Within(p.root, disk.Resolve("", repo.CommonDir)):
		return nil, op.Errorf(Escapes, "git's own files for %s are outside the workspace", top).Hintf("use a clone within %s", p.root)
	}
	return repo, cmp.Or(p.f.Op.Allowed(top), p.f.Op.Allowed(repo.CommonDir))
}
