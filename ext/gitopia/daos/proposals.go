package daos

import (
	"context"
	"fmt"
	"strings"

	group "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

// Policy names the account to which a DAO's proposals are made.
type Policy struct {
	Dao     string `json:"dao" cli:"DAO" usage:"its name or address"`
	Address string `json:"group_policy_address" cli:"--policy" usage:"its policy's address, in place of DAO"`
}

func (p *Policy) address(ctx context.Context, f *forge.Forge) (string, error) {
	if addr := strings.TrimSpace(p.Address); addr != "" {
		return addr, nil
	}
	dao, err := find(ctx, f, p.Dao, "group_policy_address")
	if err != nil {
		return "", err
	}
	return f.Node.Admin(ctx, dao.GroupId)
}

type summary struct {
	ID        uint64   `json:"id"`
	Policy    string   `json:"group_policy_address"`
	Title     string   `json:"title"`
	Summary   string   `json:"summary"`
	Status    string   `json:"status"`
	Proposers []string `json:"proposers"`
	Submitted string   `json:"submit_time"`
	Ends      string   `json:"voting_period_end"`
}

func summarize(p *group.Proposal) (*summary, error) {
	return &summary{p.Id, p.GroupPolicyAddress, p.Title, p.Summary, p.Status.String(), op.NonNil(p.Proposers), moment(p.SubmitTime), moment(p.VotingPeriodEnd)}, nil
}

func (s *summary) People() []string { return s.Proposers }

func (s *summary) Show(p *op.Page, names forge.Names) {
	p.Line("%d\t%s\t%s\t%s", s.ID, plain(s.Status, "PROPOSAL_STATUS_"), text.Line(s.Title), op.Faint.Of(names.Of(s.Proposers...)))
}

// plain words one of the SDK's constants.
func plain(constant, prefix string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(constant, prefix), "_", " "))
}

type proposalsInput struct {
	Policy
	forge.Paging
}

var proposalsOp = forge.New(op.Spec{
	Command:  "dao proposals",
	Tool:     "dao_list_proposals",
	Summary:  "List a DAO's proposals.",
	Examples: []string{"dao proposals acme"},
}, func(ctx context.Context, f *forge.Forge, in *proposalsInput) (op.Result, error) {
	policy, err := in.address(ctx, f)
	if err != nil {
		return nil, err
	}
	return forge.List[*group.Proposal, *summary]{Of: "proposals", Usual: 50, Page: f.Node.Proposals(policy), View: summarize}.Read(ctx, f, in.Paging)
})

// Ref is embedded in the input of every operation on one proposal.
type Ref struct {
	ID uint64 `json:"proposal_id" cli:"PROPOSAL" required:"true" min:"1" usage:"the proposal's id"`
}

type tally struct {
	Yes     string `json:"yes_count"`
	No      string `json:"no_count"`
	Abstain string `json:"abstain_count"`
	Veto    string `json:"no_with_veto_count"`
}

func newTally(t *group.TallyResult) tally {
	return tally{t.GetYesCount(), t.GetNoCount(), t.GetAbstainCount(), t.GetNoWithVetoCount()}
}

type proposal struct {
	*summary
	Metadata string   `json:"metadata"`
	Executed string   `json:"executor_result"`
	Final    tally    `json:"final_tally_result"`
	Tally    tally    `json:"tally"` // so far
	Messages []string `json:"messages"`
	Risks    []string `json:"risks,omitempty"`
}

func (d *proposal) Show(p *op.Page, names forge.Names) {
	p.Line("%s, proposal %d", op.Strong.Of(text.Line(d.Title)), d.ID)
	p.Field("Summary", d.Summary)
	p.Field("By", names.Of(d.Proposers...))
	p.Field("Status", plain(d.Status, "PROPOSAL_STATUS_")+"; "+plain(d.Executed, "PROPOSAL_EXECUTOR_RESULT_"))
	p.Field("Votes", fmt.Sprintf("%s yes, %s no, %s abstain, %s veto, until %s", d.Tally.Yes, d.Tally.No, d.Tally.Abstain, d.Tally.Veto, d.Ends))
	p.Field("It would", strings.Join(d.Risks, "\n"))
	p.Field("Messages", strings.Join(d.Messages, "\n"))
}

var proposalOp = forge.New(op.Spec{
	Command:  "dao proposal",
	Tool:     "dao_get_proposal",
	Summary:  "Show a proposal, its votes, and what its messages really do.",
	Examples: []string{"dao proposal 1"},
}, func(ctx context.Context, f *forge.Forge, in *Ref) (op.Result, error) {
	p, err := f.Node.Proposal(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	s, _ := summarize(p)
	final := newTally(p.FinalTallyResult)
	d := &proposal{summary: s, Metadata: p.Metadata, Executed: p.ExecutorResult.String(), Final: final, Tally: final, Messages: msg.AllWords(msg.Unpack(p.Messages))}
	if p.Status == group.ProposalStatus_PROPOSAL_STATUS_SUBMITTED {
		now, err := f.Node.Group.TallyResult(ctx, &group.QueryTallyResultRequest{ProposalId: p.Id})
		if err != nil {
			return nil, err
		}
		d.Tally = newTally(now.GetTally())
	}
	// What a message names may be gone. Its words are shown all the same.
	risks, err := tx.Risks(ctx, f.Node, []proto.Message{&group.MsgSubmitProposal{Messages: p.Messages}})
	if err != nil && !node.IsNotFound(err) {
		return nil, err
	}
	d.Risks = tx.Texts(risks)
	return forge.One(ctx, f, d, "Proposal %d.", p.Id), nil
})
