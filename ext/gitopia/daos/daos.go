// Package daos holds the operations on DAOs: their members, their treasury, and
// the proposals by which both change.
package daos

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	group "cosmossdk.io/api/cosmos/group/v1"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{viewOp, createOp, membersOp, updateMembersOp, spendOp, proposalsOp, proposalOp, proposeOp, voteOp, execOp}

// Rules say what a DAO's members may do only by proposal.
type Rules struct {
	Merges        bool `json:"require_pull_request_proposal"`
	Releases      bool `json:"require_release_proposal"`
	Collaborators bool `json:"require_collaborator_proposal"`
	Deletions     bool `json:"require_repository_deletion_proposal"`
}

var ruleNames = []string{"merges", "releases", "collaborators", "deletions"}

func (r *Rules) switches() []*bool {
	return []*bool{&r.Merges, &r.Releases, &r.Collaborators, &r.Deletions}
}

// UnmarshalText reads the short form, such as "merges,releases".
func (r *Rules) UnmarshalText(text []byte) error {
	for _, word := range op.SplitList(strings.ToLower(string(text))) {
		i := slices.Index(ruleNames, word)
		if i < 0 {
			return fmt.Errorf("must be some of %s, not %.40q", strings.Join(ruleNames, ", "), word)
		}
		*r.switches()[i] = true
	}
	return nil
}

func (r *Rules) String() string {
	var on []string
	for i, required := range r.switches() {
		if *required {
			on = append(on, ruleNames[i])
		}
	}
	return strings.Join(on, ", ")
}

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

// find returns a DAO that a caller named, as they may instead give another key.
func find(ctx context.Context, f *forge.Forge, name, instead string) (*pb.Dao, error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, op.BadField("dao", "is missing").Hintf("give the DAO's name, or else %s", instead)
	}
	return f.Node.Dao(ctx, name)
}

type spendInput struct {
	Dao       string       `json:"dao" cli:"DAO" required:"true" usage:"its name or address"`
	Recipient string       `json:"recipient" cli:"RECIPIENT" required:"true" usage:"a user, a DAO or an address"`
	Amount    []forge.Coin `json:"amount" cli:"AMOUNT..." required:"true" items:"object,string" help:"such as [\"5LORE\"]" usage:"such as 5LORE"`
}

var spendOp = forge.Write(op.Spec{
	Command:  "dao spend",
	Tool:     "dao_treasury_spend",
	Summary:  "Propose a payment from a DAO's treasury, and vote for it. Needs approval.",
	Examples: []string{"dao spend acme newcomer 5LORE"},
}, func(ctx context.Context, f *forge.Forge, me string, in *spendInput) (*forge.Plan, error) {
	amount, amountErr := forge.Amount(in.Amount)
	recipient, recipientErr := f.Person(ctx, in.Recipient)
	dao, err := f.Node.Dao(ctx, strings.TrimSpace(in.Dao))
	if err := cmp.Or(amountErr, recipientErr, err); err != nil {
		return nil, err
	}
	policy, err := f.Node.Admin(ctx, dao.GroupId)
	if err != nil {
		return nil, err
	}
	return f.Propose(me, policy, fmt.Sprintf("Pay %s to %s", node.Coins(amount), f.Node.Name(ctx, recipient)),
		&pb.MsgDaoTreasurySpend{Admin: policy, Id: dao.Address, Recipient: recipient, Amount: amount})
})
