package rules

import (
	"context"
	"slices"

	groupv1 "cosmossdk.io/api/cosmos/group/v1"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/e2e/gitopia/wire"
)

// RegisterQueries adds the two Query services to a server, whose interceptor
// must put the SDK's context into each call's.
func (m *Module) RegisterQueries(server grpc.ServiceRegistrar) {
	_, services := queryServices()
	for _, service := range services {
		server.RegisterService(service.grpc(m.query), m)
	}
}

func (m *Module) query(ctx context.Context, rule method, _ protoreflect.MessageDescriptor, in proto.Message) (_ proto.Message, err error) {
	defer catch(&err)
	return rule.run(m.begin(sdk.UnwrapSDKContext(ctx)), in), nil
}

func ask[In, Out proto.Message](name string, rule func(*call, In) Out) method {
	m := answer(rule)
	m.name = name
	return m
}

// found refuses a missing row as most queries do: with status Unknown.
func found[M any](row *M) *M {
	if row == nil {
		must(missing)
	}
	return row
}

func notFoundIf(condition bool, text string) {
	if condition {
		must(status.Error(codes.NotFound, text))
	}
}

func (c *call) owner(id string) *pb.RepositoryOwner {
	owner := c.lookUp(id)
	notFoundIf(owner == nil, errNobody.Error())
	return owner
}

func (c *call) named(owner, name string) *pb.Repository { return found(c.find(c.owner(owner), name)) }

// namedForRefs differs in its refusal of a missing owner, which has status Unknown.
func (c *call) namedForRefs(owner, name string) *pb.Repository {
	return found(c.find(c.resolve(owner, uncoded), name))
}

var gitopiaQueries = []method{
	ask("User", func(c *call, q *pb.NameRequest) *pb.UserResponse {
		return &pb.UserResponse{User: found(users.get(c, c.owner(q.Name).Id))}
	}),
	ask("UserQuota", func(c *call, q *wire.QueryUserQuotaRequest) *wire.QueryUserQuotaResponse {
		return &wire.QueryUserQuotaResponse{UserQuota: c.quota(q.Address)}
	}),
	ask("UserDaoAll", func(c *call, q *pb.OwnerPageRequest) *pb.DaosResponse {
		user := c.owner(q.Owner).Id
		all := slices.DeleteFunc(daos.all(c), func(d *pb.Dao) bool { return !c.isMember(d, user) })
		slices.SortFunc(all, func(a, b *pb.Dao) int { return int(a.Id) - int(b.Id) })
		rows, page := pageIgnoringKey(all, q.Pagination)
		return &pb.DaosResponse{Daos: rows, Pagination: page}
	}),
	ask("Dao", func(c *call, q *pb.NameRequest) *pb.DaoResponse {
		return &pb.DaoResponse{Dao: found(daos.get(c, c.owner(q.Name).Id))}
	}),
	ask("DaoMemberAll", func(c *call, q *pb.OwnerPageRequest) *pb.MembersResponse {
		dao := daos.get(c, c.resolve(q.Owner, uncoded).Id)
		refuseIf(dao == nil, missing, "DAO (%v) doesn't exist", q.Owner)
		encoded, err := c.members(dao, sdkPage(q.Pagination)).Marshal()
		must(err)
		var members groupv1.QueryGroupMembersResponse
		must(proto.Unmarshal(encoded, &members))
		return &pb.MembersResponse{Members: members.Members, Pagination: members.Pagination}
	}),
	ask("Repository", func(c *call, q *pb.IdRequest) *pb.RepositoryResponse {
		return &pb.RepositoryResponse{Repository: found(repositories.get(c, q.Id))}
	}),
	ask("AnyRepository", func(c *call, q *pb.RepositoryRequest) *pb.RepositoryResponse {
		return &pb.RepositoryResponse{Repository: c.named(q.Owner, q.Name)}
	}),
	ask("AnyRepositoryAll", func(c *call, q *pb.OwnerPageRequest) *pb.RepositoriesResponse {
		rows, page := owned.page(c, q.Pagination, c.owner(q.Owner).Id+"/")
		for i, entry := range rows {
			rows[i] = repositories.get(c, entry.Id)
		}
		return &pb.RepositoriesResponse{Repositories: rows, Pagination: page}
	}),
	ask("RepositoryBranch", func(c *call, q *pb.RefRequest) *pb.BranchResponse {
		r := c.find(c.resolve(q.Owner, uncoded), q.Name)
		refuseIf(r == nil, missing, "repository not found")
		branch := branches.get(c, r.Id, q.Ref)
		refuseIf(branch == nil, missing, "branch not found")
		return &pb.BranchResponse{Branch: branch}
	}),
	ask("RepositoryBranchAll", func(c *call, q *pb.RepositoryPageRequest) *pb.BranchesResponse {
		rows, page := branches.page(c, q.Pagination, c.namedForRefs(q.Owner, q.Name).Id)
		return &pb.BranchesResponse{Branches: rows, Pagination: page}
	}),
	ask("RepositoryTag", func(c *call, q *pb.RefRequest) *pb.TagResponse {
		return &pb.TagResponse{Tag: found(tags.get(c, c.namedForRefs(q.Owner, q.Name).Id, q.Ref))}
	}),
	ask("RepositoryTagAll", func(c *call, q *pb.RepositoryPageRequest) *pb.TagsResponse {
		rows, page := tags.page(c, q.Pagination, c.namedForRefs(q.Owner, q.Name).Id)
		return &pb.TagsResponse{Tags: rows, Pagination: page}
	}),
	ask("RepositoryReleaseAll", func(c *call, q *pb.RepositoryPageRequest) *pb.ReleasesResponse {
		rows, page := pageByPosition(releases.all(c, c.named(q.Owner, q.Name).Id), q.Pagination, offByOne)
		return &pb.ReleasesResponse{Releases: rows, Pagination: page}
	}),
	ask("RepositoryIssue", func(c *call, q *pb.NumberRequest) *pb.IssueResponse {
		return &pb.IssueResponse{Issue: found(issues.get(c, c.named(q.Owner, q.Name).Id, q.Iid))}
	}),
	ask("RepositoryIssueAll", func(c *call, q *pb.IssuesRequest) *pb.IssuesResponse {
		matching := filter(c, issues.all(c, c.named(q.Owner, q.Name).Id), q.Option, func(i *pb.Issue) bool {
			return inState(q.Option.GetState(), i.State, pb.Issue_State_value)
		})
		rows, page := pageByPosition(matching, q.Pagination, exact)
		return &pb.IssuesResponse{Issues: rows, Pagination: page}
	}),
	ask("RepositoryPullRequest", func(c *call, q *pb.NumberRequest) *pb.PullRequestResponse {
		return &pb.PullRequestResponse{PullRequest: found(pulls.get(c, c.named(q.Owner, q.Name).Id, q.Iid))}
	}),
	ask("RepositoryPullRequestAll", func(c *call, q *pb.PullRequestsRequest) *pb.PullRequestsResponse {
		matching := filter(c, pulls.all(c, c.named(q.Owner, q.Name).Id), q.Option, func(p *pb.PullRequest) bool {
			return c.among(q.Option.GetReviewer(), p.Reviewers...) && inState(q.Option.GetState(), p.State, pb.PullRequest_State_value)
		})
		rows, page := pageByPosition(matching, q.Pagination, exact)
		return &pb.PullRequestsResponse{PullRequests: rows, Pagination: page}
	}),
	ask("IssueCommentAll", listComments(pb.CommentParent_COMMENT_PARENT_ISSUE)),
	ask("PullRequestCommentAll", listComments(pb.CommentParent_COMMENT_PARENT_PULL_REQUEST)),
	ask("Bounty", func(c *call, q *pb.IdRequest) *pb.BountyResponse {
		return &pb.BountyResponse{Bounty: found(bounties.get(c, q.Id))}
	}),
	ask("BountyAll", func(c *call, q *pb.PageRequest) *pb.BountiesResponse {
		rows, page := bounties.page(c, q.Pagination)
		return &pb.BountiesResponse{Bounties: rows, Pagination: page}
	}),
}

