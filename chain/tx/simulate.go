package tx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// ErrNotPassed refuses to run a proposal that lacks the votes.
var ErrNotPassed = op.Errorf(node.Failed, "the proposal has not passed, so it cannot run").Hintf("nothing was sent or paid; 'git gitopia dao proposal ID' shows its votes")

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
	if err := c.checkCaps(e.Fee, used); err != nil {
		return err
	}
	if needed := e.Fee.Add(outlay(d.Msgs)); !p.granted && needed.Exceeds(p.balance) {
		return cannotPay(d.signer.Wallet, "has %s, and needs %s with the fee", p.balance, needed)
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
			events := reply.GetResult().GetEvents()
			return reply.GetGasInfo().GetGasUsed(), cmp.Or(doomedProposal(d.Msgs, events), d.noteSpending(events))
		case !mismatch || tries == 10:
			return 0, err
		case expected > d.Envelope.Sequence || tries > 4:
			d.Envelope.Sequence = expected
		default:
			time.Sleep(time.Duration(tries) * 25 * time.Millisecond)
		}
	}
}

// noteSpending adds a risk if the messages take more from the wallet than was
// foreseen, as they may on a chain whose rules have changed.
func (d *draft) noteSpending(events []*comet.Event) error {
	var spent coin.Coins
	for _, event := range slices.Concat(byMessage(events)...) {
		if amount := attribute(event, "amount"); event.Type_ == "coin_spent" && attribute(event, "spender") == d.signer.Wallet && amount != "" {
			coins, err := coin.Parse(amount)
			if err != nil {
				return op.Errorf(node.Failed, "nothing was sent, as it would spend an amount that cannot be read: %v", err)
			}
			spent = spent.Add(coins)
		}
	}
	if spent.Exceeds(total(d.risks)) {
		d.risks = append(d.risks, Risk{Text: fmt.Sprintf("Pay %s from this wallet in all, which is more than this program foresaw", spent), Coins: spent, Control: true})
	}
	return nil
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
		hint := "nothing was sent or paid"
		if has[*group.MsgVote](msgs) {
			hint += "; a vote without exec_try still counts"
		}
		return op.Errorf(node.Failed, "the proposal would fail to run: %s", log).Hintf("%s", hint)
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

// meanings are for the chain's reasons that mislead, or name no way on.
var meanings = []struct{ reason, hint string }{
	{"store vote: unique constraint", "this wallet has voted already, as whoever proposes usually has, and a vote cannot be changed; 'git gitopia dao exec' (dao_exec) runs a proposal that has passed"},
	{"voter address: ", "only the DAO's members can vote"},
	{"contains open PR", "a linked pull request, even a closed or merged one, keeps a bounty from being withdrawn or ending sooner; closing the issue refunds it"},
	{"more then 1 assignee", "remove the other assignees with 'git gitopia issue edit --remove-assignee' (update_issue)"},
}

// explain adds what the chain's reason for a refusal leaves out.
func (c *Call) explain(ctx context.Context, d *draft, err error) error {
	refusal, ok := errors.AsType[*node.Refusal](err)
	if !ok {
		return err
	}
	failure := op.AsError(refusal).Hintf("nothing was sent or paid")
	for _, m := range meanings {
		if strings.Contains(refusal.Reason, m.reason) {
			return failure.Hintf("nothing was sent or paid; %s", m.hint)
		}
	}
	if strings.Contains(refusal.Reason, "insufficient funds") {
		failure.Code = Unfunded
	} else if _, err := c.Node.User(ctx, d.signer.Wallet); node.IsNotFound(err) && !has[*pb.MsgCreateUser](d.Msgs) {
		return failure.Hintf("%s has no user yet: run 'git gitopia user create NAME' (create_user) first", d.signer.Wallet)
	}
	return failure
}
