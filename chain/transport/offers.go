package transport

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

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
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// awaitOffer returns the pack that a provider offers the user, or nil if none
// comes in time.
func (r *Remote) awaitOffer(ctx context.Context, me string, patience time.Duration) (offer *node.Offer, err error) {
	err = poll(ctx, patience, func() (_ bool, err error) {
		offer, err = r.Call.Node.PackOffer(ctx, r.Repo.Id, me)
		return offer != nil, err
	})
	return offer, err
}

// reject clears an offer, which until then blocks everyone's pushes and merges.
func (r *Remote) reject(ctx context.Context, me string, offer *node.Offer) error {
	rejection := &storage.MsgRejectRepositoryPackfileUpdate{Creator: me, ProposalId: offer.ID, Reason: "abandoned"}
	_, err := r.Call.Send(ctx, tx.Request{Msgs: []proto.Message{rejection}})
	if err != nil {
		if now, again := r.Call.Node.PackOffer(ctx, r.Repo.Id, me); again == nil && (now == nil || now.ID != offer.ID) {
			return nil // it has expired, or an earlier run's transaction has settled it
		}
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
	return op.Errorf(node.Conflict, "this wallet has an unfinished merge in %s, which blocks others until %s", r.title(ctx), offer.Expires.Format(time.RFC3339)).
		Hintf("finish it with 'git gitopia pr merge %s' (merge_pull_request), or wait until then", number)
}
