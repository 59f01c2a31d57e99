package flows

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
)

type branchInput struct {
	checkout.At
	forge.Here
	Branch string `json:"branch_name" cli:"BRANCH" required:"true" usage:"its name"`
	Base   string `json:"base_branch" cli:"--base -B" usage:"where it starts; default: the current branch"`
}

type branched struct {
	op.Done
	Branch string `json:"branch"`
}

var branchOp = forge.New(op.Spec{
	Command:  "branch create",
	Tool:     "create_feature_branch",
	Summary:  "Make a local branch, and switch to it.",
	Doc:      "One that exists, here or as last fetched from origin, is only switched to. Uncommitted changes come along.",
	Examples: []string{"branch create fix/discount --base main"},
	Effect:   op.LocalWrite, Rehearses: true,
}, func(ctx context.Context, f *forge.Forge, in *branchInput) (*branched, error) {
	c, err := checkout.Open(ctx, f, &in.At, in.Here)
	if err != nil {
		return nil, err
	}
	branch, err := c.Branch(ctx, "branch_name", in.Branch)
	if err = cmp.Or(c.Settled(), err); err != nil {
		return nil, err
	}
	var from string
	message := "Switched to " + branch + ", which was there already."
	switch pushed := c.Commit(ctx, "refs/remotes/origin/"+branch); {
	case c.Tip(ctx, branch) != "":
	case pushed != "":
		from, message = pushed, fmt.Sprintf("Switched to %s, as origin has it, at %.8s.", branch, pushed)
	default:
		if from, err = startOf(ctx, c, strings.TrimSpace(in.Base)); err != nil {
			return nil, err
		}
		message = fmt.Sprintf("Switched to the new branch %s, at %.8s.", branch, from)
	}
	if f.Op.DryRun {
		return nil, checkout.Rehearsal("Switch to the branch " + branch)
	}
	return &branched{op.Done{Message: message}, branch}, c.Switch(ctx, branch, from)
})

// startOf returns the commit of a branch, local or as last fetched, or else the current one.
func startOf(ctx context.Context, c *checkout.Checkout, base string) (string, error) {
	if base == "" {
		if head := c.Repo.Head(ctx); head != "" {
			return head, nil
		}
		return "", op.Errorf(op.NotFound, "there is no commit to start a branch from").Hintf("make the first commit")
	}
	if err := checkout.CheckBranch("base_branch", base); err != nil {
		return "", err
	}
	for _, prefix := range []string{"refs/heads/", "refs/remotes/", "refs/remotes/origin/", "refs/remotes/upstream/"} {
		if commit := c.Commit(ctx, prefix+base); commit != "" {
			return commit, nil
		}
	}
	return "", op.Errorf(op.NotFound, "there is no branch %s here", base)
}

type publishInput struct {
	checkout.At
	forge.Here
	Message string   `json:"commit_message" cli:"--message -m" required:"true" max:"20000" usage:"the commit's message"`
	Files   []string `json:"files" cli:"FILES..." help:"default: all changes"`
	Branch  string   `json:"branch" cli:"--branch -b" usage:"switch to this branch first"`
	Create  bool     `json:"create_branch" cli:"--create" usage:"make that branch, if it is missing"`
}

type published struct {
	delivered
	Files int `json:"files"`
}

var publishOp = forge.New(op.Spec{
	Command:  "branch publish",
	Tool:     "commit_and_push_changes",
	Summary:  "Commit the worktree's changes, and push the branch to origin.",
	Doc:      "With nothing to commit, it still pushes the commits that origin lacks.",
	Examples: []string{`branch publish -m "Apply the discount"`, `branch publish -m "Apply the discount" --branch fix --create cart.go`},
	Effect:   op.RemoteWrite,
}, func(ctx context.Context, f *forge.Forge, in *publishInput) (*published, error) {
	c, err := checkout.Open(ctx, f, &in.At, in.Here)
	if err != nil {
		return nil, err
	}
	paths, err := c.Named(ctx, in.Files)
	if err != nil {
		return nil, err
	}
	d, err := newDelivery(ctx, f, c, "branch", &in.Branch, in.Message)
	if err != nil {
		return nil, err
	}
	if d.paths = paths; in.Create {
		d.start = func() (string, error) { return startOf(ctx, c, "") }
	}
	out, err := d.deliver(ctx)
	return &published{out, d.files}, err
})

// change is embedded in the input of the flows that write files.
type change struct {
	Branch  string          `json:"branch_name" cli:"BRANCH" required:"true" usage:"the branch for the commit"`
	Files   []checkout.Edit `json:"files" cli:"--files --files-from<" max:"1000" usage:"whole files, as a JSON list of {path, mode, content}; default: the worktree's changes"`
	Message string          `json:"commit_message" cli:"--message -m" required:"true" max:"20000" usage:"the commit's message"`
}

func (in *change) delivery(ctx context.Context, f *forge.Forge, c *checkout.Checkout) (*delivery, error) {
	edits, err := c.Plan(in.Files)
	if err != nil {
		return nil, err
	}
	d, err := newDelivery(ctx, f, c, "branch_name", &in.Branch, in.Message)
	if err == nil {
		d.edits = edits
	}
	return d, err
}

type updateInput struct {
	checkout.At
	forge.Here
	change
}

type updated struct {
	delivered
	Files int `json:"files_changed"`
}

var updateOp = forge.New(op.Spec{
	Command:  "branch update",
	Tool:     "update_feature_branch",
	Summary:  "Write files on a branch, commit only those, and push it to origin.",
	Doc:      "A file's mode is create or modify, which both overwrite, or delete.",
	Examples: []string{`branch update fix -m "Drop the notes" --files '[{"path":"notes.txt","mode":"delete"}]'`},
	Effect:   op.RemoteWrite, Destructive: true,
}, func(ctx context.Context, f *forge.Forge, in *updateInput) (*updated, error) {
	c, err := checkout.Open(ctx, f, &in.At, in.Here)
	if err != nil {
		return nil, err
	}
	d, err := in.delivery(ctx, f, c)
	if err != nil {
		return nil, err
	}
	out, err := d.deliver(ctx)
	return &updated{out, d.files}, err
})
