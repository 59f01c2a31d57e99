package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
)

// HelperName is the program that git runs for a gitopia:// URL.
const HelperName = "git-remote-gitopia"

// program returns the path of this program, under a name that takes commands.
func program() (string, error) {
	self, err := os.Executable()
	dir, name := filepath.Split(self)
	return dir + strings.Replace(name, HelperName, "git-gitopia", 1), err
}

// Checkout is a local repository, as one call works with it.
type Checkout struct {
	Call *tx.Call
	// Git runs at the top of the worktree or, for Clone, where the target's path
	// starts. Its variables apply to every command and hook.
	Git git.Runner
}

// Run runs a git command that fetches from a gitopia:// remote of that name,
// such as fetch, pull or ls-remote, and returns its output.
func (c Checkout) Run(ctx context.Context, remote string, args ...string) (string, error) {
	self, err := program()
	if err != nil {
		return "", err
	}
	if c.Call.Op.Terminal != nil { // git runs out of the terminal's reach, and would go on alone
		var stop context.CancelFunc
		ctx, stop = proc.Interruptible(ctx)
		defer stop()
	}
	// Git looks for a helper among its aliases too. With a name of its own, this
	// one is used whatever else is installed. Submodules would inherit it.
	quoted := "'" + strings.ReplaceAll(filepath.ToSlash(self), "'", `'\''`) + "'"
	return c.Git.Unattended(ctx, slices.Concat([]string{
		"-c", "alias.remote-git-gitopia=!" + quoted + " " + HelperCommand + " --",
		"-c", "remote." + remote + ".vcs=git-gitopia", "-c", "submodule.recurse=false", "-c", "fetch.recurseSubmodules=no",
	}, args)...)
}

// Clone clones a repository, given as [address.Repo] takes it, into target. The
// options are those of git clone. Its remote is origin.
func (c Checkout) Clone(ctx context.Context, repository, target string, options ...string) error {
	owner, _, err := address.Repo(repository)
	if err != nil {
		return err
	}
	remote, err := Open(ctx, c.Call, repository) // so that the error has its code
	if err == nil {
		_, err = c.Run(ctx, "origin", slices.Concat([]string{"clone", "--quiet", "--origin=origin"}, options, []string{"--", address.Scheme + owner + "/" + remote.Repo.Name, target})...)
	}
	return err
}

// Pushed is a push that the chain has recorded.
type Pushed struct {
	Updates []*Update
	// Receipt is empty if the chain already had it all.
	Receipt *tx.Receipt
}

// Push makes all the updates that refspecs ask for on a gitopia:// remote, or
// none. A refspec is [+]SOURCE[:REF] or :REF, without patterns, and a short REF
// is a branch unless SOURCE is a tag. As git does, it runs the pre-push hook and
// moves the remote-tracking refs, except under a dry run. It sets no upstream.
func (c Checkout) Push(ctx context.Context, remote string, refspecs ...string) (*Pushed, error) {
	url, err := c.Git.Output(ctx, "remote", "get-url", "--push", "--", remote)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(url, address.Scheme) {
		return nil, op.BadField("remote", "%.80q does not lead to a gitopia:// URL", remote)
	}
	p := &push{git: c.Git, name: remote, atomic: true}
	if p.updates, err = resolve(ctx, c.Git, refspecs); err != nil {
		return nil, err
	}
	if p.Remote, err = Open(ctx, c.Call, url); err != nil {
		return nil, err
	}
	if !c.Call.Op.DryRun {
		if err := c.runHook(ctx, p, remote, url); err != nil {
			return nil, err
		}
	}
	receipt, err := p.run(ctx)
	if err = cmp.Or(err, refusal(p.updates)); err == nil && !c.Call.Op.DryRun {
		if err := c.track(ctx, remote, p.updates); err != nil {
			c.Call.Op.Notify("The push is recorded, but the remote-tracking refs lag until the next fetch: %v", err)
		}
	}
	if err != nil {
		return nil, err
	}
	return &Pushed{p.updates, receipt}, nil
}

func refusal(updates []*Update) error {
	for _, u := range updates {
		switch u.Refused {
		case "", atomicFailed:
		case fetchFirst, notFastForward:
			return op.Errorf(op.Conflict, "nothing was pushed: %s has commits that this push would drop", u.Ref).
				Hintf("pull them first (sync_with_remote), or force the push to discard them")
		default:
			return op.Errorf(op.Conflict, "nothing was pushed: %s: %s", u.Ref, u.Refused)
		}
	}
	return nil
}

// runHook runs the pre-push hook, if there is one.
func (c Checkout) runHook(ctx context.Context, p *push, remote, url string) error {
	path, err := c.Git.Output(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks/pre-push")
	if _, absent := exec.LookPath(path); err != nil || absent != nil {
		return err
	}
	refs, err := p.refs(ctx)
	var lines, said strings.Builder
	none := strings.Repeat("0", 40)
	for _, u := range p.updates {
		if refs[u.Ref].id != u.New {
			fmt.Fprintln(&lines, cmp.Or(u.Source, "(delete)"), cmp.Or(u.New, none), u.Ref, cmp.Or(refs[u.Ref].id, none))
		}
	}
	if err != nil || lines.Len() == 0 {
		return err
	}
	hook := proc.Command{
		Name: "git", Args: []string{"-c", `alias.pre-push-hook=!"$GITOPIA_HOOK"`, "pre-push-hook", remote, url}, // for the shell and variables that git gives a hook
		Dir: c.Git.Dir, Env: slices.Concat(c.Git.Env, []string{"GITOPIA_HOOK=" + path}), Stdin: lines.String(), Stdout: &said, Stderr: &said,
	}
	if lfs, _ := readLFS(ctx, c.Git, remote); lfs != nil { // the push reports a failure
		hook.Env = append(hook.Env, "GIT_LFS_SKIP_PUSH=1") // as it brings those objects itself
	}
	status, err := hook.Run(ctx)
	if err == nil && status != 0 {
		message, _ := secret.Mask(text.Clip(strings.TrimSpace(said.String()), 4000))
		return op.Errorf(git.Failed, "nothing was pushed: the pre-push hook ended with status %d: %s", status, message)
	}
	return err
}

// track moves the refs that follow the remote's.
func (c Checkout) track(ctx context.Context, remote string, updates []*Update) error {
	config, err := c.Git.Config(ctx)
	for _, u := range updates {
		for _, refspec := range config.All("remote." + remote + ".fetch") {
			if local := follower(refspec, u.Ref); local != "" {
				args := []string{"update-ref", "-m", "update by push", "--", local, u.New}
				if u.New == "" {
					args = []string{"update-ref", "-d", "--", local}
				}
				_, failed := c.Git.Output(ctx, args...)
				err = errors.Join(err, failed)
			}
		}
	}
	return err
}
