package rules

import (
	basev1 "cosmossdk.io/api/cosmos/base/v1beta1"
	"cosmossdk.io/math"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"github.com/cosmos/cosmos-sdk/types/address"

	"gcc-toolkit/chain/pb"
)

const (
	unsettled  = pb.BountyState_BOUNTY_STATE_SRCDEBITTED
	pastExpiry = "expire time can't be less then current time"
)

// derived returns the address of the nth DAO's treasury, or bounty's escrow.
func derived(kind string, n uint64) sdk.AccAddress {
	return address.Module("gitopia", key{kind, n}.bytes())
}

func coins(amounts ...*basev1.Coin) (parsed sdk.Coins) {
	for _, coin := range amounts {
		amount, ok := math.NewIntFromString(coin.GetAmount())
		refuseIf(!ok, invalid, "invalid amount %q", coin.GetAmount())
		parsed = append(parsed, sdk.Coin{Denom: coin.Denom, Amount: amount})
	}
	return parsed
}

// fund moves the signer's coins into the escrow of a new bounty.
func (c *call) fund(issue *pb.Issue, amount []*basev1.Coin, expiry int64) uint64 {
	refuseIf(expiry < c.now, invalid, pastExpiry)
	bounty := &pb.Bounty{
		Creator: c.signer, Id: bounties.nextID(c), Amount: amount, RepositoryId: issue.RepositoryId, ParentIid: issue.Iid,
		ExpireAt: expiry, CreatedAt: c.now, UpdatedAt: c.now,
	}
	must(c.Bank.SendCoins(c.ctx, account(c.signer), derived("bounty", bounty.Id), coins(amount...)))
	bounties.put(c, bounty)
	issue.Bounties = append(issue.Bounties, bounty.Id)
	return bounty.Id
}

// settle empties an open bounty's escrow, to the winner or else to its creator.
// Expiry plays no part.
func (c *call) settle(bounty *pb.Bounty, winner string) {
	if bounty.State != unsettled {
		return
	}
	payee := winner
	if bounty.State = pb.BountyState_BOUNTY_STATE_DESTCREDITED; winner == "" {
		bounty.State, payee = pb.BountyState_BOUNTY_STATE_REVERTEDBACK, bounty.Creator
	}
	must(c.Bank.SendCoins(c.ctx, derived("bounty", bounty.Id), account(payee), coins(bounty.Amount...)))
	bounty.RewardedTo, bounty.ExpireAt, bounty.UpdatedAt = winner, never, c.now
	bounties.put(c, bounty)
}

func createBounty(c *call, m *pb.MsgCreateBounty) *pb.MsgCreateBountyResponse {
	c.needUser()
	issue := issues.get(c, m.RepositoryId, m.ParentIid)
	refuseIf(issue == nil, missing, "issue (%d) doesn't exist", m.ParentIid)
	refuseIf(len(issue.Assignees) > 1, invalid, oneAssignee)
	id := c.fund(issue, m.Amount, m.Expiry)
	c.onIssue(issue).note("created bounty of %v", coins(m.Amount...))
	c.report("BountyId", id)
	return &pb.MsgCreateBountyResponse{Id: id}
}

// ownBounty returns one of the signer's bounties, and its issue.
func (c *call) ownBounty(id uint64) (*pb.Bounty, *pb.Issue) {
	c.needUser()
	bounty := bounties.get(c, id)
	refuseIf(bounty == nil, missing, "key %d doesn't exist", id)
	refuseIf(bounty.Creator != c.signer, forbidden, "incorrect owner")
	return bounty, c.issue(bounty.RepositoryId, bounty.ParentIid)
}

func updateBountyExpiry(c *call, m *pb.MsgUpdateBountyExpiry) {
	bounty, issue := c.ownBounty(m.Id)
	refuseIf(m.Expiry < c.now, invalid, pastExpiry)
	refuseIf(bounty.State != unsettled, invalid, "bounty already closed")
	refuseIf(len(issue.PullRequests) > 0 && m.Expiry < bounty.ExpireAt, invalid, "contains open PR")
	bounty.ExpireAt, bounty.UpdatedAt = m.Expiry, c.now
	bounties.put(c, bounty)
	c.onIssue(issue).note("changed bounty expiry")
}

func closeBounty(c *call, m *pb.MsgCloseBounty) {
	bounty, issue := c.ownBounty(m.Id)
	refuseIf(bounty.State != unsettled, invalid, "bounty already closed")
	refuseIf(len(issue.PullRequests) > 0, invalid, "can't close bounty; contains open PR")
	c.settle(bounty, "")
	c.onIssue(issue).note("closed bounty")
}

func deleteBounty(c *call, m *pb.MsgDeleteBounty) {
	bounty, issue := c.ownBounty(m.Id)
	refuseIf(len(issue.PullRequests) > 0, invalid, "can't delete bounty; contains open PR")
	issue.Bounties = without(issue.Bounties, []uint64{m.Id}, "can't find bountyId (%d)")
	c.settle(bounty, "")
	bounties.delete(c, bounty)
	c.onIssue(issue).note("deleted bounty")
}
