package tx

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/core/op"
)

// Unfunded is the code for a wallet that cannot pay.
const Unfunded op.Code = "INSUFFICIENT_FUNDS"

var errUnfunded = errors.New("the wallet cannot pay a fee")

// purse is the ways in which a request's fee can be paid.
type purse struct {
	balance coin.Coins
	granted bool
	price   *big.Rat
}

// fund finds out who can pay the fee. If nobody can, it asks the faucet.
func (c *Call) fund(ctx context.Context, d *draft) (err error) {
	if d.wallet == nil {
		return errUnfunded
	}
	p, me := &d.purse, d.signer.Wallet
	if p.balance, err = c.Node.Balance(ctx, me); err != nil {
		return err
	}
	// Dust is no reason to pass over a grant.
	if c.Config.MaxFee.Add(total(d.risks)).Exceeds(p.balance) {
		if p.granted, err = c.Node.HasGrant(ctx, c.Config.FeeGranter, me); err != nil {
			return err
		}
	}
	p.price = c.gasPrice(ctx)
	const leastGas = 100_000
	if !p.granted && c.fee(p.price, leastGas).Exceeds(p.balance) {
		if c.Op.Frozen {
			return errUnfunded
		}
		if err := c.ClaimGrant(ctx, me); err != nil {
			return cannotPay(me, "has %s, and no fee grant: %v", p.balance, err)
		}
		p.granted = true
		c.Op.Notify("%s had no coins, so the faucet granted its fees.", me)
	}
	account, err := c.Node.Account(ctx, me)
	d.Envelope.Account, d.Envelope.Sequence = account.GetAccountNumber(), account.GetSequence()
	return err
}

func cannotPay(addr, format string, args ...any) error {
	return op.Errorf(Unfunded, "%s %s", addr, fmt.Sprintf(format, args...)).Hintf("send it some LORE, or try 'git gitopia user grant'")
}

func (c *Call) checkCaps(fee coin.Coins, used ledger.Usage) error {
	switch today := used.Fees.Add(fee); {
	case fee.Exceeds(c.Config.MaxFee):
		return op.Errorf(OverCap, "the fee would be %s, over the cap of %s for one transaction", fee, c.Config.MaxFee).
			Hintf("nothing was sent; a person can raise GITOPIA_MAX_FEE, or choose another node")
	case today.Exceeds(c.Config.MaxFeePerDay):
		return op.Errorf(OverCap, "the fees of the last 24 hours would come to %s, over the cap of %s", today, c.Config.MaxFeePerDay).
			Hintf("nothing was sent; wait, or a person can raise GITOPIA_MAX_FEE_PER_DAY")
	}
	return nil
}

// gasPrice is the user's, or else the usual one unless the node wants more.
func (c *Call) gasPrice(ctx context.Context) *big.Rat {
	if c.Config.GasPrice != nil {
		return c.Config.GasPrice
	}
	usual := big.NewRat(1, 1000)
	if asked := c.Node.GasPrice(ctx, c.Config.Denom); asked != nil && asked.Cmp(usual) > 0 {
		return asked
	}
	return usual
}

// fee rounds up.
func (c *Call) fee(price *big.Rat, gas uint64) coin.Coins {
	n := new(big.Int).SetUint64(gas)
	n.Mul(n, price.Num()).Add(n, price.Denom()).Sub(n, big.NewInt(1))
	return coin.New(c.Config.Denom, n.Quo(n, price.Denom()))
}
