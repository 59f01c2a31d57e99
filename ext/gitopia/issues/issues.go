// Package issues holds the operations on issues.
package issues

import (
	"context"
	"slices"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{listOp, viewOp, createOp, updateOp, closeOp, reopenOp}

// Ref is embedded in the input of every operation on one issue.
type Ref struct {
	forge.Repo
	Number uint64 `json:"issue_iid" cli:"ISSUE" required:"true" min:"1" usage:"the issue's number"`
}

// Find returns the issue, and its repository.
func (r *Ref) Find(ctx context.Context, f *forge.Forge) (*pb.Repository, *pb.Issue, error) {
	repo, err := f.Repository(ctx, &r.Repo)
	if err != nil {
		return nil, nil, err
	}
	issue, err := f.Node.Issue(ctx, repo, r.Number)
	return repo, issue, err
}

type summary struct {
	Number      uint64 `json:"number"`
	Title       string `json:"title"`
	State       string `json:"state"`
	Author      string `json:"author"`
	Description string `json:"description"`
	Comments    uint64 `json:"comments"`
}

func summarize(i *pb.Issue, description string) summary {
	return summary{i.Iid, i.Title, i.State.String(), i.Creator, description, i.CommentsCount}
}

func (s summary) People() []string { return []string{s.Author} }

func (s summary) Show(p *op.Page, names forge.Names) {
	p.Line("#%d\t%s\t%s\t%s", s.Number, forge.State(s.State), text.Line(s.Title), op.Faint.Of(names.Of(s.Author)))
}

type listInput struct {
	forge.Repo
	State string `json:"state" cli:"--state -s" enum:"open,closed,all" usage:"only those in this state"`
	forge.Filter
	forge.Paging
}

var listOp = forge.New(op.Spec{
	Command:  "issue list",
	Tool:     "list_issues",
	Summary:  "List issues, newest first.",
	Examples: []string{"issue list --state open", "issue list -R acme/widgets --label bug --assignee @me"},
	Paged:    true,
}, func(ctx context.Context, f *forge.Forge, in *listInput) (op.Result, error) {
	repo, err := f.Repository(ctx, &in.Repo)
	if err != nil {
		return nil, err
	}
	filter, err := f.Options(ctx, repo, in.State, in.Filter)
	if err != nil {
		return nil, err
	}
	return forge.List[*pb.Issue, summary]{Of: "issues", Usual: 100, Page: f.Node.Issues(repo, filter), View: func(i *pb.Issue) (summary, error) {
		return summarize(i, forge.Preview(i.Description)), nil
	}}.Read(ctx, f, in.Paging)
})

// Detail is all that is shown of an issue.
type Detail struct {
	summary
	Labels     []uint64 `json:"labels"`
	LabelNames []string `json:"label_names"`
	Assignees  []string `json:"assignees"`
	Bounties   []uint64 `json:"bounties"`
	Escrow     string   `json:"open_bounty,omitempty"`
	Pulls      []uint64 `json:"pull_requests"`
	Created    int64    `json:"created_at"`
	Updated    int64    `json:"updated_at"`
	Closed     int64    `json:"closed_at"`
	ClosedBy   string   `json:"closed_by"`
	URL        string   `json:"url"`
}

// People returns those whom it names.
func (d *Detail) People() []string { return slices.Concat(d.Assignees, []string{d.Author, d.ClosedBy}) }

// Show implements [forge.Item].
func (d *Detail) Show(p *op.Page, names forge.Names) {
	p.Line("%s #%d", op.Strong.Of(text.Line(d.Title)), d.Number)
	p.Line("%s, by %s on %s, with %s", forge.State(d.State), names.Of(d.Author), forge.Date(d.Created), text.Count(int(d.Comments), "comment", "comments"))
	p.Field("Labels", strings.Join(d.LabelNames, ", "))
	p.Field("Assignees", names.Of(d.Assignees...))
	p.Field("Bounty", d.Escrow)
	p.Field("Pulls", forge.Numbered(d.Pulls))
	p.Field("Page", d.URL)
	forge.Body(p, d.Description)
}

var viewOp = forge.New(op.Spec{
	Command:  "issue view",
	Tool:     "get_issue",
	Summary:  "Show an issue, with its bounties and linked pull requests.",
	Examples: []string{"issue view 1"},
	Paged:    true,
}, View)

// View shows an issue.
func View(ctx context.Context, f *forge.Forge, in *Ref) (*forge.Reply[*Detail], error) {
	repo, issue, err := in.Find(ctx, f)
	if err != nil {
		return nil, err
	}
	d := &Detail{
		summary: summarize(issue, issue.Description), Labels: op.NonNil(issue.Labels), LabelNames: op.NonNil(forge.LabelNames(repo, issue.Labels)),
		Assignees: op.NonNil(issue.Assignees), Bounties: op.NonNil(issue.Bounties), Pulls: pb.Numbers(issue.PullRequests),
		Created: issue.CreatedAt, Updated: issue.UpdatedAt, Closed: issue.ClosedAt, ClosedBy: issue.ClosedBy, URL: in.URL("issues", issue.Iid),
	}
	open, err := f.Node.OpenBounties(ctx, issue)
	if len(open) > 0 {
		d.Escrow = node.Escrow(open).String()
	}
	return forge.One(ctx, f, d, "Issue %d of %s.", issue.Iid, &in.Repo), err
}
