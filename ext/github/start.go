package github

import (
	"context"
	"fmt"
	"strconv"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
)

var startOp = op.New(op.Spec{
	Command: "start", Tool: "gh_start",
	Summary: "Begin an issue: make its git and context branches, and show related memory.",
	Doc: "The git branch starts from the repository's default branch as it is now, unless it was\n" +
		"pushed before. Running it again returns to the same branches, and adds only the new comments.",
	Examples: []string{"start 12", "start 12 --branch fix/empty-cart"},
	Effect:   op.LocalWrite, OpenWorld: true,
}, start)

type startInput struct {
	whichIssue
	Branch string `json:"branch" usage:"name the branches so, not after the issue"`
}

type startOutput struct {
	op.Done
	handoff.Started
	Issue issueView `json:"issue"`
}

func start(ctx context.Context, c *op.Call, in *startInput) (*startOutput, error) {
	found, err := openIssue(ctx, c, in.whichIssue)
	if err != nil {
		return nil, err
	}
	// The issue's address can name another repository than the one with the code.
	p, err := locate(ctx, c, in.Repo, repo{})
	if err != nil {
		return nil, err
	}
	w, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	started, err := handoff.Start(w, handoff.Ticket{
		Number: strconv.Itoa(found.Number), Address: found.URL, Title: found.Title,
		Text: found.quote("issue", fmt.Sprintf("Issue #%d: %s", found.Number, found.Title)), Comments: appendComments(nil, found.Comments.Nodes),
	}, in.Branch, func(branch string) error { return p.begin(ctx, branch) })
	if err != nil {
		return nil, err
	}
	out := &startOutput{Started: started}
	if found.State != "OPEN" {
		c.Notify("issue #%d is closed", found.Number)
	}
	out.Message = fmt.Sprintf("On %s, with issue #%d as its goal. %s", out.Branch, found.Number, handoff.OutsideText)
	out.Issue, err = found.view(paging{recall.DefaultBudget, 1})
	return out, err
}

// begin switches to a branch. One that was pushed from another clone is carried
// on, since a second one of that name could not be pushed.
func (p *place) begin(ctx context.Context, branch string) error {
	checkout, ref := handoff.NewCheckout(p.call, p.local), "refs/heads/"+branch
	h, err := p.headOf(ctx, branch)
	if err != nil || event.CheckName(branch) != nil || checkout.Commit(ctx, ref) != "" || checkout.Fetch(ctx, h.remote, ref) != nil {
		return checkout.Begin(ctx, p.reach(p.base), "HEAD", branch)
	}
	p.call.Notify("%s has %s already, so the work carries on from there; 'gh gcc pull' brings its memory, and --branch NAME starts afresh", h.repo.path(), branch)
	return checkout.Begin(ctx, h.remote, ref, branch)
}

func (p post) quote(kind, title string) handoff.Quote {
	return handoff.Quote{Key: p.ID, Type: kind, Title: title, Text: p.Body, Author: p.Author.String(), Time: p.CreatedAt}
}

func appendComments(quotes []handoff.Quote, comments []post) []handoff.Quote {
	for _, comment := range comments {
		if comment.ID != "" {
			quotes = append(quotes, comment.quote("comment", comment.Author.String()+" commented"))
		}
	}
	return quotes
}

func (out *startOutput) Text(p *op.Page) {
	p.Line("On branch %s\n", op.Name.Of(out.Branch))
	out.Issue.text(p)
	out.ShowRelated(p)
}
