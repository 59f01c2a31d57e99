package github

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/text"
)

var resumeOp = op.New(op.Spec{
	Command: "resume", Tool: "gh_resume",
	Summary: "Take over a pull request: check it out, pull its memory, add new reviews and failures, show the context.",
	Doc: "Uncommitted changes and local commits are never touched. A fork's branch becomes pr/NUMBER,\n" +
		"and its memory is quoted as outside text.",
	Examples: []string{"resume 7"},
	Effect:   op.LocalWrite, OpenWorld: true, Paged: true,
}, resume)

type resumeOutput struct {
	op.Done
	pullHeader
	handoff.Resumed
	Push string `json:"push_with,omitempty"`
	description
	openItems
	paged
}

func resume(ctx context.Context, c *op.Call, in *whichPull) (*resumeOutput, error) {
	p, pr, err := openPull(ctx, c, *in, "comments", "reviews", "threads", "checks")
	if err != nil {
		return nil, err
	}
	w, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	failures, err := p.failureQuotes(ctx, pr)
	if err != nil {
		return nil, err
	}
	head, err := p.checkOut(ctx, pr)
	if err != nil {
		return nil, err
	}
	out := &resumeOutput{pullHeader: headerOf(p, pr)}
	if branch, isBranch := strings.CutPrefix(head.Ref, "refs/heads/"); isBranch && branch != head.Branch {
		out.Push = "git push " + head.Remote + " HEAD:" + branch
	}

	out.Resumed, err = handoff.Resume(ctx, w, handoff.Proposal{
		Task:   handoff.Task{Link: handoff.Pull, Address: pr.URL, Title: pr.Title, Branch: head.Branch, Open: pr.State == "OPEN"},
		Memory: p.memoryOf(pr), Reviews: append(reviewQuotes(pr), failures...),
		Description: handoff.Quote{Key: pr.URL, Type: "pull", Title: fmt.Sprintf("Pull request #%d: %s", pr.Number, pr.Title), Text: pr.Body, Author: pr.Author.String()},
	})
	if err != nil {
		return nil, err
	}
	pages := newPager(paging{recall.DefaultBudget, 1}, nil)
	if parts := pages.divide(pr.Body); out.Reasoning == nil {
		out.description = description{parts[0], len(parts) > 1}
	}
	if out.openItems, out.Missing = openItemsOf(pages, pr), pr.missing; pages.page > 1 {
		out.Missing = append(out.Missing, "more threads, which pr view has")
	}
	out.Message = fmt.Sprintf("On %s, with %s. %s", head.Branch, text.Count(out.Quoted, "new item", "new items"), handoff.OutsideText)
	return out, nil
}

// checkOut fetches the pull request from its base, which keeps it even when
// its fork is gone.
func (p *place) checkOut(ctx context.Context, pr *pull) (handoff.Head, error) {
	pullRef := fmt.Sprintf("refs/pull/%d/head", pr.Number)
	head := handoff.Head{Branch: fmt.Sprint(handoff.PullPrefix, pr.Number), Remote: p.reach(p.base), Ref: pullRef, Foreign: true}
	from, exists := pr.from(p)
	if exists {
		head.Remote, head.Ref = p.reach(from), "refs/heads/"+pr.HeadRefName
	} else {
		p.call.Notify("the fork is deleted, and its memory with it; to carry on, run 'git switch -c NAME' and 'gh gcc pr create'")
	}
	checkout := handoff.NewCheckout(p.call, p.local)
	if exists && (from.is(p.base) || head.Remote == "origin" || pr.ViewerDidAuthor && p.remoteOf(from) != nil) {
		head.Foreign = false
		if checkout.MayTake(ctx, p.config, head.Remote, pr.HeadRefName, pr.ViewerDidAuthor) {
			head.Branch = pr.HeadRefName
		}
	}
	if err := checkout.CanSwitch(ctx, head.Branch); err != nil {
		return head, err
	}
	if err := checkout.Fetch(ctx, p.reach(p.base), pullRef); err != nil {
		return head, err
	}
	head.Commit = checkout.Commit(ctx, "FETCH_HEAD")
	if p.remoteNamed(head.Remote) != nil && exists && pr.State == "OPEN" {
		_ = checkout.Fetch(ctx, head.Remote, head.Ref) // only so that git status can compare
	}
	reached, err := checkout.Follow(ctx, head)
	if err != nil {
		return head, err
	}
	// Joining the commits that a force push has dropped would bring them back.
	if extra := checkout.Ahead(ctx, head.Commit); extra > 0 {
		p.call.Notify("%s has %s that #%d lacks, and was not moved. Keep your own with 'git pull --rebase' and a push; after a force push, drop the old ones with 'git reset --keep %.12s'",
			head.Branch, text.Count(extra, "commit", "commits"), pr.Number, head.Commit)
	} else if !reached {
		p.call.Notify("%s has uncommitted changes in the way, and was not moved to %.12s; run 'git stash', and then this again", head.Branch, head.Commit)
	}
	return head, nil
}

// memoryOf returns the remote of a pull request's head, or nil if that is deleted.
func (p *place) memoryOf(pr *pull) *git.Remote {
	from, exists := pr.from(p)
	if !exists {
		return nil
	}
	if r := p.remoteOf(from); r != nil {
		return &r.Remote
	}
	return &git.Remote{Name: p.reach(from)}
}

func reviewQuotes(pr *pull) (quotes []handoff.Quote) {
	for _, review := range verdicts(pr) {
		quotes = append(quotes, review.quote("review", review.Author.String()+" reviewed: "+strings.ToLower(review.State)))
	}
	for _, t := range pr.ReviewThreads.Nodes {
		for _, comment := range t.Comments.Nodes {
			quotes = append(quotes, comment.quote("review", comment.Author.String()+" on "+t.location()))
		}
	}
	return appendComments(quotes, pr.Comments.Nodes)
}

func (p *place) failureQuotes(ctx context.Context, pr *pull) (quotes []handoff.Quote, err error) {
	if !pr.failing() {
		return nil, nil
	}
	checks, err := p.checks(ctx, pr.HeadRefOid)
	if err != nil {
		return nil, err
	}
	p.explain(ctx, checks)
	for _, c := range checks {
		if c.State == failed {
			quotes = append(quotes, handoff.Quote{
				Key: fmt.Sprint(p.base.host, " check ", c.id, " ", c.Name), Type: "check", Time: time.Now(),
				Title: fmt.Sprintf("Check %s failed at %.12s", c.Name, pr.HeadRefOid), Text: cmp.Or(c.Log, c.Summary),
			})
		}
	}
	return quotes, nil
}

func (out *resumeOutput) Text(p *op.Page) {
	out.pullHeader.text(p)
	p.Field("branch", out.Branch)
	p.Field("push with", out.Push)
	p.Field("new", fmt.Sprintf("%d from its memory, %d from GitHub", out.Received, out.Quoted))
	quote(p, out.Body)
	out.openItems.text(p)
	out.paged.text(p)
	out.ShowContext(p)
}
