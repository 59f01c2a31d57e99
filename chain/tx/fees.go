package tx

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	group "cosmossdk.io/api/cosmos/group/v1"
	wire "cosmossdk.io/api/cosmos/tx/v1beta1"
	comet "cosmossdk.io/api/tendermint/abci"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
)

// Unfunded is the code for a wallet that cannot pay.
const Unfunded op.Code = "INSUFFICIENT_FUNDS"

// ErrNotPassed refuses to run a proposal that lacks the votes.
var ErrNotPassed = op.Errorf(node.Failed, "the proposal has not passed, so it cannot run").Hintf("nothing was sent or paid; 'git gitopia dao proposal ID' shows its votes")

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

// simulate has the node run the request for nothing, and sets its sequence, gas
// and fee. Unless this is a dry run, the caller holds the ledger's lock.
func (c *Call) simulate(ctx context.Context, d *draft, used ledger.Usage) error {
	e, p := &d.Envelope, &d.purse
	// Paying takes gas too, so the simulation pays a token fee.
	e.Sequence, e.Gas, e.Fee = max(e.Sequence, used.Next), 0, c.fee(p.price, 1)
	if p.granted {
		e.Granter = c.Config.FeeGranter
	}
	gas, err := c.gasUsed(ctx, d)
	if e.Granter != "" && node.Says(err, "does not allow to pay fees") && !p.balance.IsZero() {
		p.granted, e.Granter = false, "" // the grant has run out, or is for other messages
		gas, err = c.gasUsed(ctx, d)
	}
	if err != nil {
		return c.explain(ctx, d, err)
	}
	const mostGas = 1 << 50
	e.Gas = min(gas, mostGas) * 18 / 10
	e.Fee = c.fee(p.price, e.Gas)
	switch today := used.Fees.Add(e.Fee); {
	case e.Fee.Exceeds(c.Config.MaxFee):
		return op.Errorf(OverCap, "the fee would be %s, over the cap of %s for one transaction", e.Fee, c.Config.MaxFee).
			Hintf("nothing was sent; a person can raise GITOPIA_MAX_FEE, or choose another node")
	case today.Exceeds(c.Config.MaxFeePerDay):
		return op.Errorf(OverCap, "the fees of the last 24 hours would come to %s, over the cap of %s", today, c.Config.MaxFeePerDay).
			Hintf("nothing was sent; wait, or a person can raise GITOPIA_MAX_FEE_PER_DAY")
	case !p.granted && e.Fee.Add(outlay(d.Msgs)).Exceeds(p.balance):
		return cannotPay(d.signer.Wallet, "has %s, and needs %s with the fee", p.balance, e.Fee.Add(outlay(d.Msgs)))
	}
	return nil
}

// gasUsed corrects the sequence by what the node expects. A node that has just
// made a block forgets what waits for the next one, for a moment, so it is slow
// to be believed when it expects less.
func (c *Call) gasUsed(ctx context.Context, d *draft) (uint64, error) {
	for tries := 1; ; tries++ {
		unsigned, err := d.Envelope.unsigned(d.wallet.PubKey)
		if err != nil {
			return 0, err
		}
		raw, err := proto.Marshal(unsigned)
		if err != nil {
			return 0, err
		}
		reply, err := c.Node.Tx.Simulate(ctx, &wire.SimulateRequest{TxBytes: raw})
		expected, mismatch := expectedSequence(err)
		switch {
		case d.Envelope.Granter != "" && slices.ContainsFunc(reply.GetResult().GetEvents(), invokesDaoMerge):
			if d.purse.granted, d.Envelope.Granter = false, ""; d.purse.balance.IsZero() {
				return 0, op.Errorf(Unfunded, "%s has no coins, and whoever runs a proposal to merge must pay its fee", d.signer.Wallet).
					Hintf("nothing was sent; send it some LORE, or have another member run the proposal")
			}
		case err == nil:
			return reply.GetGasInfo().GetGasUsed(), doomedProposal(d.Msgs, reply.GetResult().GetEvents())
		case !mismatch || tries == 10:
			return 0, err
		case expected > d.Envelope.Sequence || tries > 4:
			d.Envelope.Sequence = expected
		default:
			time.Sleep(time.Duration(tries) * 25 * time.Millisecond)
		}
	}
}

// invokesDaoMerge finds what no grant may pay for: a provider offers the merge
// commit to whoever paid the fee, and only they can finish the merge.
func invokesDaoMerge(event *comet.Event) bool {
	return attribute(event, "action") == "InvokeDaoMergePullRequest"
}

// doomedProposal refuses what the chain would call a success: running a proposal
// whose messages fail, or that has not passed.
func doomedProposal(msgs []proto.Message, events []*comet.Event) error {
	switch result, log := (&Receipt{events: [][]*comet.Event{events}}).Execution(); {
	case result == RunError:
		return op.Errorf(node.Failed, "the proposal would fail to run: %s", log).Hintf("nothing was sent or paid; a vote without exec_try still counts")
	case result == NotRun && has[*group.MsgExec](msgs):
		return ErrNotPassed
	}
	return nil
}

func expectedSequence(err error) (expected uint64, ok bool) {
	if refusal, refused := errors.AsType[*node.Refusal](err); refused {
		_, rest, _ := strings.Cut(refusal.Reason, "account sequence mismatch, expected ")
		_, err = fmt.Sscanf(rest, "%d,", &expected)
		return expected, err == nil
	}
	return 0, false
}

// explain adds what the chain's reason for a refusal leaves out.
func (c *Call) explain(ctx context.Context, d *draft, err error) error {
	refusal, ok := errors.AsType[*node.Refusal](err)
	if !ok {
		return err
	}
	failure := op.AsError(refusal).Hintf("nothing was sent or paid")
	if strings.Contains(refusal.Reason, "insufficient funds") {
		failure.Code = Unfunded
	} else if _, err := c.Node.User(ctx, d.signer.Wallet); node.IsNotFound(err) && !has[*pb.MsgCreateUser](d.Msgs) {
		failure.Hintf("%s has no user yet: run 'git gitopia user create NAME' (create_user) first", d.signer.Wallet)
	}
	return failure
}
