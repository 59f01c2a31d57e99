package rules

import (
	"math"
	"slices"
	"time"

	basev1 "cosmossdk.io/api/cosmos/base/v1beta1"
	storetypes "cosmossdk.io/store/types"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/e2e/gitopia/wire"
)

var storageParams = &wire.Params{FreeStorageMb: 150, StoragePricePerGb: &basev1.Coin{Denom: wire.Denom, Amount: "1000000"}}

// StoragePool is the module account that receives stakes and storage charges.
const StoragePool = "storage_fee_pool"

func registerProvider(c *call, m *wire.MsgRegisterProvider) {
	refuseIf(providers.get(c, m.Creator) != nil, uncoded, "provider already registered")
	must(c.Bank.SendCoinsFromAccountToModule(c.ctx, account(m.Creator), StoragePool, coins(m.Stake)))
	providers.put(c, &storage.Provider{Creator: m.Creator, Id: providers.nextID(c), ApiUrl: m.ApiUrl})
}

func (c *call) needProvider() {
	refuseIf(providers.get(c, c.signer) == nil, uncoded, "provider is not active")
}

func (c *call) hosted(repository uint64) *pb.Repository {
	r := repositories.get(c, repository)
	refuseIf(r == nil, uncoded, "repository not found")
	return r
}

func (c *call) quota(owner string) *wire.UserQuota {
	return &wire.UserQuota{Address: owner, StorageUsed: quotas.get(c, owner).GetStorageUsed()}
}

// charge bills a repository's owner, whoever signed, for replacing stored bytes.
// It has two faults of a real node's. Replacing a pack counts all that the owner
// already stores again. And beyond the free quota, a pack that shrinks is billed
// as one that grew by nearly 2^64 bytes.
func (c *call) charge(repository, oldSize, newSize uint64) {
	quota := c.quota(c.hosted(repository).Owner.Id)
	used := quota.StorageUsed - oldSize + newSize
	due := storageParams.Charge(quota.StorageUsed, used)
	if free := storageParams.FreeStorageMb << 20; quota.StorageUsed > free && newSize < oldSize {
		due = storageParams.Charge(0, math.MaxUint64)
	}
	if oldSize > 0 {
		used += quota.StorageUsed
	}
	if due > 0 {
		err := c.Bank.SendCoinsFromAccountToModule(c.ctx, account(quota.Address), StoragePool, sdk.NewCoins(sdk.NewInt64Coin(wire.Denom, due)))
		refuseIf(err != nil, uncoded, "failed to transfer storage charge: %s", err)
	}
	quota.StorageUsed = used
	quotas.put(c, quota)
}

func (c *call) needUnchanged(repository uint64, oldCID string) {
	cid := packfiles.get(c, repository).GetCid()
	refuseIf(oldCID != "" && cid != "" && oldCID != cid, uncoded, "repository state has changed: expected CID %s, found %s", oldCID, cid)
}

func (c *call) storePackfile(next *storage.Packfile) {
	c.needUnchanged(next.RepositoryId, next.OldCid)
	current := packfiles.get(c, next.RepositoryId)
	if current == nil {
		current = &storage.Packfile{Id: packfiles.nextID(c)}
	}
	c.charge(next.RepositoryId, current.Size, next.Size)
	next.Id, next.OldCid = current.Id, current.Cid
	packfiles.put(c, next)
}

func updatePackfile(c *call, m *wire.MsgUpdateRepositoryPackfile) {
	c.needProvider()
	c.storePackfile(&storage.Packfile{Creator: m.Creator, RepositoryId: m.RepositoryId, Name: m.Name, Size: m.Size, Cid: m.Cid, OldCid: m.OldCid})
}

func (c *call) lifetime() (from, until *timestamppb.Timestamp) {
	return timestamppb.New(c.ctx.BlockTime()), timestamppb.New(c.ctx.BlockTime().Add(c.ProposalTTL))
}

