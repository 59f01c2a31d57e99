package pulls

import (
	"cmp"
	"context"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// CreateInput describes a new pull request.
type CreateInput struct {
	forge.Repo
	Title       string   `json:"title" cli:"--title -t" required:"true" usage:"one line"`
	Description string   `json:"description" cli:"--body -b --body-file< -F" usage:"the description"`
	Head        string   `json:"head_branch" cli:"--head -H" help:"BRANCH, or OWNER:BRANCH of a fork; default: the checkout's"`
	HeadRepo    string   `json:"head_repo" usage:"the fork as OWNER/NAME, if its owner has several" unlisted:"true"`
	Base        string   `json:"base_branch" cli:"--base -B" usage:"the branch to merge into; default: the default one"`
	Issues      []uint64 `json:"issue_iids" cli:"--issue, -i" help:"issues to link, as a bounty needs"`
	Reviewers   []string `json:"reviewers" cli:"--reviewer, -r" usage:"people to ask for a review"`
	Assignees   []string `json:"assignees" cli:"--assignee, -a" usage:"people to assign"`
	Labels      []string `json:"labels" cli:"--label, -l" items:"integer,string" usage:"labels to give it"`
}

// Created is a pull request that was opened.
type Created struct {
	forge.Sent
	Number uint64 `json:"pull_iid"`
	URL    string `json:"url"`
}

var createOp = forge.Write(op.Spec{
	Command: "pr create",
	Tool:    "create_pull_request",
	Summary: "Open a pull request from a pushed branch, of this repository or a fork.",
	Doc: "In a fork's clone, it goes to the repository that was forked. It warns if merging would not pay a bounty.\n" +
		"Labels, assignees and reviewers need the role TRIAGE.",
	Examples: []string{`pr create --title "Apply the discount" --issue 1`, `pr create -R acme/widgets --head newcomer:fix -t "Apply the discount"`},
}, Create)

// Create plans a pull request. It writes the repositories and branches that it
// settled on into the input.
func Create(ctx context.Context, f *forge.Forge, me string, in *CreateInput) (*forge.Plan, error) {
	base, head, err := in.sides(ctx, f, me)
	if err != nil {
		return nil, err
	}
	m := &pb.MsgCreatePullRequest{
		Creator: me, Title: in.Title, Description: in.Description, IssueIids: in.Issues,
		HeadRepositoryId: head.Address(), HeadBranch: in.Head, BaseRepositoryId: base.Address(), BaseBranch: in.Base,
	}
	var errs [4]error
	m.LabelIds, errs[0] = forge.Labels(base, in.Labels)
	m.Reviewers, errs[1] = f.People(ctx, in.Reviewers)
	m.Assignees, errs[2] = f.People(ctx, in.Assignees)
	errs[3] = warn(ctx, f, base, me, in.Issues)
	return forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		var made pb.MsgCreatePullRequestResponse
		err := r.Decode(&made)
		url := in.URL("pulls", made.Iid)
		return &Created{forge.Confirmed(r, "Opened pull request %d: %s", made.Iid, url), made.Iid, url}, err
	}, m), cmp.Or(errs[:]...)
}
