package github

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var startOp = op.New(op.Spec{
	Command: "start", Tool: "gh_start",
	Summary: "Begin an issue: make its git and context branches, and show related memory.",
	Doc: "The git branch starts from the repository's default branch as it is now. Running it\n" +
		"again returns to the same branches, and adds only the new comments.",
	Examples: []string{"start 12", "start 12 --branch fix/empty-cart"},
	Effect:   op.LocalWrite, OpenWorld: true,
}, start)

type startInput struct {
	whichIssue
	Branch string `json:"branch" usage:"name the branches so, not after the issue"`
}

type startOutput struct {
	op.Done
	Branch  string         `json:"branch"`
	Quoted  int            `json:"quoted"`
	Issue   issueView      `json:"issue"`
	Related []handoff.Memo `json:"related"`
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
	out := &startOutput{Branch: handoff.BranchName(strconv.Itoa(found.Number), found.Title)}
	err = readIfAny(w, func(m *workspace.Memory) error {
		if b := handoff.Issue.Find(m, found.URL); b != nil {
			out.Branch = b.Name()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	out.Branch = cmp.Or(strings.TrimSpace(in.Branch), out.Branch)
	if err := handoff.NewCheckout(c, p.local).Begin(ctx, p.reach(p.base), out.Branch); err != nil {
		return nil, err
	}
	err = w.Start(func(m *workspace.Memory) error {
		b, err := handoff.Enter(m, handoff.Task{Link: handoff.Issue, Address: found.URL, Title: found.Title, Branch: out.Branch, Open: true})
		if err != nil {
			return err
		}
		quotes := []handoff.Quote{found.quote("issue", fmt.Sprintf("Issue #%d: %s", found.Number, found.Title))}
		out.Quoted, err = handoff.Record(m, b, found.URL, appendComments(quotes, found.Comments.Nodes))
		out.Related = handoff.Related(m, b, found.Title+" "+found.Body)
		return err
	})
	if err != nil {
		return nil, err
	}
	if found.State != "OPEN" {
		c.Notify("issue #%d is closed", found.Number)
	}
	out.Message = fmt.Sprintf("On %s, with issue #%d as its goal. %s", out.Branch, found.Number, outsideText)
	out.Issue, err = found.view(paging{recall.DefaultBudget, 1})
	return out, err
}

// readIfAny reads the memory, unless there is none yet.
func readIfAny(w *workspace.Workspace, fn func(*workspace.Memory) error) error {
	if err := w.Read(fn); err != nil && op.AsError(err).Code != workspace.NotFound {
		return err
	}
	return nil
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
	if len(out.Related) > 0 {
		p.Line("\n%s", op.Strong.Of("Related memory"))
	}
	for _, memo := range out.Related {
		words := memo.Words()
		if memo.Abandoned {
			words = append(words, "abandoned")
		}
		p.Line("  %s %s %s%s", op.Ident.Of(memo.ID), op.Faint.Of(memo.Branch), text.Line(memo.Message), text.Line(recall.Bracket(words)))
	}
}
