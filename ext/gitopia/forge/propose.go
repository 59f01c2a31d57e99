package forge

import (
	"context"
	"fmt"

	group "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// Proposed is the result of a write that makes, votes on or runs a proposal.
type Proposed struct {
	Sent
	ID       uint64 `json:"proposal_id"`
	Executed bool   `json:"executed"`
}

// Gate returns the policy that must sign a change to a repository, or "" if it
// has no DAO whose rules require a proposal for that.
func (f *Forge) Gate(ctx context.Context, repo *pb.Repository, requires func(*pb.DaoConfig) bool) (policy string, _ error) {
	if repo.GetOwner().GetType() != pb.OwnerType_DAO {
		return "", nil
	}
	dao, err := f.Node.Dao(ctx, repo.Owner.Id)
	if err != nil || !requires(dao.GetConfig()) {
		return "", err
	}
	return f.Node.Admin(ctx, dao.GroupId)
}

// Undecided returns a policy's proposals that can still run, and whose only
// message is a wanted one.
func (f *Forge) Undecided(ctx context.Context, policy string, wanted func(proto.Message) bool) ([]*group.Proposal, error) {
	return f.Node.Proposals(policy).Where(func(p *group.Proposal) bool {
		live := p.Status == group.ProposalStatus_PROPOSAL_STATUS_SUBMITTED || p.Status == group.ProposalStatus_PROPOSAL_STATUS_ACCEPTED
		return live && p.ExecutorResult == group.ProposalExecutorResult_PROPOSAL_EXECUTOR_RESULT_NOT_RUN &&
			len(p.Messages) == 1 && wanted(msg.Unpack(p.Messages)[0])
	}).All(ctx)
}

// Propose is [Forge.ProposeAnew], unless the same proposal is undecided: a second
// would split the votes, or else do the thing twice.
func (f *Forge) Propose(ctx context.Context, me, policy, title string, m proto.Message) (*Plan, error) {
	plan, err := f.ProposeAnew(me, policy, title, m)
	if err != nil {
		return nil, err
	}
	same, err := f.Undecided(ctx, policy, func(other proto.Message) bool { return proto.Equal(other, m) })
	if len(same) == 0 || err != nil {
		return plan, err
	}
	known, id := tx.Request{Identity: plan.Known()}, same[0].Id
	if me != tx.Nobody { // it may be that of an earlier run, which did not see it land
		_, err = f.Resume(ctx, known)
	}
	return &Plan{Request: known, Done: func(*tx.Receipt) (op.Result, error) {
		return Outcome(&tx.Receipt{}, id, nil, "Proposal %d asks for this already, so no other was made.", id)
	}}, err
}

// ProposeAnew plans a proposal of a message that a DAO's policy signs. It votes
// for it, and runs it at once if that vote is enough.
func (f *Forge) ProposeAnew(me, policy, title string, m proto.Message) (*Plan, error) {
	title = text.Clip(title, 255)
	return f.Submit(&group.MsgSubmitProposal{GroupPolicyAddress: policy, Proposers: []string{me}, Title: title, Summary: title, Exec: group.Exec_EXEC_TRY}, []proto.Message{m})
}

// Submit plans a proposal, which is to carry the messages.
func (f *Forge) Submit(proposal *group.MsgSubmitProposal, msgs []proto.Message) (_ *Plan, err error) {
	f.mask(msgs)
	proposal.Messages, err = msg.Pack(msgs...)
	return Sending(func(r *tx.Receipt) (op.Result, error) {
		var made group.MsgSubmitProposalResponse
		if err := r.Decode(&made); err != nil {
			return nil, err
		}
		return Outcome(r, made.ProposalId, msgs, "Made proposal %d.", made.ProposalId)
	}, proposal), err
}

// Outdated says why a proposal to merge no longer stands for what was proposed,
// or returns "". Its message names no commit of the pull request, so running it
// would merge whatever has been pushed since.
func (f *Forge) Outdated(ctx context.Context, p *group.Proposal) (why string, _ error) {
	for _, m := range msg.Unpack(p.GetMessages()) {
		merge, ok := m.(*pb.MsgInvokeDaoMergePullRequest)
		if !ok {
			continue
		}
		head, err := f.Node.Head(ctx, merge.RepositoryId, merge.Iid)
		if err != nil {
			return "", err
		}
		if head.GetUpdatedAt() > p.GetSubmitTime().GetSeconds() {
			return fmt.Sprintf("pull request %d has been pushed to since it was proposed", merge.Iid), nil
		}
	}
	return "", nil
}

// Outcome tells what became of a proposal that carries msgs. One whose messages
// failed is an error, though its transaction succeeded.
func Outcome(r *tx.Receipt, id uint64, msgs []proto.Message, format string, args ...any) (*Proposed, error) {
	out := &Proposed{Sent: Confirmed(r, format, args...), ID: id}
	switch result, log := r.Execution(); result {
	case tx.RunError:
		return nil, op.Errorf(node.Failed, "proposal %d passed, but failed to run: %s", id, log).With(out).
			Hintf("once the cause is mended, 'git gitopia dao exec %d' runs it again", id)
	case tx.Ran:
		out.Executed = true
		out.Message += " It has passed and run."
		for _, m := range msgs {
			if merge, ok := m.(*pb.MsgInvokeDaoMergePullRequest); ok {
				out.Message += fmt.Sprintf(" Pull request %d is not merged until this wallet runs 'git gitopia pr merge %[1]d' (merge_pull_request).", merge.Iid)
			}
		}
	default:
		out.Message += fmt.Sprintf(" It has not run: other members vote with 'git gitopia dao vote %d yes --exec-try', and 'dao exec %[1]d' runs it once it has passed.", id)
	}
	return out, nil
}
