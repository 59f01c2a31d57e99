package repos

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/users"
)

// CreateInput describes a new repository.
type CreateInput struct {
	Name         string `json:"name" cli:"NAME" required:"true" usage:"its name, or OWNER/NAME"`
	Description  string `json:"description" cli:"--description -d" usage:"what it is for"`
	Owner        string `json:"owner_id" cli:"--owner" help:"a DAO; default: you"`
	AllowForking bool   `json:"allow_forking" usage:"let anyone fork it, as outsiders must to contribute"`
}

// Created is a repository that was made.
type Created struct {
	forge.Sent
	URL      string `json:"url"`
	CloneURL string `json:"clone_url"`
}

var createOp = forge.Write(op.Spec{
	Command:  "repo create",
	Tool:     "create_repo",
	Summary:  "Create an empty repository.",
	Examples: []string{`repo create widgets -d "Small parts" --allow-forking`, "repo create acme/widgets"},
}, Create)

// Create plans a repository. It writes an owner that was not the user into the input.
func Create(ctx context.Context, f *forge.Forge, me string, in *CreateInput) (_ *forge.Plan, err error) {
	if in.Name = strings.TrimSpace(in.Name); in.Owner == "" && strings.Contains(in.Name, "/") {
		if in.Owner, in.Name, err = forge.ParseRepo(in.Name); err != nil {
			return nil, err
		}
	}
	in.Owner = cmp.Or(strings.TrimSpace(in.Owner), users.ActiveDao(f).GetName())
	owner, err := f.Node.Address(ctx, cmp.Or(in.Owner, me))
	if err != nil {
		return nil, err
	}
	plan := forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		repo := forge.Repo{Owner: f.Node.Name(ctx, owner), Name: in.Name}
		return &Created{forge.Confirmed(r, "Created %s.", repo.CloneURL()), repo.URL("", 0), repo.CloneURL()}, nil
	}, &pb.MsgCreateRepository{Creator: me, Name: in.Name, Owner: owner, Description: in.Description})
	plan.Add(in.AllowForking, &pb.MsgToggleRepositoryForking{Creator: me, RepositoryId: &pb.RepositoryId{Id: owner, Name: in.Name}})
	return plan, nil
}
