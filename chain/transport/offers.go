package transport

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
)

// poll asks until the answer is yes, or the time is up.
func poll(ctx context.Context, patience time.Duration, ask func() (bool, error)) error {
	deadline := time.Now().Add(patience)
	for pause := 30 * time.Millisecond; ; pause = min(pause*3/2, time.Second) {
		if yes, err := ask(); yes || err != nil || time.Now().After(deadline) {
			return err
		}
		if err := op.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// recent returns the hashes of the user's last transactions, newest first.
func (r *Remote) recent(ctx context.Context, me string) ([]string, error) {
	chain, err := r.Call.Node.ChainID(ctx)
	if err != nil {
		return nil, err
	}
	return r.Call.Ledger.Recent(ledger.Signer{Chain: chain, Wallet: me}, r.Call.Config.TxTimeout)
}

// lag is how long a transaction that has been sent may take to show.
func (r *Remote) lag() time.Duration { return r.Call.Config.Timeout / 3 }

// reject clears an offer, which until then blocks everyone's pushes and merges.
func (r *Remote) reject(ctx context.Context, me string, offer *node.Offer) error {
	gone := func() bool {
		now, err := r.Call.Node.PackOffer(ctx, r.Repo.Id, me)
		return err == nil && (now == nil || now.ID != offer.ID)
	}
	// An earlier run's transaction may be about to settle it.
	hashes, err := r.recent(ctx, me)
	if len(hashes) > 0 {
		err = poll(ctx, r.lag(), func() (bool, error) {
			_, err := tx.Lookup(ctx, r.Call.Node, hashes[0])
			return !node.IsNotFound(err), nil
		})
	}
	if err != nil || gone() {
		return err
	}
	rejection := &storage.MsgRejectRepositoryPackfileUpdate{Creator: me, ProposalId: offer.ID, Reason: "abandoned"}
	if _, err = r.Call.Send(ctx, tx.Request{Msgs: []proto.Message{rejection}}); err != nil && gone() {
		return nil
	}
	return err
}

// approval returns the request that approves offers, of which pack may be nil.
// It would replace the packfile current.
func (r *Remote) approval(ctx context.Context, me string, objects []*node.Offer, pack *node.Offer, current *storage.Packfile) (request tx.Request, _ error) {
	var growth []int64
	for _, offer := range objects {
		request.Msgs = append(request.Msgs, &storage.MsgApproveLFSObjectUpdate{Creator: me, ProposalId: offer.ID})
		growth = append(growth, int64(offer.Size))
	}
	if pack != nil {
		request.Msgs = append(request.Msgs, &storage.MsgApproveRepositoryPackfileUpdate{Creator: me, ProposalId: pack.ID})
		growth = append(growth, int64(pack.Size)-int64(current.GetSize()))
	}
	if len(growth) == 0 {
		return request, nil
	}
	owner := r.Repo.GetOwner().GetId()
	charge, err := r.Call.Node.StorageCharge(ctx, owner, growth...)
	if !charge.IsZero() {
		request.Risks = []tx.Risk{{Text: fmt.Sprintf("Pay up to %s, from the balance of %s, for storing %s", charge, owner, r.title(ctx)), Coins: charge}}
	}
	return request, err
}

// errMergeWaits says that the user's unfinished merge is in the way. It is not
// cleared unasked, as a DAO would have to vote on it again.
func (r *Remote) errMergeWaits(ctx context.Context, offer *node.Offer) error {
	number := "NUMBER"
	if made, err := r.mergeOf(ctx, offer); err == nil && made.number > 0 {
		number = fmt.Sprint(made.number)
	}
	return op.Errorf(op.Conflict, "this wallet has an unfinished merge in %s, which blocks others until %s", r.title(ctx), offer.Expires.Format(time.RFC3339)).
		Hintf("finish it with 'git gitopia pr merge %s' (merge_pull_request), or wait until then", number)
}
