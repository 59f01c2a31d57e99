package rules

import (
	"slices"

	"gcc-toolkit/chain/pb"
)

func (c *call) pull(repository, iid uint64) *pb.PullRequest {
	pull := pulls.get(c, repository, iid)
	refuseIf(pull == nil, missing, "pullRequest (%d) doesn't exist in repository", iid)
	return pull
}

func (c *call) side(which string, id *pb.RepositoryId, branch string) (*pb.Repository, *pb.PullRequestSide) {
	r := c.find(c.resolve(id.Id, missing), id.Name)
	refuseIf(r == nil, missing, "%s-repository (%v/%v) doesn't exist", which, id.Id, id.Name)
	refuseIf(r.Archived, uncoded, archived, id.Name)
	refuseIf(branches.get(c, r.Id, branch) == nil, invalid, "%s-branch (%v) doesn't exist", which, branch)
	return r, &pb.PullRequestSide{RepositoryId: r.Id, Branch: branch}
}

func createPull(c *call, m *pb.MsgCreatePullRequest) *pb.MsgCreatePullRequestResponse {
	c.needUser()
	from, head := c.side("head", m.HeadRepositoryId, m.HeadBranch)
	r, base := c.side("base", m.BaseRepositoryId, m.BaseBranch)
	related := from.Id == r.Id && head.Branch != base.Branch || from.Fork && from.Parent == r.Id
	refuseIf(!related, invalid, "operation not permitted")
	refuseIf(slices.ContainsFunc(pulls.all(c, r.Id), func(p *pb.PullRequest) bool {
		return p.State == pb.PullRequest_OPEN && p.Head.RepositoryId == from.Id && p.Head.Branch == head.Branch && p.Base.Branch == base.Branch
	}), invalid, "pullRequest already exists")
	if len(m.Reviewers)+len(m.Assignees)+len(m.LabelIds) > 0 {
		refuseIf(!c.hasRole(r, triage), forbidden, "user (%v) doesn't have permission to assign reviewers, assignees or labels", c.signer)
		c.needUsers("reviewer", m.Reviewers...)
		c.needUsers("assignee", m.Assignees...)
		labelNames(r, m.LabelIds)
	}
	r.PullsCount++
	pull := &pb.PullRequest{
		Creator: m.Creator, Id: pulls.nextID(c), Iid: r.PullsCount, Title: m.Title, Description: m.Description, Head: head, Base: base,
		Reviewers: m.Reviewers, Assignees: m.Assignees, Labels: m.LabelIds, CreatedAt: c.now, UpdatedAt: c.now, ClosedAt: never, MergedAt: never,
	}
	for _, iid := range m.IssueIids {
		c.link(pull, iid)
	}
	pulls.put(c, pull)
	repositories.put(c, r)
	c.report("PullRequestIid", pull.Iid)
	return &pb.MsgCreatePullRequestResponse{Id: pull.Id, Iid: pull.Iid}
}

func (c *call) link(pull *pb.PullRequest, iid uint64) *pb.Issue {
	issue := c.issue(pull.Base.RepositoryId, iid)
	refuseIf(slices.ContainsFunc(pull.Issues, func(l *pb.Link) bool { return l.Iid == iid }), invalid, "issue (%v) already linked", iid)
	pull.Issues = append(pull.Issues, &pb.Link{Id: issue.Id, Iid: iid})
	issue.PullRequests, issue.UpdatedAt = append(issue.PullRequests, &pb.Link{Id: pull.Id, Iid: pull.Iid}), c.now
	issues.put(c, issue)
	return issue
}

// ownPull returns a pull request that the signer wrote, or has a role over.
func (c *call) ownPull(repository, iid uint64, role pb.RepositoryCollaborator_Permission) (*pb.PullRequest, *pb.Repository) {
	pull, r := c.pull(repository, iid), c.activeByID(repository)
	if c.signer != pull.Creator {
		c.needRole(r, role)
	}
	return pull, r
}

func linkIssue(c *call, m *pb.MsgLinkPullRequestIssueByIid) {
	c.needUser()
	pull, _ := c.ownPull(m.RepositoryId, m.PullRequestIid, triage)
	refuseIf(len(pull.Issues) >= 10, invalid, "pullRequest can't have more than 10 linked issues")
	issue := c.link(pull, m.IssueIid)
	c.onPull(pull).note("linked issue #%v", issue.Iid)
	c.onIssue(issue).note("linked pull request #%v", pull.Iid)
}

func retitlePull(c *call, m *pb.MsgUpdatePullRequestTitle) {
	c.needUser()
	c.onPull(c.pull(m.RepositoryId, m.Iid)).retitle(m.Title)
}

func describePull(c *call, m *pb.MsgUpdatePullRequestDescription) {
	c.needUser()
	c.onPull(c.pull(m.RepositoryId, m.Iid)).describe(m.Description)
}

func setPullState(c *call, m *pb.MsgSetPullRequestState) *pb.MsgSetPullRequestStateResponse {
	pull, r := c.ownPull(m.RepositoryId, m.Iid, admin)
	refuseIf(m.State != "OPEN" && m.State != "CLOSED", invalid, "invalid state (%v)", m.State)
	if t := c.onPull(pull); m.State == "OPEN" {
		refuseIf(pull.State != pb.PullRequest_CLOSED, invalid, "can't open (%v) pullRequest", pull.State)
		pull.State, pull.ClosedBy, pull.ClosedAt = pb.PullRequest_OPEN, "", never
		t.note("reopened")
	} else {
		refuseIf(pull.State != pb.PullRequest_OPEN, invalid, "can't close (%v) pullRequest", pull.State)
		pull.State, pull.ClosedBy, pull.ClosedAt = pb.PullRequest_CLOSED, c.signer, c.now
		t.reply(m.CommentBody)
		t.note("closed")
	}
	c.touch(r)
	return &pb.MsgSetPullRequestStateResponse{State: m.State}
}