func listComments(parent pb.CommentParent) func(*call, *pb.CommentsRequest) *pb.CommentsResponse {
	return func(c *call, q *pb.CommentsRequest) *pb.CommentsResponse {
		rows, page := comments.page(c, q.Pagination, q.RepositoryId, uint64(parent), q.Iid)
		return &pb.CommentsResponse{Comments: rows, Pagination: page}
	}
}

var storageQueries = []method{
	ask("Params", func(*call, *wire.QueryParamsRequest) *wire.QueryParamsResponse {
		return &wire.QueryParamsResponse{Params: storageParams}
	}),
	ask("ActiveProviders", func(c *call, _ *storage.ProvidersRequest) *storage.ProvidersResponse {
		return &storage.ProvidersResponse{Providers: providers.all(c)}
	}),
	ask("RepositoryPackfile", func(c *call, q *storage.PackfileRequest) *storage.PackfileResponse {
		packfile := packfiles.get(c, q.RepositoryId)
		notFoundIf(packfile == nil, "packfile not found")
		return &storage.PackfileResponse{Packfile: packfile}
	}),
	ask("PackfileUpdateProposal", func(c *call, q *wire.QueryPackfileUpdateProposalRequest) *wire.QueryPackfileUpdateProposalResponse {
		p := packProposals.get(c, q.RepositoryId)
		notFoundIf(p == nil || p.User != q.User, "packfile update proposal not found")
		return &wire.QueryPackfileUpdateProposalResponse{PackfileUpdateProposal: p}
	}),
	ask("LFSObjectUpdateProposalsByRepositoryId", func(c *call, q *wire.QueryLFSObjectUpdateProposalsByRepositoryIdRequest) *wire.QueryLFSObjectUpdateProposalsByRepositoryIdResponse {
		own := slices.DeleteFunc(lfsProposals.all(c, q.RepositoryId), func(p *wire.ProposedLFSObjectUpdate) bool { return p.User != q.User })
		notFoundIf(len(own) == 0, "lfs object update proposal not found")
		return &wire.QueryLFSObjectUpdateProposalsByRepositoryIdResponse{LfsObjectProposals: own}
	}),
	ask("LFSObjectsByRepositoryId", func(c *call, q *wire.QueryLFSObjectsByRepositoryIdRequest) *wire.QueryLFSObjectsByRepositoryIdResponse {
		return &wire.QueryLFSObjectsByRepositoryIdResponse{LfsObjects: lfsObjects.all(c, q.RepositoryId)}
	}),
}
