package handoff

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
	"gcc-toolkit/core/text"
)

// Uncommitted is the code for changes that a switch of branch would disturb.
const Uncommitted op.Code = "UNCOMMITTED_CHANGES"

// transferTime bounds a fetch or a push.
const transferTime = 10 * time.Minute

// Checkout does the git side of a handoff. Nothing that it does loses work.
type Checkout struct {
	Git  git.Runner
	Repo *git.Repo
	// Transport, if set, runs the command that fetches from a remote.
	Transport func(ctx context.Context, remote string, args ...string) (string, error)
}

// NewCheckout returns a checkout whose git may prompt only on the command line.
func NewCheckout(call *op.Call, repo *git.Repo) *Checkout {
	c := &Checkout{Git: repo.Git(), Repo: repo}
	if call.Terminal == nil {
		c.Git.Env = slices.Clone(proc.Unattended)
	}
	return c
}

func (c *Checkout) run(ctx context.Context, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	return c.Git.Stream(ctx, io.Discard, args...)
}

// Commit returns the commit that a revision names, or "".
func (c *Checkout) Commit(ctx context.Context, revision string) string {
	id, _ := c.Git.Output(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	return id
}

// Ahead counts the commits of HEAD that another commit lacks. It is 0 if that is not here.
func (c *Checkout) Ahead(ctx context.Context, commit string) int {
	count, _ := c.Git.Output(ctx, "rev-list", "--count", "--end-of-options", commit+"..HEAD", "--")
	n, _ := strconv.Atoi(count)
	return n
}

// Fetch fetches from a remote or an address.
func (c *Checkout) Fetch(ctx context.Context, remote string, refspecs ...string) error {
	args := append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", remote}, refspecs...)
	if c.Transport == nil {
		return c.run(ctx, args...)
	}
	_, err := c.Transport(ctx, remote, args...)
	return err
}

// Push sends a branch, without force, and has it track where it went.
func (c *Checkout) Push(ctx context.Context, remote, branch, as string) error {
	return c.run(ctx, "push", "--quiet", "--set-upstream", "--", remote, "refs/heads/"+branch+":refs/heads/"+as)
}

// Begin switches to a branch. A new one starts from a ref of the remote as it is
// now, and takes uncommitted changes along as git would.
func (c *Checkout) Begin(ctx context.Context, remote, ref, branch string) error {
	if err := event.CheckName(branch); err != nil {
		return err
	}
	if c.Commit(ctx, "refs/heads/"+branch) != "" {
		return c.run(ctx, "switch", "--quiet", "--no-overwrite-ignore", "--", branch)
	}
	if err := c.Fetch(ctx, remote, ref); err != nil {
		return err
	}
	return c.run(ctx, "switch", "--quiet", "--no-overwrite-ignore", "--no-track", "--create="+branch, "FETCH_HEAD")
}

// Head is the tip of a pull request, and the local branch for it.
type Head struct {
	Branch, Commit string
	Remote, Ref    string // what a new branch tracks
	// Foreign code is checked out without hooks, which could be among its files.
	Foreign bool
}

// CanSwitch refuses to carry uncommitted changes onto other work.
func (c *Checkout) CanSwitch(ctx context.Context, branch string) error {
	if err := event.CheckName(branch); err != nil || c.Repo.Branch(ctx) == branch {
		return err
	}
	changes, err := c.Git.Output(ctx, "status", "--porcelain", "--untracked-files=no")
	if changes != "" {
		return op.Errorf(Uncommitted, "there are uncommitted changes, so %s was not checked out", branch).
			Hintf("commit them, run 'git stash', or do this in a new worktree: 'git worktree add --detach ../review'")
	}
	return err
}

// MayTake reports whether a pull request's branch on a remote may be checked out
// under its own name. A local one that follows nothing is other work, unless the
// pull request is the user's, or they are on that branch.
func (c *Checkout) MayTake(ctx context.Context, config git.Config, remote, branch string, authored bool) bool {
	if tracks := config.Get("branch." + branch + ".remote"); tracks != "" {
		return tracks == remote
	}
	return authored || c.Repo.Branch(ctx) == branch || c.Commit(ctx, "refs/heads/"+branch) == ""
}

// Follow checks out a head whose commit has been fetched. It reports false if
// the branch has local commits or changes that keep it from reaching that commit.
func (c *Checkout) Follow(ctx context.Context, head Head) (reached bool, err error) {
	var options []string
	if head.Foreign {
		options = []string{"-c", "core.hooksPath=" + os.DevNull}
	}
	run := func(args ...string) error { return c.run(ctx, slices.Concat(options, args)...) }
	if c.Commit(ctx, "refs/heads/"+head.Branch) == "" {
		if err := run("switch", "--quiet", "--no-overwrite-ignore", "--create="+head.Branch, head.Commit); err != nil {
			return false, err
		}
		key := "branch." + head.Branch
		return true, errors.Join(run("config", key+".remote", head.Remote), run("config", key+".merge", head.Ref))
	}
	if err := run("switch", "--quiet", "--no-overwrite-ignore", "--", head.Branch); err != nil {
		return false, err
	}
	return run("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", head.Commit) == nil, nil
}

// Diff writes the changes from where head left base. Commits that are missing
// are fetched into a temporary folder, so the repository stays as it is.
func (c *Checkout) Diff(ctx context.Context, out io.Writer, remote, base, head string, paths []string) error {
	borrower := *c
	if c.Commit(ctx, base) == "" || c.Commit(ctx, head) == "" {
		objects, err := os.MkdirTemp("", "gcc-objects")
		if err != nil {
			return err
		}
		defer os.RemoveAll(objects)
		borrower.Git.Env = slices.Concat(c.Git.Env, []string{
			"GIT_OBJECT_DIRECTORY=" + objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + filepath.Join(c.Repo.CommonDir, "objects"),
		})
		err = borrower.run(ctx, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--no-write-commit-graph", "--", remote, base, head)
		if err != nil {
			return err
		}
	}
	args := []string{"-c", "core.quotePath=false", "diff", "--no-color", "--no-ext-diff", "--no-textconv", "--submodule=short", "--end-of-options", base + "..." + head, "--"}
	err := borrower.Git.Stream(ctx, out, append(args, paths...)...)
	if err != nil && c.Git.IsShallow(ctx) {
		return op.Errorf(git.Failed, "%v", err).Hintf("this shallow clone may lack the commit where the branches part; run 'git fetch --unshallow'")
	}
	return err
}

// Template returns the first of the committed files, whatever the case of its
// name, or "" if there is none.
func (c *Checkout) Template(ctx context.Context, paths ...string) (string, error) {
	args := []string{"ls-tree", "-z", "--name-only", "HEAD", "--"}
	for _, path := range paths {
		args = append(args, "./"+path[:strings.LastIndexByte(path, '/')+1])
	}
	files, err := c.Git.Records(ctx, args...)
	for _, path := range paths {
		if i := slices.IndexFunc(files, func(file string) bool { return strings.EqualFold(file, path) }); i >= 0 {
			var raw strings.Builder
			if err := c.Git.Stream(ctx, &raw, "cat-file", "blob", "HEAD:"+files[i]); err != nil {
				return "", err
			}
			template, err := text.Read(strings.NewReader(raw.String()), 1<<20)
			if err != nil {
				return "", op.Errorf(op.InvalidInput, "%s cannot be used: %v", files[i], err).Hintf("mend the file, or give a body")
			}
			return template, nil
		}
	}
	return "", err
}

// Subject returns the first line of a commit's message, or "".
func (c *Checkout) Subject(ctx context.Context, commit string) string {
	subject, _ := c.Git.Output(ctx, "log", "-1", "--no-show-signature", "--format=%s", "--end-of-options", commit, "--")
	return subject
}
