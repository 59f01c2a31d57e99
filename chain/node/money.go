package node

import (
	"context"
	"math/big"
	"strings"

	auth "cosmossdk.io/api/cosmos/auth/v1beta1"
	bank "cosmossdk.io/api/cosmos/bank/v1beta1"
	nodeconfig "cosmossdk.io/api/cosmos/base/node/v1beta1"
	base "cosmossdk.io/api/cosmos/base/v1beta1"
	feegrant "cosmossdk.io/api/cosmos/feegrant/v1beta1"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/pb"
)

// Account returns an address's number and sequence, whatever kind of account it
// has. One that was never given coins or a fee grant has none.
func (c *Client) Account(ctx context.Context, addr string) (*auth.BaseAccount, error) {
	reply, err := c.auth.AccountInfo(ctx, &auth.QueryAccountInfoRequest{Address: addr})
	return reply.GetInfo(), missing(err, "account for %s", addr)
}

// Balance returns what an address can spend.
func (c *Client) Balance(ctx context.Context, addr string) (coin.Coins, error) {
	reply, err := c.bank.SpendableBalances(ctx, &bank.QuerySpendableBalancesRequest{Address: addr})
	return Coins(reply.GetBalances()), err
}

// HasGrant reports whether granter has offered to pay an address's fees.
func (c *Client) HasGrant(ctx context.Context, granter, addr string) (bool, error) {
	if granter == "" {
		return false, nil
	}
	_, err := c.feegrant.Allowance(ctx, &feegrant.QueryAllowanceRequest{Granter: granter, Grantee: addr})
	if IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// GasPrice returns the least that the node takes for gas, or nil if it does not say.
func (c *Client) GasPrice(ctx context.Context, denom string) *big.Rat {
	reply, _ := nodeconfig.NewServiceClient(c.Conn).Config(ctx, &nodeconfig.ConfigRequest{})
	for price := range strings.SplitSeq(reply.GetMinimumGasPrice(), ",") {
		// Without an exponent, a short text is a small number.
		if digits, ok := strings.CutSuffix(price, denom); ok && len(digits) < 100 && strings.Trim(digits, "0123456789.") == "" {
			rate, _ := new(big.Rat).SetString(digits)
			return rate
		}
	}
	return nil
}

// Coins converts coins from their form on the wire.
func Coins(wire []*base.Coin) (coins coin.Coins) {
	for _, c := range wire {
		if n, ok := new(big.Int).SetString(c.GetAmount(), 10); ok && n.Sign() > 0 {
			coins = coins.Add(coin.New(c.GetDenom(), n))
		}
	}
	return coins
}

// Wire converts coins to their form on the wire.
func Wire(coins coin.Coins) (wire []*base.Coin) {
	for _, denom := range coins.Denoms() {
		wire = append(wire, &base.Coin{Denom: denom, Amount: coins[denom].String()})
	}
	return wire
}

// Bounty returns a bounty by its id.
func (c *Client) Bounty(ctx context.Context, id uint64) (*pb.Bounty, error) {
	reply, err := c.Gitopia.Bounty(ctx, &pb.IdRequest{Id: id})
	return reply.GetBounty(), missing(err, "bounty %d", id)
}

// Bounties lists those of the whole chain, oldest first.
func (c *Client) Bounties() Page[*pb.Bounty] {
	return func(ctx context.Context, offset, limit uint64) ([]*pb.Bounty, error) {
		reply, err := c.Gitopia.BountyAll(ctx, &pb.PageRequest{Pagination: Window(offset, limit)})
		return reply.GetBounties(), err
	}
}

// Escrow returns what some bounties hold together.
func Escrow(bounties []*pb.Bounty) (sum coin.Coins) {
	for _, b := range bounties {
		sum = sum.Add(Coins(b.Amount))
	}
	return sum
}

// OpenBounties returns the bounties of an issue whose coins are still in escrow.
func (c *Client) OpenBounties(ctx context.Context, issue *pb.Issue) (open []*pb.Bounty, err error) {
	for _, id := range issue.GetBounties() {
		bounty, err := c.Bounty(ctx, id)
		if err != nil {
			return nil, err
		}
		if bounty.IsOpen() {
			open = append(open, bounty)
		}
	}
	return open, nil
}

// Stake is the open bounties of an issue that a pull request is linked to.
type Stake struct {
	Issue    *pb.Issue
	Bounties []*pb.Bounty
}

// Stakes returns those of the issues that are open and have open bounties.
// [pb.Issue.Pays] tells which of them a merge would pay.
func (c *Client) Stakes(ctx context.Context, repo *pb.Repository, issues ...uint64) (stakes []Stake, err error) {
	for _, number := range issues {
		issue, err := c.Issue(ctx, repo, number)
		if err != nil {
			return nil, err
		}
		bounties, err := c.OpenBounties(ctx, issue)
		if err != nil {
			return nil, err
		}
		if issue.GetState() == pb.Issue_OPEN && len(bounties) > 0 {
			stakes = append(stakes, Stake{issue, bounties})
		}
	}
	return stakes, nil
}
