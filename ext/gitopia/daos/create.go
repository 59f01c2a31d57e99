package daos

import (
	"cmp"
	"context"
	"slices"

	group "cosmossdk.io/api/cosmos/group/v1"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

type createInput struct {
	Name        string   `json:"name" cli:"NAME" required:"true" usage:"3 to 39 letters, digits and hyphens"`
	Description string   `json:"description" cli:"--description -d" usage:"what it is for"`
	Avatar      string   `json:"avatar_url" usage:"the https address of its picture"`
	Location    string   `json:"location" usage:"where it is"`
	Website     string   `json:"website" usage:"its web address"`
	Members     []Member `json:"members" cli:"--member," help:"default: you alone" usage:"USER or USER:WEIGHT; name yourself too; default: you alone"`
	Period      string   `json:"voting_period" default:"2" help:"hours" usage:"how many hours a vote lasts"`
	Share       string   `json:"percentage" default:"0.50" usage:"the share of all weight that passes a proposal"`
	Rules       *Rules   `json:"config" cli:"--require" complete:"merges,releases,collaborators,deletions" usage:"what needs a proposal: merges, releases, collaborators, deletions"`
}

type created struct {
	forge.Sent
	Name    string `json:"dao_name"`
	Address string `json:"address"`
}

var createOp = forge.Write(op.Spec{
	Command:  "dao create",
	Tool:     "create_dao",
	Summary:  "Create a DAO, which can own repositories and a treasury.",
	Doc:      "Each member has every right in its repositories, except for what --require leaves to proposals.",
	Examples: []string{"dao create acme --member @me --member newcomer:2 --require merges,releases"},
}, func(ctx context.Context, f *forge.Forge, me string, in *createInput) (*forge.Plan, error) {
	members, err := resolve(ctx, f, in.Members)
	if len(in.Members) == 0 {
		members = []*group.MemberRequest{{Address: me, Weight: "1"}}
	}
	if err == nil && !slices.ContainsFunc(members, func(m *group.MemberRequest) bool { return m.Address == me }) {
		f.Op.Notify("You are not among the members, so you will have no say in %s.", in.Name)
	}
	rules := cmp.Or(in.Rules, &Rules{})
	return forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		var made pb.MsgCreateDaoResponse
		err := r.Decode(&made)
		return &created{forge.Confirmed(r, "Created the DAO %s, whose treasury is %s.", in.Name, made.Id), in.Name, made.Id}, err
	}, &pb.MsgCreateDao{
		Creator: me, Name: in.Name, Description: in.Description, AvatarUrl: in.Avatar, Location: in.Location, Website: in.Website,
		Members: members, VotingPeriod: in.Period, Percentage: in.Share,
		Config: &pb.DaoConfig{
			RequirePullRequestProposal: rules.Merges, RequireReleaseProposal: rules.Releases,
			RequireCollaboratorProposal: rules.Collaborators, RequireRepositoryDeletionProposal: rules.Deletions,
		},
	}), err
})
