package pulls

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

type side struct {
	RepositoryID uint64 `json:"repositoryId"`
	Repository   string `json:"repository"`
	Branch       string `json:"branch"`
	Commit       string `json:"commitSha"`
}

// newSide gives the branch's commit now, where the chain has recorded none. A
// fork or a branch that has been deleted leaves that empty.
func newSide(ctx context.Context, f *forge.Forge, of *pb.PullRequestSide) (side, error) {
	s := side{RepositoryID: of.GetRepositoryId(), Branch: of.GetBranch(), Commit: of.GetCommitSha()}
	repo, err := f.Node.RepositoryByID(ctx, s.RepositoryID)
	if err == nil {
		s.Repository = f.Node.Title(ctx, repo)
	}
	if err == nil && s.Commit == "" {
		var branch *pb.Branch
		branch, err = f.Node.Branch(ctx, repo, s.Branch)
		s.Commit = branch.GetSha()
	}
	if node.IsNotFound(err) {
		return s, nil
	}
	return s, err
}

func (s side) String() string {
	return fmt.Sprintf("%s:%s %.8s", s.Repository, text.Line(s.Branch), s.Commit)
}

// Detail is all that is shown of a pull request.
type Detail struct {
	Number      uint64   `json:"iid"`
	Title       string   `json:"title"`
	State       string   `json:"state"`
	Description string   `json:"description"`
	Head        side     `json:"head"`
	Base        side     `json:"base"`
	Creator     string   `json:"creator"`
	Reviewers   []string `json:"reviewers"`
	Assignees   []string `json:"assignees"`
	Labels      []uint64 `json:"labels"`
	LabelNames  []string `json:"label_names"`
	Issues      []uint64 `json:"issues"`
	Payout      []string `json:"payout,omitempty"`
	Created     int64    `json:"created_at"`
	Updated     int64    `json:"updated_at"`
	MergedBy    string   `json:"merged_by"`
	Merged      int64    `json:"merged_at"`
	MergeCommit string   `json:"merge_commit_sha,omitempty"`
	Comments    uint64   `json:"comments"`
	Draft       bool     `json:"draft"`
	URL         string   `json:"url"`
}

// People returns those whom it names.
func (d *Detail) People() []string {
	return slices.Concat(d.Reviewers, d.Assignees, []string{d.Creator, d.MergedBy})
}

// Show implements [forge.Item].
func (d *Detail) Show(p *op.Page, names forge.Names) {
	p.Line("%s #%d", op.Strong.Of(text.Line(d.Title)), d.Number)
	p.Line("%s, by %s on %s, with %s", forge.State(d.State), names.Of(d.Creator), forge.Date(d.Created), text.Count(int(d.Comments), "comment", "comments"))
	p.Field("From", d.Head.String())
	p.Field("Into", d.Base.String())
	p.Field("Labels", strings.Join(d.LabelNames, ", "))
	p.Field("Reviewers", names.Of(d.Reviewers...))
	p.Field("Assignees", names.Of(d.Assignees...))
	p.Field("Issues", forge.Numbered(d.Issues))
	p.Field("Payout", strings.Join(d.Payout, "\n"))
	p.Field("Merged by", names.Of(d.MergedBy))
	p.Field("Page", d.URL)
	forge.Body(p, d.Description)
}

var viewOp = forge.New(op.Spec{
	Command:  "pr view",
	Tool:     "get_pull_request",
	Summary:  "Show a pull request, and what merging it would pay.",
	Examples: []string{"pr view 1"},
	Paged:    true,
}, View)

// View shows a pull request.
func View(ctx context.Context, f *forge.Forge, in *Ref) (*forge.Reply[*Detail], error) {
	repo, pull, err := in.Find(ctx, f)
	if err != nil {
		return nil, err
	}
	sides, err := forge.Each([]*pb.PullRequestSide{pull.Head, pull.Base}, func(s *pb.PullRequestSide) (side, error) { return newSide(ctx, f, s) })
	if err != nil {
		return nil, err
	}
	d := &Detail{
		Number: pull.Iid, Title: pull.Title, State: pull.State.String(), Description: pull.Description, Head: sides[0], Base: sides[1],
		Creator: pull.Creator, Reviewers: op.NonNil(pull.Reviewers), Assignees: op.NonNil(pull.Assignees),
		Labels: op.NonNil(pull.Labels), LabelNames: op.NonNil(forge.LabelNames(repo, pull.Labels)), Issues: pb.Numbers(pull.Issues),
		Created: pull.CreatedAt, Updated: pull.UpdatedAt, MergedBy: pull.MergedBy, Merged: pull.MergedAt, MergeCommit: pull.MergeCommitSha,
		Comments: pull.CommentsCount, Draft: pull.Draft, URL: in.URL("pulls", pull.Iid),
	}
	if pull.State == pb.PullRequest_OPEN {
		var paid, unpaid []string
		paid, unpaid, err = payout(ctx, f, repo, pull.Creator, d.Issues)
		d.Payout = slices.Concat(paid, unpaid)
	}
	return forge.One(ctx, f, d, "Pull request %d of %s.", pull.Iid, &in.Repo), err
}
