package tx

import (
	"context"
	"errors"
	"fmt"

	abci "cosmossdk.io/api/cosmos/base/abci/v1beta1"
	wire "cosmossdk.io/api/cosmos/tx/v1beta1"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/core/op"
)

// lifetime is for how many blocks a signature is good. It gives an end to a
// transaction whose fate is unknown.
const lifetime = 100

// The SDK's codes for a broadcast.
const (
	codeDuplicate = 19
	codeSequence  = 32
)

// Rehearsal is the error with which a dry run stops short of signing.
type Rehearsal struct {
	Messages, Risks []string
	Gas             uint64
	Fee             coin.Coins
	Granter         string
	// Unsimulated is why there is no fee to show, if there is none.
	Unsimulated string
	// Held says that the real run would wait for approval.
	Held bool
}

func (*Rehearsal) Error() string { return "this is a dry run" }

// Send sends a request, and returns once it has succeeded in a block. It stops
// early with a [*Rehearsal] or a [*Held].
//
// If an earlier run sent the same request and never learnt the outcome, that
// outcome is looked up in place of paying again.
func (c *Call) Send(ctx context.Context, r Request) (*Receipt, error) {
	d, err := c.begin(ctx, r)
	if err != nil {
		return nil, err
	}
	if receipt, err := c.resume(ctx, d); receipt != nil || err != nil {
		return receipt, err
	}
	if err := c.prepare(ctx, d); err != nil {
		return nil, err
	}
	d.final = true
	var sent *ledger.Sent
	err = c.decide(ctx, d, c.simulate, func(v *verdict) (err error) {
		sent, err = c.broadcast(ctx, d, v)
		return err
	})
	if err != nil {
		return nil, err
	}
	c.cleared = append(c.cleared, Texts(d.risks)...) // so that the next step does not spend them again
	return c.await(ctx, sent)
}

// Clear takes a request through all that Send would, short of simulating and
// sending it. It is for work that must not start unless its transaction will
// be allowed. The request sent later must have the same identity.
func (c *Call) Clear(ctx context.Context, r Request) error {
	d, err := c.begin(ctx, r)
	if err == nil {
		err = c.prepare(ctx, d)
	}
	if err != nil {
		return err
	}
	// The fee is not known yet. This is less than a push needs, and enough to
	// reject the offer of one that turns out to be over a cap.
	const smallGas = 150_000
	estimate := func(_ context.Context, d *draft, used ledger.Usage) error {
		return c.checkCaps(c.fee(d.purse.price, smallGas), used)
	}
	return c.decide(ctx, d, estimate, func(*verdict) error { return nil })
}

// Resume waits for an earlier run's transaction with the request's identity, and
// returns its receipt, or nil. It is for work that is planned from what the
// chain holds, and it approves nothing for this call.
func (c *Call) Resume(ctx context.Context, r Request) (*Receipt, error) {
	d, err := c.begin(ctx, r)
	if err != nil {
		return nil, err
	}
	defer func(admitted bool) { c.admitted = admitted }(c.admitted)
	return c.resume(ctx, d)
}

// prepare learns all that does not depend on the wallet's other transactions.
func (c *Call) prepare(ctx context.Context, d *draft) (err error) {
	if d.risks, err = Risks(ctx, c.Node, d.Msgs); err != nil {
		return err
	}
	d.risks = append(d.risks, d.Risks...)
	if err = c.fund(ctx, d); errors.Is(err, errUnfunded) && c.Op.DryRun {
		v, err := c.judge(d, ledger.Usage{})
		if err != nil {
			return err
		}
		return d.rehearsal(v, "the wallet has no coins or fee grant yet, and a dry run asks for none")
	}
	return err
}

func (d *draft) rehearsal(v *verdict, unsimulated string) *Rehearsal {
	e := d.Envelope
	if unsimulated == "" && e.Gas == 0 {
		unsimulated = "its transaction depends on what the earlier steps bring"
	}
	return &Rehearsal{d.words(), Texts(d.risks), e.Gas, e.Fee, e.Granter, unsimulated, v.held}
}

// broadcast signs, records and sends. The caller holds the ledger's lock.
func (c *Call) broadcast(ctx context.Context, d *draft, v *verdict) (*ledger.Sent, error) {
	for tries := 1; ; tries++ {
		sent, err := c.sign(d, v)
		if err != nil {
			return nil, err
		}
		// With no answer, a node may have it all the same, and only the hash can tell.
		answer, _ := c.offer(ctx, sent)
		if code := answer.GetCode(); code == 0 || code == codeDuplicate {
			return sent, nil
		}
		refusal := node.Refused(answer.RawLog)
		c.settle(sent, ledger.Dropped, entry{Status: "refused", Cause: refusal.Reason})
		sent.Leave()
		// Another app used the wallet just now. But a node that lies could collect
		// a second signature this way, so what moves coins gets only one.
		expected, ok := expectedSequence(refusal)
		if answer.Code != codeSequence || !ok || len(d.risks) > 0 || tries == 3 {
			return nil, fmt.Errorf("the transaction was not taken, and cost nothing; %w", refusal)
		}
		d.Envelope.Sequence = expected
	}
}

func (c *Call) sign(d *draft, v *verdict) (*ledger.Sent, error) {
	e := &d.Envelope
	if height := c.Node.Height(); height > 0 {
		e.LastBlock = height + lifetime
	}
	signed, err := e.Sign(d.wallet)
	if err != nil {
		return nil, err
	}
	raw, err := proto.Marshal(signed)
	if err != nil {
		return nil, err
	}
	sent := &ledger.Sent{Signer: d.signer, Hash: Hash(raw), Digest: d.digest, Sequence: e.Sequence, LastBlock: e.LastBlock, Raw: raw, Fee: e.Fee, Spent: v.spent}
	if v.hold != nil {
		sent.Hold = v.hold.ID
	}
	record := entry{Status: "signed", Signer: d.signer, Hash: sent.Hash, Hold: sent.Hold, Fee: e.Fee.String(), Granter: e.Granter, Risks: Texts(d.risks), Messages: msg.AllWords(d.Msgs)}
	if moved := total(d.risks); !moved.IsZero() {
		record.Amount = moved.String()
	}
	if err := c.record(record); err != nil {
		return nil, op.Errorf(op.AsError(err).Code, "nothing was sent, because the audit log cannot be written: %v", err)
	}
	return sent, c.Ledger.Add(sent)
}

// offer gives a transaction to one node. Its answer is nil unless it is certain.
func (c *Call) offer(ctx context.Context, sent *ledger.Sent) (*abci.TxResponse, error) {
	reply, err := c.Node.Tx.BroadcastTx(ctx, &wire.BroadcastTxRequest{TxBytes: sent.Raw, Mode: wire.BroadcastMode_BROADCAST_MODE_SYNC}, node.Once{})
	return reply.GetTxResponse(), err
}
