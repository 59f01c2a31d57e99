package pulls

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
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
}

var updateOp = forge.Write(op.Spec{
	Command:  "pr edit",
	Tool:     "update_pull_request",
	Summary:  "Reopen or edit a pull request, or link it to issues.",
	Doc:      "It leaves out what is so already. Only its author may change the title or the description.",
	Examples: []string{"pr edit 1 --issue 1"},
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
	case in.Title == "" && in.Description == nil && len(in.Issues) == 0:
		return nil, op.Errorf(op.InvalidInput, "no change was asked for").Hintf("give a state, a title, a description or issues")
	}
	repo, pull, err := in.Find(ctx, f)
	if err != nil {
		return nil, err
	}
	id, n, state := repo.Id, pull.Iid, strings.ToUpper(in.State)
	plan := &forge.Plan{Converges: true, Done: func(r *tx.Receipt) (op.Result, error) {
		if r.IsEmpty() {
			return forge.Confirmed(r, "Pull request %d is so already; nothing was sent.", n), nil
		}
		return forge.Confirmed(r, "Updated pull request %d, which is %s.", n, forge.State(cmp.Or(state, pull.State.String()))), nil
	}}
	plan.Add(state != "" && state != pull.State.String(), &pb.MsgSetPullRequestState{Creator: me, RepositoryId: id, Iid: n, State: state, CommentBody: in.Comment})
	plan.Add(in.Title != "" && in.Title != pull.Title, &pb.MsgUpdatePullRequestTitle{Creator: me, RepositoryId: id, Iid: n, Title: in.Title})
	if in.Description != nil {
		plan.Add(*in.Description != pull.Description, &pb.MsgUpdatePullRequestDescription{Creator: me, RepositoryId: id, Iid: n, Description: *in.Description})
	}
	for _, issue := range slices.Compact(slices.Sorted(slices.Values(in.Issues))) {
		plan.Add(!slices.Contains(pb.Numbers(pull.Issues), issue), &pb.MsgLinkPullRequestIssueByIid{Creator: me, RepositoryId: id, PullRequestIid: n, IssueIid: issue})
	}
	if len(in.Issues) > 0 {
		err = warn(ctx, f, repo, pull.Creator, in.Issues)
	}
	return plan, err
}
