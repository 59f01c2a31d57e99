package tx

import (
	"context"
	"errors"
	"time"

	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/core/op"
)

// Unsettled is the code for a transaction that was sent, with an outcome unknown.
const Unsettled op.Code = "TX_OUTCOME_UNKNOWN"

const (
	pollEvery = 60 * time.Millisecond
	// overdue is about two blocks. A transaction that takes longer is offered again.
	overdue = 3 * time.Second
)

// errExpired says that no block took a transaction, and none will.
var errExpired = op.Errorf(node.Failed, "the transaction expired before any block took it, and cost nothing").Hintf("try again")

// resume settles an earlier run's transaction for the same request. It returns
// nothing if there is none, or if that one can no longer succeed.
func (c *Call) resume(ctx context.Context, d *draft) (*Receipt, error) {
	if c.Op.DryRun {
		return nil, nil
	}
	unlock, err := c.Ledger.Lock(ctx)
	if err != nil {
		return nil, err
	}
	orphan, err := c.Ledger.Orphan(d.signer, d.digest)
	if unlock(); orphan == nil {
		return nil, err
	}
	if _, err := Lookup(ctx, c.Node, orphan.Hash); err != nil {
		_, _ = c.offer(ctx, orphan) // it may never have left; if it did, this is refused
	}
	receipt, err := c.await(ctx, orphan)
	switch {
	case errors.Is(err, errExpired), receipt != nil && receipt.Failure != nil:
		return nil, nil //nolint:nilerr // it failed for good, so the request may go anew
	case err != nil:
		return nil, err
	}
	c.Op.Notify("An earlier run had sent this as %s and did not see it land. Nothing was sent again.", orphan.Hash)
	receipt.Resumed, c.admitted = true, true
	return receipt, nil
}

// await waits for a transaction's block, and then leaves it. The receipt of one
// that failed there comes with the error.
func (c *Call) await(ctx context.Context, sent *ledger.Sent) (*Receipt, error) {
	defer sent.Leave()
	waiting, cancel := context.WithTimeout(ctx, c.Config.TxTimeout)
	defer cancel()
	pause, review := pollEvery, time.Now().Add(overdue)
	for waiting.Err() == nil {
		receipt, err := Lookup(waiting, c.Node, sent.Hash)
		if err == nil {
			outcome := entry{Status: "confirmed", Height: receipt.Height}
			if receipt.Failure != nil {
				outcome.Status, outcome.Cause = "failed", receipt.Failure.Error()
			}
			c.settle(sent, ledger.Landed, outcome)
			return receipt, receipt.Failure
		}
		if node.IsNotFound(err) && time.Now().After(review) {
			if err := c.review(waiting, sent); err != nil {
				return nil, err
			}
			pause, review = min(2*pause, time.Second), time.Now().Add(overdue)
		}
		_ = op.Sleep(waiting, pause) // the loop's condition tells
	}
	_ = c.record(entry{Status: "unknown", Signer: sent.Signer, Hash: sent.Hash}) // its signing is on record
	return nil, unsettled(sent, "transaction %s was sent, but was not seen in a block in time").
		Hintf("run the same command again: it looks this one up, and does not pay twice")
}

// review offers an overdue transaction again, or returns why that is no use.
func (c *Call) review(ctx context.Context, sent *ledger.Sent) error {
	const indexLag = 3 // blocks
	if sent.LastBlock == 0 || c.Node.Height() <= sent.LastBlock+indexLag {
		_, _ = c.offer(ctx, sent)               // the same bytes can land only once
		_, _ = c.Node.Account(ctx, sent.Wallet) // for the height, which a refusal may lack
		return nil
	}
	account, err := c.Node.Account(ctx, sent.Wallet)
	if _, again := Lookup(ctx, c.Node, sent.Hash); err != nil || !node.IsNotFound(again) {
		return nil //nolint:nilerr // the wait goes on
	}
	if account.GetSequence() <= sent.Sequence {
		c.settle(sent, ledger.Dropped, entry{Status: "expired"})
		return errExpired
	}
	c.settle(sent, ledger.Dropped, entry{Status: "unknown"})
	return unsettled(sent, "this node has no record of transaction %s, and its sequence number has been used").
		Hintf("another transaction may have taken its place; check whether the change was made, as running this again will send it anew")
}

func unsettled(sent *ledger.Sent, format string) *op.Error {
	type details struct {
		Hash string `json:"tx_hash"`
	}
	return op.Errorf(Unsettled, format, sent.Hash).With(details{sent.Hash})
}

// settle records an outcome. A failure to do so does not change the outcome.
func (c *Call) settle(sent *ledger.Sent, state ledger.State, e entry) {
	e.Signer, e.Hash = sent.Signer, sent.Hash
	if err := errors.Join(c.Ledger.Settle(sent, state), c.record(e)); err != nil {
		c.Op.Notify("The outcome of %s could not be recorded: %v", sent.Hash, err)
	}
}
