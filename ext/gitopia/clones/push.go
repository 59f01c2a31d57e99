package clones

import (
	"context"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
)

type pushInput struct {
	checkout.At
	forge.Here
	Remote      string `json:"remote" cli:"REMOTE" usage:"default: origin"`
	Branch      string `json:"branch" cli:"BRANCH" help:"or a tag" usage:"a branch or a tag; default: the current branch"`
	Force       bool   `json:"force" cli:"--force -f" usage:"discard the commits that only the remote has"`
	SetUpstream bool   `json:"set_upstream" cli:"--set-upstream -u" usage:"have the branch follow the remote's"`
	DryRun      bool   `json:"dry_run" cli:"-"`
}

type pushed struct {
	forge.Sent
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

var pushOp = forge.New(op.Spec{
	Command:  "push",
	Tool:     "git_push",
	Summary:  "Push a branch, by default the current one to origin.",
	Doc:      "It succeeds once the chain has recorded the push. It needs no git-remote-gitopia.",
	Examples: []string{"push -u", "push origin v1.0"},
	Effect:   op.RemoteWrite, Destructive: true,
}, push)

func push(ctx context.Context, f *forge.Forge, in *pushInput) (*pushed, error) {
	if in.DryRun {
		f.Op.DryRun, f.Op.Frozen = true, true
	}
	c, err := checkout.Open(ctx, f, &in.At, in.Here)
	if err != nil {
		return nil, err
	}
	if in.Branch == "HEAD" {
		in.Branch = ""
	}
	// A held push means this branch, whatever is checked out by then.
	if in.Branch, err = c.Branch(ctx, "branch", in.Branch); err != nil {
		return nil, err
	}
	remote, err := c.Remote(ctx, in.Remote)
	if err != nil {
		return nil, err
	}
	ref := "refs/heads/" + in.Branch
	if tag := "refs/tags/" + in.Branch; c.Commit(ctx, ref) == "" && c.Commit(ctx, tag) != "" {
		ref = tag
	}
	done, err := c.Push(ctx, remote, ref, in.Force)
	if err != nil {
		return nil, err
	}
	if in.SetUpstream && !f.Op.DryRun && strings.HasPrefix(ref, "refs/heads/") {
		if err := c.Track(ctx, remote, in.Branch); err != nil {
			f.Op.Notify("It is pushed, but does not follow the remote's branch: %v", err)
		}
	}
	update, format := done.Updates[0], "Pushed %s to %s, at %.8s."
	switch {
	case done.Receipt.Hash == "":
		format = "%s is on %s already, at %.8s."
	case update.Forced:
		format = "Forced %s on %s to %.8s, from " + update.Old + "."
	}
	return &pushed{forge.Confirmed(done.Receipt, format, in.Branch, remote.Name, update.New), remote.Name, in.Branch, update.New}, nil
}
