package issues

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

type updateInput struct {
	Ref
	State           string   `json:"state" enum:"open,closed" usage:"the state to leave it in"`
	Toggle          bool     `json:"toggle_state" cli:"-"`
	Comment         string   `json:"state_comment" cli:"--comment -c" usage:"a comment on the change of state"`
	Title           string   `json:"title" cli:"--title -t" usage:"a new title"`
	Description     *string  `json:"description" cli:"--body -b --body-file< -F" usage:"a new description"`
	AddLabels       []string `json:"add_labels" cli:"--add-label," items:"integer,string" usage:"labels to add"`
	RemoveLabels    []string `json:"remove_labels" cli:"--remove-label," items:"integer,string" usage:"labels to remove"`
	AddAssignees    []string `json:"add_assignees" cli:"--add-assignee," usage:"people to assign"`
	RemoveAssignees []string `json:"remove_assignees" cli:"--remove-assignee," usage:"people to unassign"`
}

type updated struct {
	forge.Sent
	State string `json:"state"`
}

var updateOp = forge.Write(op.Spec{
	Command: "issue edit",
	Tool:    "update_issue",
	Summary: "Close, reopen, edit, label or assign an issue.",
	Doc: "All of it is one transaction, which leaves out what is so already. Only its author may change the title or the\n" +
		"description. Labels and assignees need the role TRIAGE.",
	Examples: []string{"issue edit 1 --add-assignee newcomer --add-label bug"},
}, update)

type stateInput struct {
	Ref
	Comment string `json:"comment" cli:"--comment -c" usage:"say why"`
}

func leaving(state string) func(context.Context, *forge.Forge, string, *stateInput) (*forge.Plan, error) {
	return func(ctx context.Context, f *forge.Forge, me string, in *stateInput) (*forge.Plan, error) {
		return update(ctx, f, me, &updateInput{Ref: in.Ref, State: state, Comment: in.Comment})
	}
}

var closeOp = forge.Write(op.Spec{
	Command:  "issue close",
	Summary:  "Close an issue.",
	Doc:      "That refunds its open bounties, and then needs approval. It is refused while a linked pull request is open.",
	Examples: []string{`issue close 1 --comment "Fixed by the new parser."`},
}, leaving("closed"))

var reopenOp = forge.Write(op.Spec{Command: "issue reopen", Summary: "Reopen an issue.", Examples: []string{"issue reopen 1"}}, leaving("open"))

func (in *updateInput) check() error {
	switch {
	case in.Toggle && in.State != "":
		return op.BadField("toggle_state", "and state cannot both be given")
	case in.Toggle, in.State != "":
		return nil
	case in.Comment != "":
		return op.BadField("state_comment", "needs a change of state").Hintf("comment_on_issue ('issue comment') only comments")
	case in.Title == "" && in.Description == nil && len(slices.Concat(in.AddLabels, in.RemoveLabels, in.AddAssignees, in.RemoveAssignees)) == 0:
		return op.Errorf(op.InvalidInput, "no change was asked for").Hintf("give a state, a title, a description, labels or assignees")
	}
	return nil
}

func update(ctx context.Context, f *forge.Forge, me string, in *updateInput) (*forge.Plan, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	repo, issue, err := in.Find(ctx, f)
	if err != nil {
		return nil, err
	}
	addLabels, removeLabels, labelsErr := changes("labels", issue.Labels, in.AddLabels, in.RemoveLabels,
		func(given []string) ([]uint64, error) { return forge.Labels(repo, given) })
	assign, unassign, peopleErr := changes("assignees", issue.Assignees, in.AddAssignees, in.RemoveAssignees,
		func(given []string) ([]string, error) { return f.People(ctx, given) })
	if err := cmp.Or(labelsErr, peopleErr); err != nil {
		return nil, err
	}
	id, n, isOpen := repo.Id, issue.Iid, issue.State == pb.Issue_OPEN
	toggles := in.Toggle || in.State != "" && isOpen != (in.State == "open")
	plan := &forge.Plan{Converges: !in.Toggle, Done: func(r *tx.Receipt) (op.Result, error) {
		if r.IsEmpty() {
			return &updated{forge.Confirmed(r, "Issue %d is so already; nothing was sent.", n), issue.State.String()}, nil
		}
		now := pb.MsgToggleIssueStateResponse{State: issue.State.String()}
		if toggles {
			err = r.Decode(&now)
		}
		return &updated{forge.Confirmed(r, "Updated issue %d, which is %s.", n, forge.State(now.State)), now.State}, err
	}}
	if in.Toggle || in.State != "" {
		plan.Sets = fmt.Sprintf("the state of issue %d of repository %d", n, id)
	}
	plan.Add(toggles, &pb.MsgToggleIssueState{Creator: me, RepositoryId: id, Iid: n, CommentBody: in.Comment})
	// The chain keeps that comment only on closing.
	plan.Add(toggles && !isOpen && in.Comment != "", &pb.MsgCreateComment{Creator: me, RepositoryId: id, Parent: pb.CommentParent_COMMENT_PARENT_ISSUE, ParentIid: n, Body: in.Comment})
	plan.Add(in.Title != "" && in.Title != issue.Title, &pb.MsgUpdateIssueTitle{Creator: me, RepositoryId: id, Iid: n, Title: in.Title})
	if in.Description != nil {
		plan.Add(*in.Description != issue.Description, &pb.MsgUpdateIssueDescription{Creator: me, RepositoryId: id, Iid: n, Description: *in.Description})
	}
	// Removals come first, to stay within the chain's counts: an issue with a bounty has one assignee.
	plan.Add(removeLabels != nil, &pb.MsgRemoveIssueLabels{Creator: me, RepositoryId: id, Iid: n, LabelIds: removeLabels})
	plan.Add(addLabels != nil, &pb.MsgAddIssueLabels{Creator: me, RepositoryId: id, Iid: n, LabelIds: addLabels})
	plan.Add(unassign != nil, &pb.MsgRemoveIssueAssignees{Creator: me, RepositoryId: id, Iid: n, Assignees: unassign})
	plan.Add(assign != nil, &pb.MsgAddIssueAssignees{Creator: me, RepositoryId: id, Iid: n, Assignees: assign})
	if in.Toggle {
		return plan.ByInput(in)
	}
	return plan, nil
}

// changes returns what is still to be added to a list, and removed from it.
func changes[T comparable](field string, now []T, add, remove []string, resolve func([]string) ([]T, error)) (missing, present []T, _ error) {
	wanted, addErr := resolve(add)
	unwanted, removeErr := resolve(remove)
	for _, item := range wanted {
		if slices.Contains(unwanted, item) {
			return nil, nil, op.BadField(field, "cannot both add and remove %v", item)
		}
		if !slices.Contains(now, item) {
			missing = append(missing, item)
		}
	}
	for _, item := range unwanted {
		if slices.Contains(now, item) {
			present = append(present, item)
		}
	}
	return missing, present, cmp.Or(addErr, removeErr)
}
