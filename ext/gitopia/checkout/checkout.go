// Package checkout is a local repository, as Gitopia's operations work in it.
//
// On the command line a path is the user's own choice. Over MCP it is kept to the
// [Workspace], and away from the user's settings and keys.
package checkout

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/chain/transport"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
	"gcc-toolkit/core/workspace"
	"gcc-toolkit/ext/gitopia/forge"
)

// At is embedded, beside a [forge.Here], in the input of an operation on a checkout.
type At struct {
	RepoPath string `json:"repo_path" cli:"-"`
}

// Checkout is a worktree that a call may work in.
type Checkout struct {
	*handoff.Checkout
	Config git.Config

	f       *forge.Forge
	folder  string // that the call named, at or beneath the top
	private paths  // never written, and never committed
}

// Open returns the checkout that an input names. It becomes the call's folder.
func Open(ctx context.Context, f *forge.Forge, at *At, here forge.Here) (*Checkout, error) {
	if strings.TrimSpace(at.RepoPath) == "" && here.Directory != "" {
		at.RepoPath = f.Op.Dir
	}
	p, err := locate(f, "repo_path", &at.RepoPath)
	if err != nil {
		return nil, err
	}
	return p.Open(ctx)
}

// Open returns the checkout that the place is in. It becomes the call's folder,
// and no other call's until this one ends.
func (p Place) Open(ctx context.Context) (*Checkout, error) {
	repo, err := p.repository(ctx)
	if err != nil {
		return nil, err
	}
	user, own, err := p.private(ctx, repo.Git())
	c := &Checkout{f: p.f, folder: p.Path, private: slices.Concat(user, own, pathsOf(repo.GitDir, repo.CommonDir))}
	p.Path = repo.Top
	if err = cmp.Or(err, p.keepFrom(user)); err != nil {
		return nil, err
	}
	if err := p.occupy(ctx, repo); err != nil {
		return nil, err
	}
	if c.Config, err = repo.Git().Config(ctx); err != nil {
		return nil, err
	}
	c.Checkout = &handoff.Checkout{Git: p.runner(c.Config, repo), Repo: repo, Transport: c.transfer}
	p.f.Op.Dir = repo.Top
	return c, nil
}

// runner returns git for a worktree. For a tool it asks nothing, and runs nothing
// that is among the worktree's files.
func (p Place) runner(config git.Config, repo *git.Repo) git.Runner {
	g := repo.Git()
	if p.f.Op.Terminal != nil {
		return g
	}
	overrides := git.Config{{Key: "core.fsmonitor", Value: "false"}}
	if hooksAmongFiles(config, repo) {
		overrides = append(overrides, git.Setting{Key: "core.hooksPath", Value: filepath.Join(repo.CommonDir, "no-hooks")})
	}
	g.Env = slices.Concat(proc.Unattended, overrides.Environ())
	return g
}

// tellOfHooks is for a command whose hooks the user may count on.
func (c *Checkout) tellOfHooks() {
	if c.f.Op.Terminal == nil && hooksAmongFiles(c.Config, c.Repo) {
		c.f.Op.Notify("Git's hooks are among this worktree's files, so tools do not run them.")
	}
}

// Clone clones a repository into the place, which exists and is empty.
func (p Place) Clone(ctx context.Context, repository string, options ...string) error {
	config, err := git.Runner{Dir: p.Path}.Config(ctx)
	if err != nil {
		return err
	}
	// The settings of a repository around it will not apply.
	config = slices.DeleteFunc(config, git.Setting.Local)
	g := p.runner(config, &git.Repo{Top: p.Path, CommonDir: filepath.Join(p.Path, ".git")})
	return transport.Checkout{Call: p.f.Call, Git: g}.Clone(ctx, repository, p.Path, options...)
}

// Memory returns the checkout's memory, which the caller closes.
func (c *Checkout) Memory(ctx context.Context) (*workspace.Workspace, error) {
	return workspace.Open(ctx, c.f.Op)
}

// Branch returns the branch given, which must be a valid name, or else the one
// that is checked out.
func (c *Checkout) Branch(ctx context.Context, field, given string) (string, error) {
	name := cmp.Or(strings.TrimSpace(given), c.Repo.Branch(ctx))
	if name == "" {
		return "", op.BadField(field, "is needed, as no branch is checked out")
	}
	return name, CheckBranch(field, name)
}

// CheckBranch refuses what git would not take as a branch's name.
func CheckBranch(field, name string) error {
	if err := event.CheckName(name); err != nil {
		return op.BadField(field, "%v", err).Hintf("%s", op.AsError(err).Hint)
	}
	return nil
}

// Tip returns the commit of a local branch, or "".
func (c *Checkout) Tip(ctx context.Context, branch string) string {
	return c.Commit(ctx, "refs/heads/"+branch)
}

// Contains reports whether a commit is in the history of another.
func (c *Checkout) Contains(ctx context.Context, tip, commit string) bool {
	_, err := c.Git.Output(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

// Switch checks out a branch, and makes it from a commit if one is given.
// Uncommitted changes come along, or else it fails.
func (c *Checkout) Switch(ctx context.Context, branch, from string) error {
	args := []string{"switch", "--quiet", "--no-overwrite-ignore", "--no-guess", "--", branch}
	if from != "" {
		args = append(args[:3], "--no-track", "--create="+branch, from)
	}
	_, err := c.Git.Output(ctx, args...)
	return err
}

// Settled refuses a worktree in which git waits for a conflict to be resolved.
func (c *Checkout) Settled() error {
	for _, mark := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"} {
		if disk.Exists(filepath.Join(c.Repo.GitDir, mark)) {
			return op.Errorf(op.Conflict, "a merge, rebase or the like is under way in %s", c.Repo.Top).Hintf("finish or abort it with git; 'git status' says how")
		}
	}
	return nil
}
