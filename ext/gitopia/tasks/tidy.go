package tasks

import (
	"context"
	"slices"
	"sync"
	"time"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/pulls"
)

type tidyInput struct {
	checkout.At
	forge.Repo
}

var tidyOp = forge.New(op.Spec{
	Command:  "tidy",
	Tool:     "tidy_context_branches",
	Summary:  "Merge or archive a clone's context branches whose pull requests have ended.",
	Doc:      handoff.TidyDoc,
	Examples: []string{"tidy", "tidy --dry-run"},
	Effect:   op.LocalWrite, Rehearses: true,
}, tidy)

func tidy(ctx context.Context, f *forge.Forge, in *tidyInput) (*handoff.Tidied, error) {
	c, base, err := enter(ctx, f, &in.At, &in.Repo)
	if err != nil {
		return nil, err
	}
	w, err := c.Memory(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	own := sync.OnceValues(func() ([]*pb.PullRequest, error) {
		origin, err := pulls.Origin(ctx, f, base.Repo)
		if err != nil {
			return nil, err
		}
		return pulls.Between(f, origin, base.Repo, "").All(ctx)
	})
	find := func(branch, address string) (*pb.PullRequest, error) {
		if number := pulls.NumberAt(ctx, f, base.Repo, "pulls", address); number > 0 {
			return f.Node.PullRequest(ctx, base.Repo, number)
		} else if address != "" { // it is another repository's
			return nil, nil
		}
		all, err := own()
		if i := slices.IndexFunc(all, func(p *pb.PullRequest) bool { return p.GetHead().GetBranch() == branch }); i >= 0 {
			return all[i], err
		}
		return nil, err
	}
	return handoff.Tidy(f.Op, w, func(branch, address string) (*handoff.Ended, error) {
		pull, err := find(branch, address)
		if pull.GetState() == pb.PullRequest_CLOSED {
			var all []*pb.PullRequest
			all, err = own()
			pull = survivor(pull, all)
		}
		if err != nil || pull == nil || pull.State == pb.PullRequest_OPEN {
			return nil, err
		}
		return &handoff.Ended{
			Number: pull.Iid, Address: pulls.Address(ctx, f, base.Repo, "pulls", pull.Iid),
			At: time.Unix(max(pull.MergedAt, pull.ClosedAt), 0), Merged: pull.State == pb.PullRequest_MERGED, Commit: pull.MergeCommitSha,
		}, nil
	})
}

// survivor returns the pull request in which a closed one's work went on: another
// from its branch that is open, or was merged since it was made. Else it is that one.
func survivor(closed *pb.PullRequest, all []*pb.PullRequest) *pb.PullRequest {
	found := closed
	for _, p := range all {
		switch head := p.GetHead(); {
		case head.GetRepositoryId() != closed.GetHead().GetRepositoryId() || head.GetBranch() != closed.GetHead().GetBranch():
		case p.State == pb.PullRequest_OPEN:
			return p
		case p.State == pb.PullRequest_MERGED && p.MergedAt >= closed.CreatedAt:
			found = p
		}
	}
	return found
}
