package tx

import (
	"context"
	"fmt"
	"slices"
	"strings"

	group "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
)

// Risk is something that a request does beyond costing a fee. It needs a
// person's approval, or an allowance.
type Risk struct {
	// Text is a sentence without its full stop. It is what a person approves, so
	// it names every sum and address.
	Text    string
	Coins   coin.Coins // what it counts for against the allowance
	Control bool       // no allowance covers it
}

// Texts returns what the risks say.
func Texts(risks []Risk) (texts []string) {
	for _, r := range risks {
		texts = append(texts, r.Text)
	}
	return texts
}

func total(risks []Risk) (sum coin.Coins) {
	for _, r := range risks {
		sum = sum.Add(r.Coins)
	}
	return sum
}

// outlay is what messages take from the signer's own balance.
func outlay(msgs []proto.Message) (sum coin.Coins) {
	for _, m := range msgs {
		if bounty, ok := m.(*pb.MsgCreateBounty); ok {
			sum = sum.Add(node.Coins(bounty.Amount))
		}
	}
	return sum
}

func has[T proto.Message](msgs []proto.Message) bool {
	return slices.ContainsFunc(msgs, func(m proto.Message) bool { _, ok := m.(T); return ok })
}

// Risks finds what messages would move or give away, on the chain as it is now.
// It looks into the proposals that they make, vote for or run.
func Risks(ctx context.Context, n *node.Client, msgs []proto.Message) ([]Risk, error) {
	in := &inspector{ctx: ctx, node: n}
	for _, m := range msgs {
		in.inspect(m)
	}
	return in.risks, in.err
}

// inspector keeps its first error, as a lookup that fails must not hide a risk.
type inspector struct {
	ctx   context.Context
	node  *node.Client
	risks []Risk
	err   error
}

func (in *inspector) failed(err error) bool {
	if in.err == nil {
		in.err = err
	}
	return err != nil
}

func (in *inspector) moves(coins coin.Coins, format string, args ...any) {
	in.risks = append(in.risks, Risk{Text: fmt.Sprintf(format, args...), Coins: coins})
}

func (in *inspector) controls(format string, args ...any) {
	in.risks = append(in.risks, Risk{Text: fmt.Sprintf(format, args...), Control: true})
}

func (in *inspector) inspect(m proto.Message) {
	switch m := m.(type) {
	case *pb.MsgCreateBounty:
		coins := node.Coins(m.Amount)
		in.moves(coins, "Put %s in escrow as a bounty on %s", coins, in.issue(m.RepositoryId, m.ParentIid))
	case *pb.MsgCreateIssue:
		if coins := node.Coins(m.BountyAmount); len(m.BountyAmount) > 0 {
			in.moves(coins, "Put %s in escrow as a bounty on the new issue", coins)
		}
	case *pb.MsgCloseBounty:
		in.withdraws(m.Id)
	case *pb.MsgDeleteBounty:
		in.withdraws(m.Id)
	case *pb.MsgToggleIssueState:
		in.closes(m.RepositoryId, m.Iid)
	case *pb.MsgInvokeMergePullRequest:
		in.merges(m.RepositoryId, m.Iid)
	case *pb.MsgInvokeDaoMergePullRequest:
		in.merges(m.RepositoryId, m.Iid)
	case *pb.MsgMergePullRequest:
		in.merges(m.RepositoryId, m.PullRequestIid)
	case *pb.MsgDaoTreasurySpend:
		coins := node.Coins(m.Amount)
		in.moves(coins, "Pay %s from the treasury of %s to %s", coins, in.who(m.Id), in.who(m.Recipient))
	case *pb.MsgUpdateRepositoryCollaborator:
		in.controls("Give %s the role %s in %s", in.who(m.User), m.Role, in.repository(m.RepositoryId))
	case *pb.MsgUpdateDaoRepositoryCollaborator:
		in.controls("Give %s the role %s in %s", in.who(m.User), m.Role, in.repository(m.RepositoryId))
	case *pb.MsgRemoveRepositoryCollaborator:
		in.controls("Remove %s from the collaborators of %s", in.who(m.User), in.repository(m.RepositoryId))
	case *pb.MsgRemoveDaoRepositoryCollaborator:
		in.controls("Remove %s from the collaborators of %s", in.who(m.User), in.repository(m.RepositoryId))
	case *pb.MsgUpdateDaoConfig:
		in.changesRules(m)
	case *group.MsgUpdateGroupMembers:
		for _, member := range m.MemberUpdates {
			if strings.Trim(member.Weight, "0.") == "" {
				in.controls("Remove %s from %s", in.who(member.Address), in.group(m.GroupId))
			} else {
				in.controls("Make %s a member of %s, with weight %s", in.who(member.Address), in.group(m.GroupId), member.Weight)
			}
		}
	case *group.MsgSubmitProposal:
		in.proposes(msg.Unpack(m.Messages))
	case *group.MsgVote:
		if m.Option == group.VoteOption_VOTE_OPTION_YES || m.Exec != group.Exec_EXEC_UNSPECIFIED {
			in.backs(m.ProposalId)
		}
	case *group.MsgExec:
		in.backs(m.ProposalId)
	}
}

