package pulls

import (
	"context"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

type summary struct {
	Number      uint64 `json:"number"`
	Title       string `json:"title"`
	State       string `json:"state"`
	Author      string `json:"author"`
	Description string `json:"description"`
	Head        string `json:"head"`
	Base        string `json:"base"`
}

func summarize(p *pb.PullRequest) (*summary, error) {
	return &summary{p.Iid, p.Title, p.State.String(), p.Creator, forge.Preview(p.Description), p.GetHead().GetBranch(), p.GetBase().GetBranch()}, nil
}

func (s *summary) People() []string { return []string{s.Author} }

func (s *summary) Show(p *op.Page, names forge.Names) {
	p.Line("#%d\t%s\t%s\t%s\t%s", s.Number, forge.State(s.State), text.Line(s.Title), op.Name.Of(text.Line(s.Head)), op.Faint.Of(names.Of(s.Author)))
}

type listInput struct {
	forge.Repo
	State    string `json:"state" cli:"--state -s" enum:"open,closed,merged,all" usage:"only those in this state"`
	Reviewer string `json:"reviewer" usage:"only those that this person is to review"`
	forge.Filter
	forge.Paging
}

var listOp = forge.New(op.Spec{
	Command:  "pr list",
	Tool:     "list_pull_requests",
	Summary:  "List pull requests, newest first.",
	Examples: []string{"pr list --state open"},
	Paged:    true,
}, func(ctx context.Context, f *forge.Forge, in *listInput) (op.Result, error) {
	repo, err := f.Repository(ctx, &in.Repo)
	if err != nil {
		return nil, err
	}
	o, err := f.Options(ctx, repo, in.State, in.Filter)
	if err != nil {
		return nil, err
	}
	filter := &pb.PullRequestOptions{
		CreatedBy: o.CreatedBy, State: o.State, Assignee: o.Assignee, LabelIds: o.LabelIds,
		Sort: o.Sort, Search: o.Search, UpdatedAfter: o.UpdatedAfter, UpdatedBefore: o.UpdatedBefore,
	}
	if filter.Reviewer, err = f.Person(ctx, in.Reviewer); err != nil {
		return nil, err
	}
	return forge.List[*pb.PullRequest, *summary]{Of: "pull requests", Usual: 100, Page: f.Node.PullRequests(repo, filter), View: summarize}.Read(ctx, f, in.Paging)
})
