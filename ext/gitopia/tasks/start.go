// Package tasks holds the operations that carry memory along a piece of work:
// starting on an issue, taking over a pull request, and tidying after it.
package tasks

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/issues"
	"gcc-toolkit/ext/gitopia/pulls"
)

// Ops are the operations.
var Ops = []*op.Op{startOp, resumeOp, tidyOp}

// maxBranch is the longest name that a pull request's branch can have, in bytes.
const maxBranch = 63

type startInput struct {
	checkout.At
	issues.Ref
	Branch string `json:"branch" cli:"--branch -b" usage:"name the branches so, not after the issue"`
}

type started struct {
	op.Done
	handoff.Started
	Issue *issues.Detail `json:"issue"`
	Names forge.Names    `json:"names,omitempty"`
	discussion
}

var startOp = forge.New(op.Spec{
	Command: "start",
	Tool:    "start_issue",
	Summary: "Begin an issue in a clone: make its git and context branches, and show related memory.",
	Doc: "The git branch starts from the default branch as it is now; in a fork's clone, from the parent's. Running it again\n" +
		"returns to the same branches, and adds only the new comments. It warns if the issue's bounty would not go to you.",
	Examples: []string{"start 1", "start 1 --branch fix/discount"},
	Effect:   op.LocalWrite, Rehearses: true,
}, start)

func start(ctx context.Context, f *forge.Forge, in *startInput) (*started, error) {
	if in.Branch = strings.TrimSpace(in.Branch); len(in.Branch) > maxBranch {
		return nil, op.BadField("branch", "must be at most %d bytes, or no pull request can come from it", maxBranch)
	}
	c, source, err := enter(ctx, f, &in.At, &in.Repo)
	if err != nil {
		return nil, err
	}
	repo := source.Repo
	view, err := issues.View(ctx, f, &in.Ref)
	if err != nil {
		return nil, err
	}
	if _, err := f.Node.Branch(ctx, repo, repo.DefaultBranch); node.IsNotFound(err) {
		return nil, op.Errorf(op.NotFound, "%s has no commit to start from", repo.Name).Hintf("push a first one")
	} else if err != nil {
		return nil, err
	}
	issue, address := view.Data, pulls.Address(ctx, f, repo, "issues", in.Number)
	comments, err := quotes(ctx, f, repo, pb.CommentParent_COMMENT_PARENT_ISSUE, in.Number, address)
	if err != nil {
		return nil, err
	}
	if warn(ctx, f, issue); f.Op.DryRun {
		return nil, checkout.Rehearsal(fmt.Sprintf("Switch to the git and context branches for issue %d", in.Number))
	}

	w, err := c.Memory(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	out := &started{Issue: issue, Names: view.Names, discussion: latest(comments)}
	out.Started, err = handoff.Start(w, handoff.Ticket{
		Number: strconv.FormatUint(in.Number, 10), Address: address, Title: issue.Title, Comments: comments,
		Text: handoff.Quote{
			Key: address, Type: "issue", Title: fmt.Sprintf("Issue #%d: %s", in.Number, issue.Title), Text: issue.Description,
			Author: view.Names.Of(issue.Author), Time: time.Unix(issue.Created, 0),
		},
	}, in.Branch, func(branch string) error { return begin(ctx, c, source, branch) })
	out.Message = fmt.Sprintf("On %s, with issue %d as its goal. %s", out.Branch, in.Number, handoff.OutsideText)
	return out, err
}

// begin switches to the branch. One that another clone has pushed goes on from there.
func begin(ctx context.Context, c *checkout.Checkout, source checkout.Remote, branch string) error {
	from := source.Repo.DefaultBranch
	if origin, err := c.Remote(ctx, "origin"); err == nil { // the clone may call it otherwise
		if pushed, err := c.Published(ctx, origin, branch); err != nil {
			return err
		} else if pushed != "" {
			source, from = origin, branch
		}
	}
	return c.Begin(ctx, source.Name, "refs/heads/"+from, branch)
}

// enter opens the checkout, and finds the repository that its pull requests go to.
func enter(ctx context.Context, f *forge.Forge, at *checkout.At, named *forge.Repo) (c *checkout.Checkout, source checkout.Remote, err error) {
	if c, err = checkout.Open(ctx, f, at, named.Here); err != nil {
		return nil, source, err
	}
	repo, err := pulls.Base(ctx, f, named)
	if err == nil {
		source, err = c.Source(ctx, repo)
	}
	return c, source, err
}

// warn tells why the work might be in vain.
func warn(ctx context.Context, f *forge.Forge, issue *issues.Detail) {
	me, _ := f.Me() // anyone may start
	switch {
	case issue.State != pb.Issue_OPEN.String():
		f.Op.Notify("Issue %d is closed.", issue.Number)
	case issue.Escrow != "" && (len(issue.Assignees) != 1 || issue.Assignees[0] != me):
		f.Op.Notify("Its bounty of %s goes only to its one assignee, which you are not. Ask for that in a comment; a maintainer then runs "+
			"'git gitopia issue edit %d --add-assignee %s'.", issue.Escrow, issue.Number, cmp.Or(f.Node.Name(ctx, me), "NAME"))
	}
}

func (out *started) Text(p *op.Page) {
	p.Line("On branch %s\n", op.Name.Of(out.Branch))
	out.Issue.Show(p, out.Names)
	out.show(p)
	out.ShowRelated(p)
}
