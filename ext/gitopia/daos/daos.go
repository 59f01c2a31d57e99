// Package daos holds the operations on DAOs: their members, their treasury, and
// the proposals by which both change.
package daos

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{viewOp, createOp, membersOp, updateMembersOp, spendOp, proposalsOp, proposalOp, proposeOp, voteOp, execOp}

type detail struct {
	Name        string `json:"name"`
	Address     string `json:"address"`
	Description string `json:"description"`
	Avatar      string `json:"avatar_url"`
	Location    string `json:"location"`
	Website     string `json:"website"`
	GroupID     uint64 `json:"group_id"`
	Policy      string `json:"group_policy_address"`
	Rules       Rules  `json:"config"`
	Treasury    string `json:"treasury"`
	Created     int64  `json:"created_at"`
	Updated     int64  `json:"updated_at"`
}

func (d *detail) Show(p *op.Page, _ forge.Names) {
	p.Line("%s", op.Strong.Of(d.Name))
	p.Field("About", d.Description)
	p.Field("Location", d.Location)
	p.Field("Website", d.Website)
	p.Field("Address", d.Address)
	p.Field("Policy", d.Policy)
	p.Field("Treasury", d.Treasury)
	p.Field("By proposal", d.Rules.String())
}

type viewInput struct {
	Dao string `json:"id" cli:"DAO" required:"true" help:"its name or address"`
}

var viewOp = forge.New(op.Spec{
	Command:  "dao view",
	Tool:     "get_dao",
	Summary:  "Show a DAO, its treasury, and what needs a proposal.",
	Examples: []string{"dao view acme"},
}, func(ctx context.Context, f *forge.Forge, in *viewInput) (op.Result, error) {
	dao, err := f.Node.Dao(ctx, strings.TrimSpace(in.Dao))
	if err != nil {
		return nil, err
	}
	policy, policyErr := f.Node.Admin(ctx, dao.GroupId)
	treasury, treasuryErr := f.Node.Balance(ctx, dao.Address)
	c := dao.GetConfig()
	return forge.One(ctx, f, &detail{
		Name: dao.Name, Address: dao.Address, Description: dao.Description, Avatar: dao.AvatarUrl, Location: dao.Location, Website: dao.Website,
		GroupID: dao.GroupId, Policy: policy, Treasury: treasury.String(), Created: dao.CreatedAt, Updated: dao.UpdatedAt,
		Rules: Rules{c.GetRequirePullRequestProposal(), c.GetRequireReleaseProposal(), c.GetRequireCollaboratorProposal(), c.GetRequireRepositoryDeletionProposal()},
	}, "The DAO %s.", dao.Name), cmp.Or(policyErr, treasuryErr)
})

// find returns a DAO that a caller named, as they may instead give another key.
func find(ctx context.Context, f *forge.Forge, name, instead string) (*pb.Dao, error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, op.BadField("dao", "is missing").Hintf("give the DAO's name, or else %s", instead)
	}
	return f.Node.Dao(ctx, name)
}
