package node

import (
	"context"

	"gcc-toolkit/chain/pb"
)

// Repository returns the repository of an owner, who is a name or an address.
func (c *Client) Repository(ctx context.Context, owner, name string) (*pb.Repository, error) {
	reply, err := c.Gitopia.AnyRepository(ctx, &pb.RepositoryRequest{Owner: owner, Name: name})
	return reply.GetRepository(), missing(err, "repository %s/%s", owner, name)
}

// RepositoryByID returns the repository with a numeric id.
func (c *Client) RepositoryByID(ctx context.Context, id uint64) (*pb.Repository, error) {
	reply, err := c.Gitopia.Repository(ctx, &pb.IdRequest{Id: id})
	return reply.GetRepository(), missing(err, "repository with id %d", id)
}

// Issue returns an issue by its number.
func (c *Client) Issue(ctx context.Context, repo *pb.Repository, number uint64) (*pb.Issue, error) {
	reply, err := c.Gitopia.RepositoryIssue(ctx, &pb.NumberRequest{Owner: repo.GetOwner().GetId(), Name: repo.GetName(), Iid: number})
	return reply.GetIssue(), missingIn(err, "issue", number, repo)
}

// PullRequest returns a pull request by its number.
func (c *Client) PullRequest(ctx context.Context, repo *pb.Repository, number uint64) (*pb.PullRequest, error) {
	reply, err := c.Gitopia.RepositoryPullRequest(ctx, &pb.NumberRequest{Owner: repo.GetOwner().GetId(), Name: repo.GetName(), Iid: number})
	return reply.GetPullRequest(), missingIn(err, "pull request", number, repo)
}

// Branch returns a branch by its name.
func (c *Client) Branch(ctx context.Context, repo *pb.Repository, name string) (*pb.Branch, error) {
	reply, err := c.Gitopia.RepositoryBranch(ctx, &pb.RefRequest{Owner: repo.GetOwner().GetId(), Name: repo.GetName(), Ref: name})
	return reply.GetBranch(), missing(err, "branch %s in %s", name, repo.GetName())
}

// Tag returns a tag by its name.
func (c *Client) Tag(ctx context.Context, repo *pb.Repository, name string) (*pb.Tag, error) {
	reply, err := c.Gitopia.RepositoryTag(ctx, &pb.RefRequest{Owner: repo.GetOwner().GetId(), Name: repo.GetName(), Ref: name})
	return reply.GetTag(), missing(err, "tag %s in %s", name, repo.GetName())
}

// Repositories lists those of a user or a DAO.
func (c *Client) Repositories(owner string) Page[*pb.Repository] {
	return func(ctx context.Context, offset, limit uint64) ([]*pb.Repository, error) {
		reply, err := c.Gitopia.AnyRepositoryAll(ctx, &pb.OwnerPageRequest{Owner: owner, Pagination: Window(offset, limit)})
		return reply.GetRepositories(), missing(err, "user or DAO %s", owner)
	}
}

func windowOf(repo *pb.Repository, offset, limit uint64) *pb.RepositoryPageRequest {
	return &pb.RepositoryPageRequest{Owner: repo.GetOwner().GetId(), Name: repo.GetName(), Pagination: Window(offset, limit)}
}

// Branches lists a repository's branches.
func (c *Client) Branches(repo *pb.Repository) Page[*pb.Branch] {
	return func(ctx context.Context, offset, limit uint64) ([]*pb.Branch, error) {
		reply, err := c.Gitopia.RepositoryBranchAll(ctx, windowOf(repo, offset, limit))
		return reply.GetBranches(), err
	}
}

// Tags lists a repository's tags.
func (c *Client) Tags(repo *pb.Repository) Page[*pb.Tag] {
	return func(ctx context.Context, offset, limit uint64) ([]*pb.Tag, error) {
		reply, err := c.Gitopia.RepositoryTagAll(ctx, windowOf(repo, offset, limit))
		return reply.GetTags(), err
	}
}

// Releases lists a repository's releases.
func (c *Client) Releases(repo *pb.Repository) Page[*pb.Release] {
	return func(ctx context.Context, offset, limit uint64) ([]*pb.Release, error) {
		reply, err := c.Gitopia.RepositoryReleaseAll(ctx, windowOf(repo, offset, limit))
		return reply.GetReleases(), err
	}
}

// Issues lists the issues that pass a filter.
func (c *Client) Issues(repo *pb.Repository, filter *pb.IssueOptions) Page[*pb.Issue] {
	return func(ctx context.Context, offset, limit uint64) ([]*pb.Issue, error) {
		reply, err := c.Gitopia.RepositoryIssueAll(ctx, &pb.IssuesRequest{Owner: repo.GetOwner().GetId(), Name: repo.GetName(), Option: filter, Pagination: Window(offset, limit)})
		return reply.GetIssues(), err
	}
}

// PullRequests lists the pull requests that pass a filter.
func (c *Client) PullRequests(repo *pb.Repository, filter *pb.PullRequestOptions) Page[*pb.PullRequest] {
	return func(ctx context.Context, offset, limit uint64) ([]*pb.PullRequest, error) {
		reply, err := c.Gitopia.RepositoryPullRequestAll(ctx, &pb.PullRequestsRequest{Owner: repo.GetOwner().GetId(), Name: repo.GetName(), Option: filter, Pagination: Window(offset, limit)})
		return reply.GetPullRequests(), err
	}
}

// Comments lists the comments on an issue or a pull request, oldest first.
func (c *Client) Comments(repo *pb.Repository, parent pb.CommentParent, number uint64) Page[*pb.Comment] {
	list := c.Gitopia.IssueCommentAll
	if parent == pb.CommentParent_COMMENT_PARENT_PULL_REQUEST {
		list = c.Gitopia.PullRequestCommentAll
	}
	return func(ctx context.Context, offset, limit uint64) ([]*pb.Comment, error) {
		reply, err := list(ctx, &pb.CommentsRequest{RepositoryId: repo.GetId(), Iid: number, Pagination: Window(offset, limit)})
		return reply.GetComments(), err
	}
}

// Head returns the branch that a pull request comes from.
func (c *Client) Head(ctx context.Context, repoID, number uint64) (*pb.Branch, error) {
	base, err := c.RepositoryByID(ctx, repoID)
	if err != nil {
		return nil, err
	}
	pull, err := c.PullRequest(ctx, base, number)
	if err != nil {
		return nil, err
	}
	from, err := c.RepositoryByID(ctx, pull.GetHead().GetRepositoryId())
	if err != nil {
		return nil, err
	}
	return c.Branch(ctx, from, pull.GetHead().GetBranch())
}
