// Package merge merges a pull request, directly or by a DAO's proposal.
package merge

import (
	"context"
	"fmt"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/transport"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/pulls"
)

// Ops are the operations.
var Ops = []*op.Op{mergeOp}

type input struct {
	pulls.Named        // as a merge cannot be undone
	Provider    string `json:"provider" usage:"the address of the storage provider to ask; default: the quickest"`
}

type output struct {
	forge.Sent
	Merged   bool   `json:"merged"`
	Commit   string `json:"merge_commit_sha,omitempty"`
	Proposal uint64 `json:"proposal_id,omitempty"`
}

var mergeOp = forge.New(op.Spec{
	Command: "pr merge",
	Tool:    "merge_pull_request",
	Summary: "Merge a pull request, or propose that to its DAO. Paying a bounty needs approval.",
	Doc: "It checks for conflicts, asks a storage provider for a merge commit, and records that: two transactions under one\n" +
		"approval. Run it again to finish a merge that was interrupted, or whose proposal this wallet has run.",
	Examples: []string{"pr merge 1"},
	Effect:   op.RemoteWrite,
}, merge)

func merge(ctx context.Context, f *forge.Forge, in *input) (*output, error) {
	repo, err := f.Repository(ctx, &in.Repo)
	if err != nil {
		return nil, err
	}
	pull, err := f.Node.PullRequest(ctx, repo, in.Number)
	if err != nil {
		return nil, err
	}
	policy, err := f.Gate(ctx, repo, (*pb.DaoConfig).GetRequirePullRequestProposal)
	if err != nil {
		return nil, err
	}
	stakes, err := f.Node.Stakes(ctx, repo, pb.Numbers(pull.Issues)...)
	if err != nil {
		return nil, err
	}
	vote := &ballot{f: f, policy: policy, title: fmt.Sprintf("Merge pull request %d of %s: %s", pull.Iid, repo.Name, pull.Title)}
	m := &transport.Merge{Remote: transport.NewRemote(f.Call, repo), Pull: pull, Provider: strings.TrimSpace(in.Provider), Ask: vote.ask}
	if policy == "" {
		m.Ask = func(ctx context.Context, r tx.Request) (bool, error) {
			_, err := f.Send(ctx, r)
			return true, err
		}
	}
	merged, err := m.Run(ctx)
	if merged == nil && len(stakes) > 0 && pull.State == pb.PullRequest_OPEN {
		_ = pulls.Warn(ctx, f, repo, pull.Creator, pb.Numbers(pull.Issues)) // only advice, while there is time for it
	}
	switch {
	case err != nil:
		return nil, err
	case merged == nil:
		return &output{Proposal: vote.id, Sent: forge.Confirmed(vote.receipt, "Not merged yet: proposal %d waits for votes. "+
			"Members vote with 'git gitopia dao vote %[1]d yes'; once it has passed, 'git gitopia pr merge %d' finishes the merge.", vote.id, pull.Iid)}, nil
	case merged.Receipt.Hash == "":
		return &output{forge.Confirmed(merged.Receipt, "Pull request %d was merged already, as %.12s.", pull.Iid, merged.Commit), true, merged.Commit, 0}, nil
	}
	sent := forge.Confirmed(merged.Receipt, "Merged pull request %d into %s, as %.12s.%s", pull.Iid, pull.GetBase().GetBranch(), merged.Commit, payouts(ctx, f, stakes))
	return &output{sent, true, merged.Commit, vote.id}, nil
}

// payouts tells what became of the bounties that were open before the merge.
func payouts(ctx context.Context, f *forge.Forge, stakes []node.Stake) string {
	var words strings.Builder
	for _, stake := range stakes {
		for _, before := range stake.Bounties {
			switch now, err := f.Node.Bounty(ctx, before.Id); {
			case err != nil:
				fmt.Fprintf(&words, " Bounty %d could not be looked up.", before.Id)
			case now.State == pb.BountyState_BOUNTY_STATE_DESTCREDITED:
				fmt.Fprintf(&words, " Bounty %d paid %s to %s.", now.Id, node.Coins(now.Amount), f.Node.Name(ctx, now.RewardedTo))
			default:
				fmt.Fprintf(&words, " Bounty %d was NOT paid: the author was not the only assignee of issue %d.", now.Id, stake.Issue.Iid)
			}
		}
	}
	return words.String()
}
