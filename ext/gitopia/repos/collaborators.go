package repos

import (
	"context"
	"fmt"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

type collaborator struct {
	Address string `json:"address"`
	Role    string `json:"role"`
}

func (c *collaborator) People() []string { return []string{c.Address} }

func (c *collaborator) Show(p *op.Page, names forge.Names) {
	p.Line("%s\t%s", op.Name.Of(names.Of(c.Address)), strings.ToLower(c.Role))
}

var collaboratorsOp = listing(
	op.Spec{Command: "collaborator list", Tool: "list_collaborators", Summary: "List who has a role in a repository."},
	forge.List[*pb.RepositoryCollaborator, *collaborator]{Of: "collaborators", Usual: 100, View: func(c *pb.RepositoryCollaborator) (*collaborator, error) {
		return &collaborator{c.Id, c.Permission.String()}, nil
	}},
	func(_ *node.Client, repo *pb.Repository) node.Page[*pb.RepositoryCollaborator] {
		return node.PageOf(repo.Collaborators)
	},
)

// Member names a collaborator.
type Member struct {
	forge.Repo
	User string `json:"user" cli:"USER" required:"true" usage:"a name or an address"`
}

// find returns the repository, the user's address, and the policy that must sign, if one must.
func (in *Member) find(ctx context.Context, f *forge.Forge) (repo *pb.Repository, user, policy string, err error) {
	if repo, err = f.Repository(ctx, &in.Repo); err != nil {
		return nil, "", "", err
	}
	if user, err = f.Person(ctx, in.User); err == nil {
		policy, err = f.Gate(ctx, repo, (*pb.DaoConfig).GetRequireCollaboratorProposal)
	}
	return repo, user, policy, err
}

type admitInput struct {
	Member
	Role string `json:"role" default:"WRITE" enum:"READ,TRIAGE,WRITE,MAINTAIN,ADMIN" usage:"what they may do"`
}

var admitOp = forge.Write(op.Spec{
	Command:  "collaborator add",
	Tool:     "set_collaborator",
	Summary:  "Give someone a role in a repository. Needs approval.",
	Doc:      "TRIAGE may assign and label, WRITE may push and release, and only ADMIN may merge. A DAO may require a proposal.",
	Examples: []string{"collaborator add newcomer --role triage"},
}, func(ctx context.Context, f *forge.Forge, me string, in *admitInput) (*forge.Plan, error) {
	switch repo, user, policy, err := in.find(ctx, f); {
	case err != nil:
		return nil, err
	case policy != "":
		return f.Propose(ctx, me, policy, fmt.Sprintf("Give %s the role %s in %s", in.User, in.Role, repo.Name),
			&pb.MsgUpdateDaoRepositoryCollaborator{Admin: policy, RepositoryId: repo.Address(), User: user, Role: in.Role})
	default:
		return forge.Sending(forge.Saying("%s has the role %s in %s.", in.User, in.Role, &in.Repo),
			&pb.MsgUpdateRepositoryCollaborator{Creator: me, RepositoryId: repo.Address(), User: user, Role: in.Role}), nil
	}
})

var dismissOp = forge.Write(op.Spec{
	Command:     "collaborator remove",
	Tool:        "remove_collaborator",
	Summary:     "Take away someone's role. Needs approval.",
	Examples:    []string{"collaborator remove newcomer"},
	Destructive: true,
}, func(ctx context.Context, f *forge.Forge, me string, in *Member) (*forge.Plan, error) {
	switch repo, user, policy, err := in.find(ctx, f); {
	case err != nil:
		return nil, err
	case policy != "":
		return f.Propose(ctx, me, policy, fmt.Sprintf("Remove %s from %s", in.User, repo.Name),
			&pb.MsgRemoveDaoRepositoryCollaborator{Admin: policy, RepositoryId: repo.Address(), User: user})
	default:
		return forge.Sending(forge.Saying("%s has no role in %s now.", in.User, &in.Repo),
			&pb.MsgRemoveRepositoryCollaborator{Creator: me, RepositoryId: repo.Address(), User: user}), nil
	}
})
