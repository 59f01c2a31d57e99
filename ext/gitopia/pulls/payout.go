package pulls

import (
	"context"
	"fmt"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/ext/gitopia/forge"
)

// payout tells, for each of the issues that has a bounty, whether merging a
// pull request that is linked to it pays the author.
func payout(ctx context.Context, f *forge.Forge, repo *pb.Repository, author string, issues []uint64) (paid, unpaid []string, _ error) {
	stakes, err := f.Node.Stakes(ctx, repo, issues...)
	for _, stake := range stakes {
		sum, n, name := node.Escrow(stake.Bounties), stake.Issue.Iid, f.Node.Name(ctx, author)
		if stake.Issue.Pays(author) {
			paid = append(paid, fmt.Sprintf("Merging pays %s to %s, for issue %d.", sum, name, n))
			continue
		}
		unpaid = append(unpaid, fmt.Sprintf("Merging would NOT pay the %s on issue %d, as %s is not its only assignee. "+
			"Before the merge, a maintainer must run 'git gitopia issue edit %[2]d --add-assignee %[3]s' and remove any other.", sum, n, name))
	}
	return paid, unpaid, err
}

// Warn tells of the bounties that merging an author's pull request would not pay.
func Warn(ctx context.Context, f *forge.Forge, repo *pb.Repository, author string, linked []uint64) error {
	_, unpaid, err := payout(ctx, f, repo, author, linked)
	for _, warning := range unpaid {
		f.Op.Notify("%s", warning)
	}
	if err != nil || len(linked) > 0 {
		return err
	}
	// Whoever has no user is refused later, with the reason.
	assigned, _ := f.Node.Issues(repo, &pb.IssueOptions{State: "OPEN", Assignee: author})(ctx, 0, 20)
	for _, issue := range assigned {
		open, err := f.Node.OpenBounties(ctx, issue)
		if err != nil {
			return err
		}
		if len(open) > 0 {
			f.Op.Notify("Merging would NOT pay the %s on your issue %d, as it is not linked. If this work is for it, "+
				"link it with 'git gitopia pr edit PULL --issue %[2]d' (issue_iids).", node.Escrow(open), issue.Iid)
		}
	}
	return nil
}
