package daos

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	group "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

func execution(try bool) group.Exec {
	if try {
		return group.Exec_EXEC_TRY
	}
	return group.Exec_EXEC_UNSPECIFIED
}

type proposeInput struct {
	Policy
	Title    string            `json:"title" cli:"--title -t" required:"true" usage:"one line"`
	Summary  string            `json:"summary" usage:"the reasons, in up to 255 bytes; default: the title"`
	Metadata string            `json:"metadata" usage:"any other text to keep with it"`
	Messages []json.RawMessage `json:"messages" cli:"--message -m --message-file<" max:"20" help:"protobuf JSON, with @type; admin is filled in"`
	Try      bool              `json:"exec_try" help:"vote yes, and run it if that passes it"`
}

var proposeOp = forge.Write(op.Spec{
	Command: "dao propose",
	Tool:    "dao_submit_proposal",
	Summary: "Make a proposal to a DAO, with messages for it to sign or none.",
	Doc: "'dao spend', 'dao update-members', 'release create', 'collaborator add' and 'pr merge' make the usual proposals\n" +
		"themselves. It can carry their messages, and MsgUpdateDaoConfig.",
	Examples: []string{
		`dao propose acme --title "Adopt a code of conduct"`,
		`dao propose acme -t "Review releases" -m '{"@type":"/gitopia.gitopia.gitopia.MsgUpdateDaoConfig","id":"acme","config":{"require_release_proposal":true}}'`,
	},
}, func(ctx context.Context, f *forge.Forge, me string, in *proposeInput) (*forge.Plan, error) {
	policy, err := in.address(ctx, f)
	if err != nil {
		return nil, err
	}
	msgs := make([]proto.Message, len(in.Messages))
	for i, object := range in.Messages {
		if msgs[i], err = msg.Parse(object); err != nil {
			return nil, op.BadField("messages", "item %d cannot be read: %v", i+1, err)
		}
		m := msgs[i].ProtoReflect()
		if admin := m.Descriptor().Fields().ByName("admin"); admin != nil && admin.Kind() == protoreflect.StringKind && !m.Has(admin) {
			m.Set(admin, protoreflect.ValueOfString(policy))
		}
	}
	return f.Submit(&group.MsgSubmitProposal{
		GroupPolicyAddress: policy, Proposers: []string{me}, Title: in.Title, Summary: cmp.Or(in.Summary, in.Title), Metadata: in.Metadata, Exec: execution(in.Try),
	}, msgs)
})

// deciding plans a message about a proposal. Backs says that it may pass or run it.
func deciding(ctx context.Context, f *forge.Forge, p *group.Proposal, backs bool, m proto.Message, format string, args ...any) (*forge.Plan, error) {
	if backs {
		if outdated, err := f.Outdated(ctx, p); err != nil {
			return nil, err
		} else if outdated != "" {
			return nil, op.Errorf(op.Conflict, "proposal %d is out of date, as %s", p.Id, outdated).
				Hintf("read its diff again; 'git gitopia pr merge' (merge_pull_request) proposes it anew")
		}
	}
	return forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		return forge.Outcome(r, p.Id, msg.Unpack(p.Messages), format, args...)
	}, m), nil
}

type voteInput struct {
	Ref
	Option   string `json:"option" cli:"OPTION" required:"true" enum:"yes,no,abstain,no_with_veto" usage:"your vote"`
	Metadata string `json:"metadata" usage:"your reasons"`
	Try      bool   `json:"exec_try" help:"run it if it has then passed"`
}

var voteOp = forge.Write(op.Spec{
	Command:  "dao vote",
	Tool:     "dao_vote",
	Summary:  "Vote on a proposal. Backing one that moves coins or control needs approval.",
	Examples: []string{"dao vote 1 yes --exec-try"},
}, func(ctx context.Context, f *forge.Forge, me string, in *voteInput) (*forge.Plan, error) {
	p, err := f.Node.Proposal(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	option := group.VoteOption(group.VoteOption_value["VOTE_OPTION_"+strings.ToUpper(in.Option)])
	return deciding(ctx, f, p, in.Try || option == group.VoteOption_VOTE_OPTION_YES,
		&group.MsgVote{ProposalId: in.ID, Voter: me, Option: option, Metadata: in.Metadata, Exec: execution(in.Try)}, "Voted %s on proposal %d.", in.Option, in.ID)
})

var execOp = forge.Write(op.Spec{
	Command:  "dao exec",
	Tool:     "dao_exec",
	Summary:  "Run a proposal that has passed.",
	Doc:      "One that moves coins or control needs approval. If its messages would fail, nothing is sent.",
	Examples: []string{"dao exec 1"},
}, func(ctx context.Context, f *forge.Forge, me string, in *Ref) (*forge.Plan, error) {
	p, err := f.Node.Proposal(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	// The chain would take a fee, do nothing, and report the first run's success.
	if p.ExecutorResult == group.ProposalExecutorResult_PROPOSAL_EXECUTOR_RESULT_SUCCESS {
		return forge.Sending(func(r *tx.Receipt) (op.Result, error) {
			return &forge.Proposed{Sent: forge.Confirmed(r, "Proposal %d has run already; nothing was sent.", p.Id), ID: p.Id, Executed: true}, nil
		}), nil
	}
	return deciding(ctx, f, p, true, &group.MsgExec{ProposalId: in.ID, Executor: me}, "Called for proposal %d.", in.ID)
})
