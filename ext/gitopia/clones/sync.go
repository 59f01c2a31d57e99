package clones

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
)

type syncInput struct {
	checkout.At
	forge.Here
	Branch   string `json:"branch" cli:"--branch -b" help:"the remote's" usage:"the remote's branch; default: the one that this one follows"`
	Remote   string `json:"remote" cli:"REMOTE" usage:"default: the one that the branch follows, or origin"`
	Strategy string `json:"strategy" complete:"merge,rebase" help:"merge (the default) or rebase"`
}

type synced struct {
	op.Done
	Commit string `json:"commit"`
}

var syncOp = forge.New(op.Spec{
	Command:  "repo sync",
	Tool:     "sync_with_remote",
	Summary:  "Pull a remote's branch into the current one. A conflict changes nothing.",
	Examples: []string{"repo sync", "repo sync upstream --branch main --strategy rebase"},
	Effect:   op.LocalWrite, Rehearses: true,
}, sync)

func sync(ctx context.Context, f *forge.Forge, in *syncInput) (*synced, error) {
	c, err := checkout.Open(ctx, f, &in.At, in.Here)
	if err != nil {
		return nil, err
	}
	local, err := c.Branch(ctx, "a branch to pull into", "")
	if err = cmp.Or(c.Settled(), err); err != nil {
		return nil, err
	}
	follows, branch := c.Config.Get("branch."+local+".remote"), strings.TrimSpace(in.Branch)
	remote, err := c.Remote(ctx, cmp.Or(strings.TrimSpace(in.Remote), follows))
	if err != nil {
		return nil, err
	}
	if branch == "" && remote.Name == follows {
		branch = strings.TrimPrefix(c.Config.Get("branch."+local+".merge"), "refs/heads/")
	}
	if branch, err = c.Branch(ctx, "branch", branch); err != nil {
		return nil, err
	}
	if tip, err := c.Published(ctx, remote, branch); tip == "" {
		return nil, cmp.Or(err, error(op.Errorf(op.NotFound, "%s has no branch %s", remote.Name, branch).Hintf("name the remote and the branch to pull")))
	}
	source, before := remote.Name+"/"+branch, c.Tip(ctx, local)
	if f.Op.DryRun {
		return nil, checkout.Rehearsal(fmt.Sprintf("Pull %s into %s", source, local))
	}

	theirs, err := c.FetchBranch(ctx, remote, branch)
	if err != nil {
		return nil, err
	}
	if c.Contains(ctx, before, theirs) {
		return &synced{op.Done{Message: fmt.Sprintf("%s has all of %s already.", local, source)}, before}, nil
	}
	if err := checkRoom(ctx, c, theirs); err != nil {
		return nil, err
	}
	command := []string{"merge", "--quiet", "--ff", "--no-autostash", "--no-overwrite-ignore", "--no-edit", "--message=Merge " + source + " into " + local}
	if strings.EqualFold(strings.TrimSpace(in.Strategy), "rebase") && before != "" && !c.Contains(ctx, theirs, before) {
		command = []string{"rebase", "--quiet", "--no-autostash"}
	}
	if _, err := c.Git.Output(ctx, slices.Concat(c.Identity(ctx), command, []string{theirs})...); err != nil {
		return nil, abort(context.WithoutCancel(ctx), c, command[0], source, err)
	}
	after := c.Tip(ctx, local)
	return &synced{op.Done{Message: fmt.Sprintf("Pulled %s into %s, which is now at %.8s.", source, local, after)}, after}, nil
}

// checkRoom refuses a commit that adds a file where an ignored one is, which a
// rebase or a true merge would overwrite.
func checkRoom(ctx context.Context, c *checkout.Checkout, theirs string) error {
	// With no history in common, git refuses by itself.
	added, _ := c.Git.Records(ctx, "diff", "-z", "--name-only", "--no-renames", "--diff-filter=A", "HEAD..."+theirs, "--")
	added = slices.DeleteFunc(added, func(path string) bool { return !disk.IsFile(filepath.Join(c.Repo.Top, path)) })
	if ignored := c.Ignored(ctx, added); len(ignored) > 0 {
		return op.Errorf(op.Conflict, "nothing was changed, as the pull would overwrite the ignored file %.200q", ignored[0]).Hintf("move that away first")
	}
	return nil
}

// abort takes back a merge or a rebase that has stopped halfway.
func abort(ctx context.Context, c *checkout.Checkout, command, source string, cause error) error {
	if c.Settled() == nil {
		return cause
	}
	conflicts, _ := c.Git.Records(ctx, "diff", "-z", "--name-only", "--diff-filter=U") // the cause stands without them
	if _, err := c.Git.Output(ctx, command, "--abort"); err != nil || len(conflicts) == 0 {
		return errors.Join(cause, err)
	}
	return op.Errorf(op.Conflict, "nothing was changed, as %s conflicts in %s", source, text.Clip(text.Line(strings.Join(conflicts, ", ")), 1000)).
		Hintf("run 'git %s FETCH_HEAD', and resolve them", command)
}
