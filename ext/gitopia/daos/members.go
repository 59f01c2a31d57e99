package daos

import (
	"cmp"
	"context"
	"strings"
	"time"

	group "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/types/known/timestamppb"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

// Member is someone's place in a DAO, as a caller gives it.
type Member struct {
	Who      string `json:"address" required:"true"`
	Weight   string `json:"weight"`
	Metadata string `json:"metadata"`
}

// UnmarshalText reads the short form: USER or USER:WEIGHT.
func (m *Member) UnmarshalText(text []byte) error {
	m.Who, m.Weight, _ = strings.Cut(string(text), ":")
	return nil
}

func resolve(ctx context.Context, f *forge.Forge, given []Member) ([]*group.MemberRequest, error) {
	return forge.Each(given, func(m Member) (*group.MemberRequest, error) {
		addr, err := f.Person(ctx, m.Who)
		return &group.MemberRequest{Address: addr, Weight: cmp.Or(strings.TrimSpace(m.Weight), "1"), Metadata: m.Metadata}, err
	})
}

// Group names a DAO's group of members.
type Group struct {
	Dao string `json:"dao" cli:"DAO" usage:"its name or address"`
	ID  uint64 `json:"group_id" usage:"its group's id, in place of DAO"`
}

func (g *Group) id(ctx context.Context, f *forge.Forge) (uint64, error) {
	if g.ID != 0 {
		return g.ID, nil
	}
	dao, err := find(ctx, f, g.Dao, "group_id")
	return dao.GetGroupId(), err
}

type member struct {
	GroupID  uint64 `json:"group_id"`
	Address  string `json:"address"`
	Weight   string `json:"weight"`
	Metadata string `json:"metadata"`
	Added    string `json:"added_at"`
}

func newMember(gm *group.GroupMember) (*member, error) {
	m := gm.GetMember()
	return &member{gm.GroupId, m.GetAddress(), m.GetWeight(), m.GetMetadata(), moment(m.GetAddedAt())}, nil
}

func moment(t *timestamppb.Timestamp) string { return t.AsTime().Format(time.RFC3339) }

func (m *member) People() []string { return []string{m.Address} }

func (m *member) Show(p *op.Page, names forge.Names) {
	p.Line("%s\tweight %s\t%s", op.Name.Of(names.Of(m.Address)), m.Weight, text.Line(m.Metadata))
}

type membersInput struct {
	Group
	forge.Paging
}

var membersOp = forge.New(op.Spec{
	Command:  "dao members",
	Tool:     "dao_list_members",
	Summary:  "List a DAO's members.",
	Examples: []string{"dao members acme"},
}, func(ctx context.Context, f *forge.Forge, in *membersInput) (op.Result, error) {
	id, err := in.id(ctx, f)
	if err != nil {
		return nil, err
	}
	return forge.List[*group.GroupMember, *member]{Of: "members", Usual: 100, Page: f.Node.Members(id), View: newMember}.Read(ctx, f, in.Paging)
})

type updateMembersInput struct {
	Group
	Updates []Member `json:"member_updates" cli:"--member," required:"true" help:"weight 0 removes" usage:"USER or USER:WEIGHT; weight 0 removes"`
}

var updateMembersOp = forge.Write(op.Spec{
	Command:     "dao update-members",
	Tool:        "dao_update_members",
	Summary:     "Propose a change of a DAO's members, and vote for it. Needs approval.",
	Doc:         "It takes effect at once if your vote is enough, or if your wallet itself is the group's admin.",
	Examples:    []string{"dao update-members acme --member newcomer", "dao update-members acme --member newcomer:0"},
	Destructive: true,
}, func(ctx context.Context, f *forge.Forge, me string, in *updateMembersInput) (_ *forge.Plan, err error) {
	m := &group.MsgUpdateGroupMembers{}
	if m.GroupId, err = in.id(ctx, f); err != nil {
		return nil, err
	}
	if m.MemberUpdates, err = resolve(ctx, f, in.Updates); err != nil {
		return nil, err
	}
	switch m.Admin, err = f.Node.Admin(ctx, m.GroupId); {
	case err != nil:
		return nil, err
	case m.Admin == me:
		return forge.Sending(forge.Saying("Changed the members of group %d.", m.GroupId), m), nil
	}
	return f.Propose(ctx, me, m.Admin, "Change the members", m)
})
