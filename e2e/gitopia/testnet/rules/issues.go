package rules

import (
	"slices"

	"gcc-toolkit/chain/pb"
)

const oneAssignee = "issue with bounty can't have more then 1 assignee"

func (c *call) issue(repository, iid uint64) *pb.Issue {
	issue := issues.get(c, repository, iid)
	refuseIf(issue == nil, missing, "issue (%d) doesn't exist in repository", iid)
	return issue
}

// triaged returns an issue whose labels and assignees the signer may change.
func (c *call) triaged(repository, iid uint64) (*pb.Issue, *pb.Repository) {
	c.needUser()
	issue, r := c.issue(repository, iid), c.activeByID(repository)
	c.needRole(r, triage)
	return issue, r
}

func createIssue(c *call, m *pb.MsgCreateIssue) *pb.MsgCreateIssueResponse {
	c.needUser()
	r := c.active(m.RepositoryId)
	if len(m.Assignees)+len(m.LabelIds) > 0 {
		c.needRole(r, triage)
		c.needUsers("assignee", m.Assignees...)
		labelNames(r, m.LabelIds)
	}
	r.IssuesCount++
	issue := &pb.Issue{
		Creator: m.Creator, Id: issues.nextID(c), Iid: r.IssuesCount, RepositoryId: r.Id, Title: m.Title, Description: m.Description,
		Assignees: m.Assignees, Labels: m.LabelIds, CreatedAt: c.now, UpdatedAt: c.now, ClosedAt: never,
	}
	var bounty uint64 // reported as 0 when there is none, though 0 is an id too
	if len(m.BountyAmount) > 0 {
		bounty = c.fund(issue, m.BountyAmount, m.BountyExpiry)
	}
	issues.put(c, issue)
	repositories.put(c, r)
	c.report("IssueIid", issue.Iid)
	c.report("BountyId", bounty)
	return &pb.MsgCreateIssueResponse{Id: issue.Id, Iid: issue.Iid}
}

func retitleIssue(c *call, m *pb.MsgUpdateIssueTitle) {
	c.needUser()
	c.onIssue(c.issue(m.RepositoryId, m.Iid)).retitle(m.Title)
}

func describeIssue(c *call, m *pb.MsgUpdateIssueDescription) {
	c.needUser()
	c.onIssue(c.issue(m.RepositoryId, m.Iid)).describe(m.Description)
}

func toggleIssue(c *call, m *pb.MsgToggleIssueState) *pb.MsgToggleIssueStateResponse {
	c.needUser()
	issue, r := c.issue(m.RepositoryId, m.Iid), c.activeByID(m.RepositoryId)
	if c.signer != issue.Creator {
		c.needRole(r, triage)
	}
	t := c.onIssue(issue)
	if issue.State == pb.Issue_CLOSED {
		issue.State, issue.ClosedBy, issue.ClosedAt = pb.Issue_OPEN, "", never
		t.note("reopened")
	} else {
		for _, link := range issue.PullRequests {
			refuseIf(c.pull(r.Id, link.Iid).State == pb.PullRequest_OPEN, invalid, "can't close issue with OPEN linked pull request")
		}
		t.reply(m.CommentBody)
		c.close(issue, "")
		t.note("closed")
	}
	return &pb.MsgToggleIssueStateResponse{State: issue.State.String()}
}

// close pays the issue's open bounties to the winner, or refunds them if there is none.
func (c *call) close(issue *pb.Issue, winner string) {
	issue.State, issue.ClosedBy, issue.ClosedAt, issue.UpdatedAt = pb.Issue_CLOSED, c.signer, c.now, c.now
	for _, id := range issue.Bounties {
		c.settle(bounties.get(c, id), winner)
	}
	issues.put(c, issue)
}

func addAssignees(c *call, m *pb.MsgAddIssueAssignees) {
	issue, _ := c.triaged(m.RepositoryId, m.Iid)
	total := len(issue.Assignees) + len(m.Assignees)
	refuseIf(len(issue.Bounties) > 0 && total > 1, invalid, oneAssignee)
	refuseIf(total > 10, invalid, "issue can't have more than 10 assignees")
	issue.Assignees = with(issue.Assignees, m.Assignees, "assignee (%v) already assigned")
	c.needUsers("assignee", m.Assignees...)
	c.onIssue(issue).note("assigned to %s", list("@%s", m.Assignees))
}

func removeAssignees(c *call, m *pb.MsgRemoveIssueAssignees) {
	issue, _ := c.triaged(m.RepositoryId, m.Iid)
	refuseIf(len(m.Assignees) > len(issue.Assignees), invalid, "can't remove more than user assigned")
	issue.Assignees = without(issue.Assignees, m.Assignees, "assignee (%v) aren't assigned")
	c.onIssue(issue).note("unassigned %s", list("@%s", m.Assignees))
}

func addLabels(c *call, m *pb.MsgAddIssueLabels) {
	issue, r := c.triaged(m.RepositoryId, m.Iid)
	refuseIf(len(issue.Labels)+len(m.LabelIds) > 50, invalid, "issue can't have more than 50 labels")
	added := labelNames(r, m.LabelIds)
	issue.Labels = with(issue.Labels, m.LabelIds, "label id (%v) already exists in issue")
	c.onIssue(issue).note("added %s label", list("**%s**", added))
}

func removeLabels(c *call, m *pb.MsgRemoveIssueLabels) {
	issue, r := c.triaged(m.RepositoryId, m.Iid)
	refuseIf(len(m.LabelIds) > len(issue.Labels), invalid, "can't remove more than existing labels")
	removed := labelNames(r, m.LabelIds)
	issue.Labels = without(issue.Labels, m.LabelIds, "label id (%v) doesn't exists in issue")
	c.onIssue(issue).note("removed %s label", list("**%s**", removed))
}

func with[T comparable](set, added []T, present string) []T {
	for _, item := range added {
		refuseIf(slices.Contains(set, item), invalid, present, item)
		set = append(set, item)
	}
	return set
}

func without[T comparable](set, removed []T, absent string) []T {
	for _, item := range removed {
		i := slices.Index(set, item)
		refuseIf(i < 0, invalid, absent, item)
		set = slices.Delete(set, i, i+1)
	}
	return set
}