func proposePackfile(c *call, m *wire.MsgProposeRepositoryPackfileUpdate) {
	c.needProvider()
	refuseIf(packProposals.get(c, c.hosted(m.RepositoryId).Id) != nil, uncoded, "there is already a pending proposal for this repository")
	c.needUnchanged(m.RepositoryId, m.OldCid)
	from, until := c.lifetime()
	packProposals.put(c, &wire.ProposedPackfileUpdate{
		Id: packProposals.nextID(c), Provider: m.Creator, RepositoryId: m.RepositoryId, User: m.User,
		Name: m.Name, Cid: m.Cid, RootHash: m.RootHash, Size: m.Size, OldCid: m.OldCid, MergeCommitSha: m.MergeCommitSha,
		Status: wire.ProposalStatus_PROPOSAL_STATUS_PENDING, ProposedAt: from, ExpiresAt: until,
	})
}

const lfsExists = "LFS object already exists"

// proposeLFSObject takes several proposals for one object, of which only one can be approved.
func proposeLFSObject(c *call, m *wire.MsgProposeLFSObjectUpdate) {
	c.needProvider()
	refuseIf(lfsObjects.get(c, c.hosted(m.RepositoryId).Id, m.Oid) != nil, uncoded, lfsExists)
	from, until := c.lifetime()
	lfsProposals.put(c, &wire.ProposedLFSObjectUpdate{
		Id: lfsProposals.nextID(c), Provider: m.Creator, RepositoryId: m.RepositoryId, User: m.User,
		Oid: m.Oid, Size: m.Size, Cid: m.Cid, RootHash: m.RootHash,
		Status: wire.ProposalStatus_PROPOSAL_STATUS_PENDING, ProposedAt: from, ExpiresAt: until,
	})
}

type proposal interface {
	proto.Message
	GetId() uint64
	GetUser() string
	GetExpiresAt() *timestamppb.Timestamp
}

// take removes and returns a pending proposal.
func take[P proposal](c *call, t table[P], id uint64) P {
	// The search is free, so that a test's gas does not depend on other tests' proposals.
	pending := t.all(c.begin(c.ctx.WithGasMeter(storetypes.NewInfiniteGasMeter())))
	i := slices.IndexFunc(pending, func(p P) bool { return p.GetId() == id })
	refuseIf(i < 0, uncoded, "proposal not found")
	t.delete(c, pending[i])
	return pending[i]
}

func (c *call) needToBeNamed(p proposal, verb string) {
	refuseIf(p.GetUser() != c.signer, uncoded, "only the user who initiated the proposal can %s it", verb)
}

func approvePackfile(c *call, m *storage.MsgApproveRepositoryPackfileUpdate) {
	p := take(c, packProposals, m.ProposalId)
	c.needToBeNamed(p, "approve")
	c.storePackfile(&storage.Packfile{Creator: p.Provider, RepositoryId: p.RepositoryId, Name: p.Name, Size: p.Size, Cid: p.Cid, OldCid: p.OldCid})
}

func rejectPackfile(c *call, m *storage.MsgRejectRepositoryPackfileUpdate) {
	c.needToBeNamed(take(c, packProposals, m.ProposalId), "reject")
}

func approveLFSObject(c *call, m *storage.MsgApproveLFSObjectUpdate) {
	p := take(c, lfsProposals, m.ProposalId)
	c.needRole(c.hosted(p.RepositoryId), write)
	refuseIf(lfsObjects.get(c, p.RepositoryId, p.Oid) != nil, uncoded, lfsExists)
	c.charge(p.RepositoryId, 0, p.Size)
	lfsObjects.put(c, &wire.LFSObject{RepositoryId: p.RepositoryId, Oid: p.Oid, Size: p.Size, Cid: p.Cid})
}

func rejectLFSObject(c *call, m *storage.MsgRejectLFSObjectUpdate) {
	c.needToBeNamed(take(c, lfsProposals, m.ProposalId), "reject")
}

func expire[P proposal](c *call, t table[P], by time.Time, under ...any) {
	for _, p := range t.all(c, under...) {
		if !p.GetExpiresAt().AsTime().After(by) {
			t.delete(c, p)
		}
	}
}

func (c *call) expire(by time.Time, under ...any) {
	expire(c, packProposals, by, under...)
	expire(c, lfsProposals, by, under...)
}

func expireProposals(c *call, m *wire.MsgExpireProposals) {
	c.needProvider()
	c.expire(c.ctx.BlockTime().Add(c.ProposalTTL), m.RepositoryId)
}

// EndBlock drops the storage proposals that nobody approved in time.
func (m *Module) EndBlock(ctx sdk.Context) { m.begin(ctx).expire(ctx.BlockTime()) }
