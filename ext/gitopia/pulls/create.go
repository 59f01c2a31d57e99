package pulls

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
)

// CreateInput describes a new pull request.
type CreateInput struct {
	forge.Repo
	Title       string   `json:"title" cli:"--title -t" usage:"default: the branch's goal, or its last commit's subject"`
	Description string   `json:"description" cli:"--body -b --body-file< -F" help:"default: from the checkpoints" usage:"the description; default: written from the branch's checkpoints"`
	Head        string   `json:"head_branch" cli:"--head -H" help:"BRANCH, or OWNER:BRANCH of a fork; default: the checkout's"`
	HeadRepo    string   `json:"head_repo" usage:"the fork as OWNER/NAME, if its owner has several" unlisted:"true"`
	Base        string   `json:"base_branch" cli:"--base -B" usage:"the branch to merge into; default: the default one"`
	Issues      []uint64 `json:"issue_iids" cli:"--issue, -i" help:"issues to link, as a bounty needs"`
	Reviewers   []string `json:"reviewers" cli:"--reviewer, -r" usage:"people to ask for a review"`
	Assignees   []string `json:"assignees" cli:"--assignee, -a" usage:"people to assign"`
	Labels      []string `json:"labels" cli:"--label, -l" items:"integer,string" usage:"labels to give it"`
	Preview     bool     `json:"preview" usage:"show the text, and send nothing"`
	checkout.At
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
		"With no --issue, it links the one that the branch was started from. Labels, assignees and reviewers need the role TRIAGE.\n" + describeDoc,
	Examples: []string{"pr create --preview", `pr create --title "Apply the discount" --issue 1`, `pr create -R acme/widgets --head newcomer:fix -t "Apply the discount"`},
}, Create)

// Create plans a pull request. It writes all that it settled on into the input.
func Create(ctx context.Context, f *forge.Forge, me string, in *CreateInput) (*forge.Plan, error) {
	leave, err := visit(ctx, f, &in.At)
	defer leave()
	if err != nil {
		return nil, err
	}
	base, head, err := in.sides(ctx, f, me)
	if err != nil {
		return nil, err
	}
	// It may be an earlier run's, which sending finds out.
	if open, err := Open(ctx, f, base, in.Base, head, in.Head); err == nil && open != nil {
		f.Op.Notify("Pull request %d is open for these branches. A push adds to it, and 'git gitopia pr edit %[1]d --refresh' (update_pull_request) renews its description.", open.Iid)
	}
	return in.Plan(ctx, f, me, base, head, "")
}

// Plan is [Create] once the sides are settled. Coming is the message of a commit
// that will be pushed first, if there is one.
func (in *CreateInput) Plan(ctx context.Context, f *forge.Forge, me string, base, head *pb.Repository, coming string) (*forge.Plan, error) {
	w, err := findWork(ctx, f, base, head, in.Head, nil)
	if w != nil && err == nil {
		err = in.fillIn(ctx, f, w, head, coming)
	}
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(in.Title) == "":
		return nil, op.BadField("title", "is needed, as no clone of the branch tells it").Hintf("give one, or the clone as repo_path")
	}
	m := &pb.MsgCreatePullRequest{
		Creator: me, Title: in.Title, Description: in.Description, IssueIids: in.Issues,
		HeadRepositoryId: head.Address(), HeadBranch: in.Head, BaseRepositoryId: base.Address(), BaseBranch: in.Base,
	}
	var errs [4]error
	m.LabelIds, errs[0] = forge.Labels(base, in.Labels)
	m.Reviewers, errs[1] = f.People(ctx, in.Reviewers)
	m.Assignees, errs[2] = f.People(ctx, in.Assignees)
	errs[3] = Warn(ctx, f, base, me, in.Issues)
	if in.Preview {
		return preview(in.Title, in.Description, in.Issues), cmp.Or(errs[:]...)
	}
	return forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		var made pb.MsgCreatePullRequestResponse
		err := r.Decode(&made)
		if err == nil {
			w.link(ctx, f, Address(ctx, f, base, "pulls", made.Iid))
		}
		url := in.URL("pulls", made.Iid)
		return &Created{forge.Confirmed(r, "Opened pull request %d: %s", made.Iid, url), made.Iid, url}, err
	}, m), cmp.Or(errs[:]...)
}

// fillIn takes what was not given from the work on the branch.
func (in *CreateInput) fillIn(ctx context.Context, f *forge.Forge, w *work, head *pb.Repository, coming string) error {
	if coming == "" {
		pushed, err := f.Node.Branch(ctx, head, in.Head)
		if err != nil {
			return err
		}
		if tip := w.Commit(ctx, "refs/heads/"+in.Head); tip != "" && tip != pushed.Sha {
			f.Op.Notify("%s is at %.8s here, and the pull request has %.8s; 'git gitopia push' (git_push) sends new commits.", in.Head, tip, pushed.Sha)
		}
		coming = w.Subject(ctx, pushed.Sha)
	}
	if strings.TrimSpace(in.Title) == "" {
		in.Title = handoff.Title(cmp.Or(w.Goal, coming), maxTitle)
	}
	if len(in.Issues) == 0 && w.issue > 0 {
		in.Issues = []uint64{w.issue}
	}
	if in.Description != "" {
		return nil
	}
	var err error
	in.Description, err = w.compose(f, "", in.Issues)
	return err
}

// Open returns the open pull request between two branches, or nil.
func Open(ctx context.Context, f *forge.Forge, base *pb.Repository, baseBranch string, head *pb.Repository, headBranch string) (*pb.PullRequest, error) {
	found, err := f.Node.PullRequests(base, &pb.PullRequestOptions{State: "OPEN"}).Where(func(p *pb.PullRequest) bool {
		return p.GetHead().GetRepositoryId() == head.Id && p.GetHead().GetBranch() == headBranch && p.GetBase().GetBranch() == baseBranch
	})(ctx, 0, 1)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}