// changesRules names every rule, as the message lifts those that it leaves out.
func (in *inspector) changesRules(m *pb.MsgUpdateDaoConfig) {
	c, needs := m.GetConfig(), map[bool]string{true: "a proposal", false: "NO proposal"}
	in.controls("Set the rules of %s: merges need %s, releases %s, collaborators %s, and deletions %s", in.who(m.Id),
		needs[c.GetRequirePullRequestProposal()], needs[c.GetRequireReleaseProposal()],
		needs[c.GetRequireCollaboratorProposal()], needs[c.GetRequireRepositoryDeletionProposal()])
}

func (in *inspector) backs(id uint64) {
	if proposal, err := in.node.Proposal(in.ctx, id); !in.failed(err) {
		in.proposes(msg.Unpack(proposal.GetMessages()))
	}
}

func (in *inspector) proposes(msgs []proto.Message) {
	for _, m := range msgs {
		if msg.CheckProposed(m) != nil || len(m.ProtoReflect().GetUnknown()) > 0 {
			in.controls("Back a proposal whose effect this program cannot judge (%s)", msg.Words(m))
		} else {
			in.inspect(m)
		}
	}
}

func (in *inspector) withdraws(id uint64) {
	if bounty, err := in.node.Bounty(in.ctx, id); !in.failed(err) && bounty.IsOpen() {
		in.refunds(bounty)
	}
}

func (in *inspector) closes(repoID, number uint64) {
	repo, err := in.node.RepositoryByID(in.ctx, repoID)
	if in.failed(err) {
		return
	}
	stakes, err := in.node.Stakes(in.ctx, repo, number)
	in.failed(err)
	for _, stake := range stakes {
		for _, bounty := range stake.Bounties {
			in.refunds(bounty)
		}
	}
}

// refunds counts for nothing against an allowance, as nobody loses by it.
func (in *inspector) refunds(b *pb.Bounty) {
	in.moves(nil, "Withdraw bounty %d from %s, and return its %s to %s", b.Id, in.issue(b.RepositoryId, b.ParentIid), node.Coins(b.Amount), in.who(b.Creator))
}

func (in *inspector) merges(repoID, number uint64) {
	repo, err := in.node.RepositoryByID(in.ctx, repoID)
	if in.failed(err) {
		return
	}
	pull, err := in.node.PullRequest(in.ctx, repo, number)
	if in.failed(err) {
		return
	}
	stakes, err := in.node.Stakes(in.ctx, repo, pb.Numbers(pull.GetIssues())...)
	in.failed(err)
	for _, stake := range stakes {
		for _, b := range stake.Bounties {
			if coins := node.Coins(b.Amount); stake.Issue.Pays(pull.GetCreator()) {
				in.moves(coins, "Pay bounty %d of %s, on %s, to %s by merging pull request %d", b.Id, coins, in.issue(repoID, b.ParentIid), in.who(pull.Creator), number)
			}
		}
	}
}

// who gives the address too, as a name can change hands.
func (in *inspector) who(someone string) string {
	addr, err := in.node.Address(in.ctx, someone)
	if in.failed(err) {
		return someone
	}
	if name := in.node.Name(in.ctx, addr); name != addr {
		return fmt.Sprintf("%s (%s)", name, addr)
	}
	return addr
}

// group names a group's DAO. Its metadata is that name, but anyone can write it.
func (in *inspector) group(id uint64) string {
	reply, _ := in.node.Group.GroupInfo(in.ctx, &group.QueryGroupInfoRequest{GroupId: id}) // the id stands without it
	if dao, _ := in.node.Dao(in.ctx, reply.GetInfo().GetMetadata()); dao != nil && dao.GroupId == id {
		return fmt.Sprintf("the DAO %s (group %d)", dao.Name, id)
	}
	return fmt.Sprintf("group %d", id)
}

func (in *inspector) repository(id *pb.RepositoryId) string {
	return in.node.Name(in.ctx, id.GetId()) + "/" + id.GetName()
}

func (in *inspector) issue(repoID, number uint64) string {
	repo, err := in.node.RepositoryByID(in.ctx, repoID)
	in.failed(err)
	return fmt.Sprintf("issue %d of %s", number, in.repository(repo.Address()))
}
