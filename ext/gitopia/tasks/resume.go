package tasks

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/pulls"
)

type resumeInput struct {
	checkout.At
	pulls.Named
}

type resumed struct {
	op.Done
	handoff.Resumed
	Pull  *pulls.Detail `json:"pull_request"`
	Names forge.Names   `json:"names,omitempty"`
	discussion
}

var resumeOp = forge.New(op.Spec{
	Command: "resume",
	Tool:    "resume_pull_request",
	Summary: "Take over a pull request in a clone: check it out, pull its memory, add new comments, show the context.",
	Doc: "Uncommitted changes and local commits are never touched. The branch of someone else's fork becomes pr/NUMBER, and\n" +
		"its memory is quoted as outside text.",
	Examples: []string{"resume 1"},
	Effect:   op.LocalWrite, Rehearses: true, Paged: true,
}, resume)

func resume(ctx context.Context, f *forge.Forge, in *resumeInput) (*resumed, error) {
	c, base, err := enter(ctx, f, &in.At, &in.Repo)
	if err != nil {
		return nil, err
	}
	view, err := pulls.View(ctx, f, &pulls.Ref{Repo: in.Repo, Number: &in.Number})
	if err != nil {
		return nil, err
	}
	pull, address := view.Data, pulls.Address(ctx, f, base.Repo, "pulls", in.Number)
	comments, err := quotes(ctx, f, base.Repo, pb.CommentParent_COMMENT_PARENT_PULL_REQUEST, in.Number, address)
	if err != nil {
		return nil, err
	}
	from, head, err := headOf(ctx, f, c, base, pull)
	if err != nil {
		return nil, err
	}
	memory, err := memoryOf(ctx, c, from)
	if err != nil {
		return nil, err
	}
	if f.Op.DryRun {
		return nil, checkout.Rehearsal(fmt.Sprintf("Check out pull request %d as %s, and enter its context branch", in.Number, head.Branch))
	}

	if head.Commit, err = c.FetchBranch(ctx, from, pull.Head.Branch); err != nil {
		return nil, err
	}
	if reached, err := c.Follow(ctx, head); err != nil {
		return nil, err
	} else if !reached {
		f.Op.Notify("%s has local commits or changes in the way, and was not moved to %.12s; 'git gitopia repo sync' (sync_with_remote) joins them.", head.Branch, head.Commit)
	}
	w, err := c.Memory(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	out := &resumed{Pull: pull, Names: view.Names, discussion: latest(comments)}
	out.Resumed, err = handoff.Resume(ctx, w, handoff.Proposal{
		Task:   handoff.Task{Link: handoff.Pull, Address: address, Title: pull.Title, Branch: head.Branch, Open: pull.State == pb.PullRequest_OPEN.String()},
		Memory: memory, Reviews: comments,
		Description: handoff.Quote{
			Key: address, Type: "pull", Title: fmt.Sprintf("Pull request #%d: %s", in.Number, pull.Title), Text: pull.Description, Author: view.Names.Of(pull.Creator),
		},
	})
	out.Message = fmt.Sprintf("On %s, with %s. %s", head.Branch, text.Count(out.Quoted, "new item", "new items"), handoff.OutsideText)
	return out, err
}

// headOf returns where a pull request's branch is, and the local branch for it.
func headOf(ctx context.Context, f *forge.Forge, c *checkout.Checkout, base checkout.Remote, pull *pulls.Detail) (from checkout.Remote, head handoff.Head, err error) {
	branch := pull.Head.Branch
	repo, err := f.Node.RepositoryByID(ctx, pull.Head.RepositoryID)
	if err == nil {
		_, err = f.Node.Branch(ctx, repo, branch)
	}
	if err == nil {
		from, _, err = c.Reach(ctx, repo)
	}
	if err = cmp.Or(err, checkout.CheckBranch("its branch", branch)); err != nil {
		return from, head, err
	}
	head = handoff.Head{Branch: fmt.Sprint(handoff.PullPrefix, pull.Number), Remote: from.Name, Ref: "refs/heads/" + branch}
	head.Foreign = repo.Id != base.Repo.Id && from.Name != "origin"
	me, _ := f.Me() // anyone may resume
	if !head.Foreign && c.MayTake(ctx, c.Config, from.Name, branch, pull.Creator == me) {
		head.Branch = branch
	}
	return from, head, cmp.Or(c.Settled(), c.CanSwitch(ctx, head.Branch))
}

// memoryOf returns the remote if it has a memory, or else nil.
func memoryOf(ctx context.Context, c *checkout.Checkout, from checkout.Remote) (*git.Remote, error) {
	tip, err := c.Published(ctx, from, strings.TrimPrefix(replica.BranchRef, "refs/heads/"))
	if tip == "" {
		return nil, err
	}
	return &from.Remote, nil
}

func (out *resumed) Text(p *op.Page) {
	p.Line("On branch %s, with %d new from its memory and %d from Gitopia\n", op.Name.Of(out.Branch), out.Received, out.Quoted)
	out.Pull.Show(p, out.Names)
	out.show(p)
	out.ShowContext(p)
}
