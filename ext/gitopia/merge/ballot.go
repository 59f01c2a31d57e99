package merge

import (
	"context"
	"errors"

	group "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/ext/gitopia/forge"
)

// ballot asks for a merge by way of a DAO's proposal.
type ballot struct {
	f             *forge.Forge
	policy, title string

	id      uint64
	receipt *tx.Receipt // empty if nothing was sent
}

// ask makes the proposal, unless there is one for these commits: that it runs, if it has passed.
func (b *ballot) ask(ctx context.Context, direct tx.Request) (asked bool, err error) {
	wanted := direct.Msgs[0].(*pb.MsgInvokeMergePullRequest)
	b.receipt = &tx.Receipt{}
	open, err := b.f.Undecided(ctx, b.policy, func(proposed proto.Message) bool {
		m, ok := proposed.(*pb.MsgInvokeDaoMergePullRequest)
		return ok && m.RepositoryId == wanted.RepositoryId && m.Iid == wanted.Iid && m.BaseCommitSha == wanted.BaseCommitSha
	})
	if err != nil {
		return false, err
	}
	if len(open) > 0 {
		last := open[len(open)-1]
		switch outdated, err := b.f.Outdated(ctx, last); {
		case err != nil:
			return false, err
		case outdated != "":
			b.f.Op.Notify("The votes on proposal %d do not count, as %s.", last.Id, outdated)
		default:
			b.id = last.Id
		}
	}
	if b.id != 0 {
		direct.Msgs = []proto.Message{&group.MsgExec{ProposalId: b.id, Executor: wanted.Creator}}
		b.receipt, err = b.f.Send(ctx, direct)
		if errors.Is(err, tx.ErrNotPassed) {
			b.receipt, err = &tx.Receipt{}, nil
		}
	} else {
		err = b.propose(ctx, direct, wanted)
	}
	if err != nil {
		return false, err
	}
	outcome, err := forge.Outcome(b.receipt, b.id, nil, "")
	return err == nil && outcome.Executed, err
}

func (b *ballot) propose(ctx context.Context, direct tx.Request, m *pb.MsgInvokeMergePullRequest) error {
	plan, err := b.f.ProposeAnew(m.Creator, b.policy, b.title,
		&pb.MsgInvokeDaoMergePullRequest{Admin: b.policy, RepositoryId: m.RepositoryId, Iid: m.Iid, Provider: m.Provider, BaseCommitSha: m.BaseCommitSha})
	if err != nil {
		return err
	}
	direct.Msgs = plan.Msgs
	if b.receipt, err = b.f.Send(ctx, direct); err != nil {
		return err
	}
	var made group.MsgSubmitProposalResponse
	err = b.receipt.Decode(&made)
	b.id = made.ProposalId
	return err
}
