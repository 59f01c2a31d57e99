package issues

import (
	"context"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

type createInput struct {
	forge.Repo
	Title       string   `json:"title" cli:"--title -t" required:"true" usage:"one line"`
	Description string   `json:"description" cli:"--body -b --body-file< -F" usage:"the description"`
	Labels      []string `json:"labels" cli:"--label, -l" items:"integer,string" usage:"labels to give it"`
	Assignees   []string `json:"assignees" cli:"--assignee, -a" usage:"people to assign"`
}

type created struct {
	forge.Sent
	Number uint64 `json:"issue_iid,string"`
	URL    string `json:"url"`
}

var createOp = forge.Write(op.Spec{
	Command:  "issue create",
	Tool:     "create_issue",
	Summary:  "Open an issue.",
	Doc:      "Labels and assignees need the role TRIAGE.",
	Examples: []string{`issue create --title "The total is wrong" --body "It ignores the discount." --label bug`},
}, func(ctx context.Context, f *forge.Forge, me string, in *createInput) (*forge.Plan, error) {
	id, err := f.Locate(ctx, &in.Repo)
	if err != nil {
		return nil, err
	}
	m := &pb.MsgCreateIssue{Creator: me, RepositoryId: id, Title: in.Title, Description: in.Description}
	// Without labels, this can follow the repository's creation in a batch.
	if len(in.Labels) > 0 {
		repo, err := f.Repository(ctx, &in.Repo)
		if err == nil {
			m.LabelIds, err = forge.Labels(repo, in.Labels)
		}
		if err != nil {
			return nil, err
		}
	}
	m.Assignees, err = f.People(ctx, in.Assignees)
	return forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		var made pb.MsgCreateIssueResponse
		err := r.Decode(&made)
		url := in.URL("issues", made.Iid)
		return &created{forge.Confirmed(r, "Opened issue %d: %s", made.Iid, url), made.Iid, url}, err
	}, m), err
})
