package bounties

import (
	"context"
	"slices"
	"sync"
	"time"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/ext/gitopia/forge"
)

// judge tells whether the user can earn bounties. It is safe for concurrent use.
type judge struct {
	ctx    context.Context
	node   *node.Client
	me     string   // empty if there is no wallet
	places sync.Map // by a repository's id, the function that looks it up once
}

// place is a repository, as one who hunts bounties sees it.
type place struct {
	*pb.Repository
	title     string
	reachable bool // the user can push to it, or fork it
}

func newJudge(ctx context.Context, f *forge.Forge) *judge {
	me, _ := f.Me() // anyone may look
	return &judge{ctx: ctx, node: f.Node, me: me}
}

func (j *judge) place(id uint64) (place, error) {
	find, _ := j.places.LoadOrStore(id, sync.OnceValues(func() (place, error) {
		repo, err := j.node.RepositoryByID(j.ctx, id)
		if err != nil {
			return place{}, err
		}
		role := pb.RepositoryCollaborator_READ
		if !repo.AllowForking && j.me != "" {
			role, err = j.node.Role(j.ctx, repo, j.me)
		}
		return place{repo, j.node.Title(j.ctx, repo), repo.AllowForking || role >= pb.RepositoryCollaborator_WRITE}, err
	}))
	return find.(func() (place, error))()
}

func (j *judge) summarize(b *pb.Bounty) (*summary, error) {
	sum := node.Coins(b.Amount)
	s := &summary{
		ID: b.Id, Amount: forge.Coins(sum), Value: sum.String(), State: b.State.String(),
		RepositoryID: b.RepositoryId, Issue: b.ParentIid, Expires: b.ExpireAt, Creator: b.Creator,
	}
	var issue *pb.Issue
	where, err := j.place(b.RepositoryId)
	if err == nil {
		issue, err = j.node.Issue(j.ctx, where.Repository, b.ParentIid)
	}
	if err != nil && !node.IsNotFound(err) {
		return nil, err
	}
	s.Repository, s.Title = where.title, issue.GetTitle()
	// The chain pays after the expiry all the same.
	if s.Earnable, s.Outlook = j.outlook(b, where, issue); s.Earnable && b.ExpireAt < time.Now().Unix() {
		s.Outlook += "; it is past its expiry, so ask whether it stands"
	}
	return s, nil
}

func (j *judge) outlook(b *pb.Bounty, where place, issue *pb.Issue) (earnable bool, why string) {
	switch {
	case !b.IsOpen():
		return false, states[b.State]
	case issue == nil:
		return false, "its repository is gone"
	case issue.State != pb.Issue_OPEN:
		return false, "its issue is closed"
	case where.Archived:
		return false, "its repository is archived"
	case len(issue.Assignees) > 0 && !slices.Contains(issue.Assignees, j.me):
		return false, "someone else is assigned"
	case !where.reachable:
		return false, "forking is off, and you cannot push"
	case issue.Pays(j.me):
		return true, "you are assigned: link a pull request to the issue"
	}
	return true, "ask a maintainer to make you the only assignee"
}
