package merge

import (
	"context"
	"errors"
	"slices"

	group "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/msg"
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
	open, err := b.f.Node.Proposals(b.policy).Where(func(p *group.Proposal) bool { return isOpenFor(p, wanted) }).All(ctx)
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
	plan, err := b.f.Propose(m.Creator, b.policy, b.title,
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

// isOpenFor reports whether a proposal asks for this merge and nothing else, and
// can still run.
func isOpenFor(p *group.Proposal, wanted *pb.MsgInvokeMergePullRequest) bool {
	live := []group.ProposalStatus{group.ProposalStatus_PROPOSAL_STATUS_SUBMITTED, group.ProposalStatus_PROPOSAL_STATUS_ACCEPTED}
	if len(p.Messages) != 1 || !slices.Contains(live, p.Status) || p.ExecutorResult != group.ProposalExecutorResult_PROPOSAL_EXECUTOR_RESULT_NOT_RUN {
		return false
	}
	m, ok := msg.Unpack(p.Messages)[0].(*pb.MsgInvokeDaoMergePullRequest)
	return ok && m.RepositoryId == wanted.RepositoryId && m.Iid == wanted.Iid && m.BaseCommitSha == wanted.BaseCommitSha
}
