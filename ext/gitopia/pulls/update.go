package pulls

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
)

// UpdateInput is changes to a pull request.
type UpdateInput struct {
	Ref
	State       string   `json:"state" enum:"open,closed" usage:"the state to leave it in"`
	Comment     string   `json:"state_comment" cli:"--comment -c" usage:"a comment on the change of state"`
	Title       string   `json:"title" cli:"--title -t" usage:"a new title"`
	Description *string  `json:"description" cli:"--body -b --body-file< -F" usage:"a new description"`
	Issues      []uint64 `json:"issue_iids" cli:"--issue, -i" help:"issues to link"`
	Refresh     bool     `json:"refresh" help:"rewrite the description's generated parts from the checkpoints"`
	Preview     bool     `json:"preview" usage:"show the text, and send nothing"`
	checkout.At
}

var updateOp = forge.Write(op.Spec{
	Command:  "pr edit",
	Tool:     "update_pull_request",
	Summary:  "Reopen or edit a pull request, or link it to issues.",
	Doc:      "It leaves out what is so already. Only its author may change the title or the description.\n" + describeDoc,
	Examples: []string{"pr edit 1 --issue 1", "pr edit 1 --refresh"},
}, Update)

type stateInput struct {
	Ref
	Comment string `json:"comment" cli:"--comment -c" usage:"say why"`
}

func leaving(state string) func(context.Context, *forge.Forge, string, *stateInput) (*forge.Plan, error) {
	return func(ctx context.Context, f *forge.Forge, me string, in *stateInput) (*forge.Plan, error) {
		return Update(ctx, f, me, &UpdateInput{Ref: in.Ref, State: state, Comment: in.Comment})
	}
}

var closeOp = forge.Write(op.Spec{
	Command:  "pr close",
	Tool:     "close_pull_request",
	Summary:  "Close a pull request without merging.",
	Examples: []string{`pr close 1 --comment "Replaced by a smaller change."`},
}, leaving("closed"))

var reopenOp = forge.Write(op.Spec{Command: "pr reopen", Summary: "Reopen a pull request.", Examples: []string{"pr reopen 1"}}, leaving("open"))

// Update plans changes to a pull request.
func Update(ctx context.Context, f *forge.Forge, me string, in *UpdateInput) (*forge.Plan, error) {
	switch {
	case in.State != "":
	case in.Comment != "":
		return nil, op.BadField("state_comment", "needs a change of state").Hintf("comment_on_pull_request ('pr comment') only comments")
	case in.Title == "" && in.Description == nil && len(in.Issues) == 0 && !in.Refresh:
		return nil, op.Errorf(op.InvalidInput, "no change was asked for").Hintf("give a state, a title, a description, issues or refresh")
	}
	leave, err := visit(ctx, f, &in.At)
	defer leave()
	if err != nil {
		return nil, err
	}
	repo, pull, err := in.Find(ctx, f)
	if err != nil {
		return nil, err
	}
	description, linked := *cmp.Or(in.Description, &pull.Description), slices.Concat(pb.Numbers(pull.Issues), in.Issues)
	if in.Refresh {
		if description, err = refresh(ctx, f, repo, pull, description, linked); err != nil {
			return nil, err
		}
	}
	if in.Preview {
		return preview(cmp.Or(in.Title, pull.Title), description, linked), nil
	}
	id, n, state := repo.Id, pull.Iid, strings.ToUpper(in.State)
	plan := &forge.Plan{Converges: true, Done: func(r *tx.Receipt) (op.Result, error) {
		if r.IsEmpty() {
			return forge.Confirmed(r, "Pull request %d is so already; nothing was sent.", n), nil
		}
		return forge.Confirmed(r, "Updated pull request %d, which is %s.", n, forge.State(cmp.Or(state, pull.State.String()))), nil
	}}
	plan.Add(state != "" && state != pull.State.String(), &pb.MsgSetPullRequestState{Creator: me, RepositoryId: id, Iid: n, State: state, CommentBody: in.Comment})
	// The chain keeps that comment only on closing.
	plan.Add(state == pb.PullRequest_OPEN.String() && pull.State == pb.PullRequest_CLOSED && in.Comment != "",
		&pb.MsgCreateComment{Creator: me, RepositoryId: id, Parent: pb.CommentParent_COMMENT_PARENT_PULL_REQUEST, ParentIid: n, Body: in.Comment})
	plan.Add(in.Title != "" && in.Title != pull.Title, &pb.MsgUpdatePullRequestTitle{Creator: me, RepositoryId: id, Iid: n, Title: in.Title})
	plan.Add(description != pull.Description, &pb.MsgUpdatePullRequestDescription{Creator: me, RepositoryId: id, Iid: n, Description: description})
	for _, issue := range slices.Compact(slices.Sorted(slices.Values(in.Issues))) {
		plan.Add(!slices.Contains(pb.Numbers(pull.Issues), issue), &pb.MsgLinkPullRequestIssueByIid{Creator: me, RepositoryId: id, PullRequestIid: n, IssueIid: issue})
	}
	if len(in.Issues) > 0 {
		err = Warn(ctx, f, repo, pull.Creator, in.Issues)
	}
	return plan, err
}

// refresh writes the story of a pull request's branch into a description.
func refresh(ctx context.Context, f *forge.Forge, base *pb.Repository, pull *pb.PullRequest, description string, linked []uint64) (string, error) {
	head, err := f.Node.RepositoryByID(ctx, pull.GetHead().GetRepositoryId())
	if err != nil {
		return "", err
	}
	w, err := findWork(ctx, f, base, head, pull.GetHead().GetBranch(), pull)
	if w == nil || err != nil {
		return "", cmp.Or(err, error(op.Errorf(checkout.NotRepository, "a refresh needs a clone of %s", f.Node.Title(ctx, head)).Hintf("run it in one, or give that as repo_path")))
	}
	return w.compose(f, description, linked)
}
