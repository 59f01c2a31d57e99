package rules

import (
	"strings"
	"time"

	"cosmossdk.io/math"
	sdkerrors "github.com/cosmos/cosmos-sdk/types/errors"
	"github.com/cosmos/cosmos-sdk/x/group"

	"gcc-toolkit/chain/pb"
)

// config returns the settings of the DAO that owns a repository, or nil.
func (c *call) config(r *pb.Repository) *pb.DaoConfig { return daos.get(c, r.Owner.Id).GetConfig() }

// governed returns a DAO whose group policy is the signer.
func (c *call) governed(id string) *pb.Dao {
	dao := daos.get(c, c.resolve(id, missing).Id)
	refuseIf(dao == nil, missing, "dao (%v) doesn't exist", id)
	found, err := c.Groups.GroupInfo(c.ctx, &group.QueryGroupInfoRequest{GroupId: dao.GroupId})
	must(err)
	refuseIf(found.Info.Admin != c.signer, forbidden, "not group admin; got %s, expected %s", c.signer, found.Info.Admin)
	return dao
}

func (c *call) governedRepository(id *pb.RepositoryId) *pb.Repository {
	r := c.active(id)
	c.governed(r.Owner.Id)
	return r
}

func createDao(c *call, m *pb.MsgCreateDao) *pb.MsgCreateDaoResponse {
	c.needUser()
	id := daos.nextID(c)
	address := derived("dao", id).String()
	c.claimName("name", m.Name, address, pb.OwnerType_DAO)

	request := &group.MsgCreateGroupWithPolicy{Admin: m.Creator, GroupMetadata: strings.ToLower(m.Name), GroupPolicyAsAdmin: true}
	for _, member := range m.Members {
		request.Members = append(request.Members, group.MemberRequest{Address: member.Address, Weight: member.Weight, Metadata: member.Metadata})
	}
	period := math.LegacyMustNewDecFromStr(m.VotingPeriod).MulInt64(int64(time.Hour)).TruncateInt64()
	must(request.SetDecisionPolicy(group.NewPercentageDecisionPolicy(m.Percentage, time.Duration(period), 0)))
	created, err := c.Groups.CreateGroupWithPolicy(c.ctx, request)
	must(err)

	_ = m.Config.RequireReleaseProposal // without a config a real node panics here, and keeps the fee
	daos.put(c, &pb.Dao{
		Creator: m.Creator, Id: id, Address: address, Name: m.Name, Description: m.Description, AvatarUrl: m.AvatarUrl,
		Location: m.Location, Website: m.Website, GroupId: created.GroupId, Config: m.Config, CreatedAt: c.now, UpdatedAt: c.now,
	})
	c.report("DaoId", id)
	c.report("DaoAddress", address)
	return &pb.MsgCreateDaoResponse{Id: address}
}

func spendTreasury(c *call, m *pb.MsgDaoTreasurySpend) {
	treasury, amount := account(c.governed(m.Id).Address), coins(m.Amount...)
	balance := c.Bank.GetAllBalances(c.ctx, treasury)
	refuseIf(!balance.IsAllGTE(amount), sdkerrors.ErrInsufficientFunds, "dao treasury balance %v is smaller than %v", balance, amount)
	must(c.Bank.SendCoins(c.ctx, treasury, account(m.Recipient), amount))
}

func updateDaoConfig(c *call, m *pb.MsgUpdateDaoConfig) {
	dao := c.governed(m.Id)
	if dao.Config, dao.UpdatedAt = m.Config, c.now; m.Config == nil {
		dao.Config = &pb.DaoConfig{}
	}
	daos.put(c, dao)
}

func createDaoRelease(c *call, m *pb.MsgDaoCreateRelease) *pb.MsgDaoCreateReleaseResponse {
	return &pb.MsgDaoCreateReleaseResponse{Id: c.release(c.governedRepository(m.RepositoryId), m)}
}

func updateDaoCollaborator(c *call, m *pb.MsgUpdateDaoRepositoryCollaborator) {
	c.setRole(c.governedRepository(m.RepositoryId), m.User, m.Role)
}

func removeDaoCollaborator(c *call, m *pb.MsgRemoveDaoRepositoryCollaborator) {
	c.dropRole(c.governedRepository(m.RepositoryId), m.User)
}
