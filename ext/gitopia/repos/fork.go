package repos

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

type forkInput struct {
	forge.Target
	ForkName        string `json:"fork_name" usage:"the fork's name; default: the same"`
	ForkDescription string `json:"fork_description" usage:"what the fork is for"`
	Branch          string `json:"branch" usage:"copy only this branch"`
	ForkOwner       string `json:"fork_owner" usage:"a DAO to own the fork; default: you"`
}

type forked struct {
	forge.Sent
	ID       uint64 `json:"fork_id"`
	Owner    string `json:"fork_owner"`
	Name     string `json:"fork_name"`
	CloneURL string `json:"clone_url"`
}

var forkOp = forge.Write(op.Spec{
	Command:  "repo fork",
	Tool:     "fork_repository",
	Summary:  "Fork a repository, to contribute without the right to push.",
	Doc:      "The fork gets the branches, but not the tags.",
	Examples: []string{"repo fork acme/widgets"},
}, func(ctx context.Context, f *forge.Forge, me string, in *forkInput) (*forge.Plan, error) {
	repo, err := f.Repository(ctx, in.Meant())
	if err != nil {
		return nil, err
	}
	if !repo.AllowForking {
		return nil, op.Errorf(node.Denied, "forking is off for %s", in.Meant()).
			Hintf("an admin can turn it on with 'git gitopia repo forking --allow' (toggle_repository_forking)")
	}
	owner, err := f.Node.Address(ctx, cmp.Or(strings.TrimSpace(in.ForkOwner), me))
	name := cmp.Or(strings.TrimSpace(in.ForkName), repo.Name)
	return forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		var made pb.MsgForkRepositoryResponse
		err := r.Decode(&made)
		fork := forge.Repo{Owner: f.Node.Name(ctx, owner), Name: name}
		return &forked{forge.Confirmed(r, "Forked %s as %s.", in.Meant(), fork.CloneURL()), made.Id, fork.Owner, name, fork.CloneURL()}, err
	}, &pb.MsgForkRepository{
		Creator: me, RepositoryId: repo.Address(), Owner: owner,
		ForkRepositoryName: name, ForkRepositoryDescription: in.ForkDescription, Branch: in.Branch,
	}), err
})

type forkingInput struct {
	forge.Target
	Allow *bool `json:"allow" cli:"--allow !--deny" help:"set it, in place of toggling" usage:"turn it on, if it is off"`
}

type forking struct {
	forge.Sent
	Allowed bool `json:"allow_forking"`
}

var forkingOp = forge.Write(op.Spec{
	Command:  "repo forking",
	Tool:     "toggle_repository_forking",
	Summary:  "Turn forking on or off. It starts off.",
	Examples: []string{"repo forking --allow"},
}, func(ctx context.Context, f *forge.Forge, me string, in *forkingInput) (*forge.Plan, error) {
	repo, err := f.Repository(ctx, in.Meant())
	if err != nil {
		return nil, err
	}
	plan := &forge.Plan{Converges: in.Allow != nil, Sets: fmt.Sprintf("the forking of repository %d", repo.Id), Done: func(r *tx.Receipt) (op.Result, error) {
		now := pb.MsgToggleRepositoryForkingResponse{AllowForking: repo.AllowForking}
		if !r.IsEmpty() {
			err = r.Decode(&now)
		}
		return &forking{forge.Confirmed(r, "Forking is %s for %s.", onOrOff(now.AllowForking), in.Meant()), now.AllowForking}, err
	}}
	plan.Add(in.Allow == nil || *in.Allow != repo.AllowForking, &pb.MsgToggleRepositoryForking{Creator: me, RepositoryId: repo.Address()})
	return plan, nil
})
