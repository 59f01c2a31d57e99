// Package direct talks to a node without the client under test: for the
// stand-ins, for a test's preparations, and for its assertions.
package direct

import (
	"context"
	"errors"
	"math"
	"strconv"

	authv1 "cosmossdk.io/api/cosmos/auth/v1beta1"
	bankv1 "cosmossdk.io/api/cosmos/bank/v1beta1"
	queryv1 "cosmossdk.io/api/cosmos/base/query/v1beta1"
	cometv1 "cosmossdk.io/api/cosmos/base/tendermint/v1beta1"
	basev1 "cosmossdk.io/api/cosmos/base/v1beta1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/e2e/gitopia/wire"
)

// Node is a connection to a node.
type Node struct {
	Conn    *grpc.ClientConn
	Gitopia pb.QueryClient
	Storage storage.QueryClient
	ChainID string
	// Legacy says that the node is from before v6.0.0, and has no storage proposals.
	Legacy bool

	storageMethods protoreflect.MethodDescriptors
}

// Dial connects without TLS.
func Dial(ctx context.Context, address string) (*Node, error) {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, err
	}
	n := &Node{Conn: conn, Gitopia: pb.NewQueryClient(conn), Storage: storage.NewQueryClient(conn)}
	info, err := cometv1.NewServiceClient(conn).GetNodeInfo(ctx, &cometv1.GetNodeInfoRequest{})
	if err == nil {
		n.storageMethods, err = n.describeStorage(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	n.ChainID, n.Legacy = info.DefaultNodeInfo.Network, n.storageMethods.ByName("PackfileUpdateProposal") == nil
	return n, nil
}

// absent drops the error that says there is no such thing.
func absent(err error) error {
	if status.Code(err) == codes.NotFound {
		return nil
	}
	return err
}

// Ulore returns an amount as messages take it.
func Ulore(amount int64) []*basev1.Coin {
	return []*basev1.Coin{{Denom: wire.Denom, Amount: strconv.FormatInt(amount, 10)}}
}

// Balance returns an address's ulore.
func (n *Node) Balance(ctx context.Context, address string) (int64, error) {
	reply, err := bankv1.NewQueryClient(n.Conn).Balance(ctx, &bankv1.QueryBalanceRequest{Address: address, Denom: wire.Denom})
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(reply.Balance.Amount, 10, 64)
}

// AccountInfo returns nil for an address that the chain has never seen.
func (n *Node) AccountInfo(ctx context.Context, address string) (*authv1.BaseAccount, error) {
	reply, err := authv1.NewQueryClient(n.Conn).AccountInfo(ctx, &authv1.QueryAccountInfoRequest{Address: address})
	return reply.GetInfo(), absent(err)
}

// Repository returns a repository by its id.
func (n *Node) Repository(ctx context.Context, id uint64) (*pb.Repository, error) {
	reply, err := n.Gitopia.Repository(ctx, &pb.IdRequest{Id: id})
	return reply.GetRepository(), err
}

// Everything asks for a list in one page.
var Everything = &queryv1.PageRequest{Limit: math.MaxUint32}

// Refs returns the object of each of a repository's refs, by full name, and the
// short names of the branches that refuse a forced push.
func (n *Node) Refs(ctx context.Context, r *pb.Repository) (refs map[string]string, protected []string, err error) {
	request := &pb.RepositoryPageRequest{Owner: r.Owner.Id, Name: r.Name, Pagination: Everything}
	branches, branchErr := n.Gitopia.RepositoryBranchAll(ctx, request)
	tags, tagErr := n.Gitopia.RepositoryTagAll(ctx, request)
	refs = map[string]string{}
	for _, branch := range branches.GetBranches() {
		if refs["refs/heads/"+branch.Name] = branch.Sha; !branch.AllowForcePush {
			protected = append(protected, branch.Name)
		}
	}
	for _, tag := range tags.GetTags() {
		refs["refs/tags/"+tag.Name] = tag.Sha
	}
	return refs, protected, errors.Join(branchErr, tagErr)
}

// Packfile returns nil if none is stored.
func (n *Node) Packfile(ctx context.Context, repository uint64) (*storage.Packfile, error) {
	reply, err := n.Storage.RepositoryPackfile(ctx, &storage.PackfileRequest{RepositoryId: repository})
	return reply.GetPackfile(), absent(err)
}

// PackProposal returns the pending proposal that names a user, or nil.
func (n *Node) PackProposal(ctx context.Context, repository uint64, user string) (*wire.ProposedPackfileUpdate, error) {
	var reply wire.QueryPackfileUpdateProposalResponse
	err := n.askStorage(ctx, "PackfileUpdateProposal", &wire.QueryPackfileUpdateProposalRequest{RepositoryId: repository, User: user}, &reply)
	return reply.PackfileUpdateProposal, err
}

// LFSProposals returns the pending proposals that name a user.
func (n *Node) LFSProposals(ctx context.Context, repository uint64, user string) ([]*wire.ProposedLFSObjectUpdate, error) {
	var reply wire.QueryLFSObjectUpdateProposalsByRepositoryIdResponse
	request := &wire.QueryLFSObjectUpdateProposalsByRepositoryIdRequest{RepositoryId: repository, User: user}
	err := n.askStorage(ctx, "LFSObjectUpdateProposalsByRepositoryId", request, &reply)
	return reply.LfsObjectProposals, err
}

// LFSObjects returns a repository's approved objects.
func (n *Node) LFSObjects(ctx context.Context, repository uint64) ([]*wire.LFSObject, error) {
	var reply wire.QueryLFSObjectsByRepositoryIdResponse
	err := n.askStorage(ctx, "LFSObjectsByRepositoryId", &wire.QueryLFSObjectsByRepositoryIdRequest{RepositoryId: repository}, &reply)
	return reply.LfsObjects, err
}

// StorageCharge returns the ulore that an owner would pay for replacing stored bytes.
func (n *Node) StorageCharge(ctx context.Context, owner string, oldSize, newSize uint64) (int64, error) {
	var params wire.QueryParamsResponse
	var quota wire.QueryUserQuotaResponse
	if err := errors.Join(
		n.askStorage(ctx, "Params", &wire.QueryParamsRequest{}, &params),
		n.Conn.Invoke(ctx, "/gitopia.gitopia.gitopia.Query/UserQuota", &wire.QueryUserQuotaRequest{Address: owner}, &quota),
	); err != nil {
		return 0, err
	}
	used := quota.UserQuota.GetStorageUsed()
	return params.Params.Charge(used, used-oldSize+newSize), nil
}
