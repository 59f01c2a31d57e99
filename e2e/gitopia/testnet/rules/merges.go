package rules

import (
	"slices"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/wire"
)

// invokeMerge checks neither that the pull request is open nor that the provider exists.
func invokeMerge(c *call, m *pb.MsgInvokeMergePullRequest) {
	c.needUser()
	pull, r := c.pull(m.RepositoryId, m.Iid), c.activeByID(m.RepositoryId)
	base := branches.get(c, r.Id, pull.Base.Branch)
	refuseIf(base == nil, missing, "branch (%v) doesn't exist", pull.Base.Branch)
	refuseIf(base.Sha != m.BaseCommitSha, uncoded, "SHA mismatch: expected %s, got %s", base.Sha, m.BaseCommitSha)
	refuseIf(c.config(r).GetRequirePullRequestProposal(), invalid, "can't merge pull request without proposal")
	c.needRole(r, admin)
	c.invoke(pull, m.Provider)
}

func invokeDaoMerge(c *call, m *pb.MsgInvokeDaoMergePullRequest) {
	pull := c.pull(m.RepositoryId, m.Iid)
	c.governed(c.activeByID(m.RepositoryId).Owner.Id)
	c.invoke(pull, m.Provider)
}

func (c *call) invoke(pull *pb.PullRequest, provider string) {
	invocations.put(c, &pb.MsgInvokeMergePullRequest{RepositoryId: pull.Base.RepositoryId, Iid: pull.Iid, Provider: provider})
	c.report("RepositoryId", pull.Base.RepositoryId)
	c.report("PullRequestIid", pull.Iid)
	c.report("TaskId", invocations.nextID(c))
	c.report("Provider", provider)
}

// mergeByUser is the second step in v6.0.0. The released handler could not be
// read, so this one demands all that it might.
func mergeByUser(c *call, m *pb.MsgMergePullRequest) {
	c.needUser()
	pull, r := c.pull(m.RepositoryId, m.PullRequestIid), c.activeByID(m.RepositoryId)
	c.needRole(r, admin)
	cid := packfiles.get(c, r.Id).GetCid()
	refuseIf(cid != m.PackfileCid, uncoded, "CID mismatch: expected %s, got %s", cid, m.PackfileCid)
	c.merge(pull, m.MergeCommitSha)
}

// mergeByProvider is the second step before v6.0.0.
func mergeByProvider(c *call, m *wire.MsgMergePullRequest) {
	c.needProvider()
	refuseIf(invocations.get(c, m.RepositoryId, m.PullRequestIid).GetProvider() != c.signer, uncoded, "unauthorized")
	c.merge(c.pull(m.RepositoryId, m.PullRequestIid), m.MergeCommitSha)
}

func (c *call) merge(pull *pb.PullRequest, commit string) {
	refuseIf(pull.State != pb.PullRequest_OPEN, uncoded, "can't merge pull request in state %s", pull.State)
	refuseIf(invocations.get(c, pull.Base.RepositoryId, pull.Iid) == nil, uncoded, "task not found")
	base, head := branches.get(c, pull.Base.RepositoryId, pull.Base.Branch), branches.get(c, pull.Head.RepositoryId, pull.Head.Branch)
	refuseIf(base == nil, uncoded, "base branch not found")
	refuseIf(head == nil, uncoded, "head branch not found")
	pull.Base.CommitSha, pull.Head.CommitSha, pull.MergeCommitSha = base.Sha, head.Sha, commit
	pull.State, pull.MergedBy, pull.MergedAt = pb.PullRequest_MERGED, c.signer, c.now
	base.Sha, base.UpdatedAt = commit, c.now
	branches.put(c, base)
	for _, link := range pull.Issues {
		if issue := c.issue(base.RepositoryId, link.Iid); issue.State == pb.Issue_OPEN && slices.Equal(issue.Assignees, []string{pull.Creator}) {
			c.close(issue, pull.Creator)
		}
	}
	// A real node leaves this comment out of the count, so the next one replaces it.
	t := c.onPull(pull)
	t.count = new(pull.CommentsCount)
	t.note("merged this pull request")
}
