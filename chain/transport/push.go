package transport

import (
	"context"
	"errors"
	"slices"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

// mostAttempts is how often a push may be overtaken by others.
const mostAttempts = 8

// errOvertaken says that the repository changed under an attempt.
var errOvertaken = op.Errorf(op.Conflict, "other pushes to the repository keep overtaking this one").Hintf("no ref was changed; try again")

// Pusher returns the wallet's address, if that may push to the repository.
func (r *Remote) Pusher(ctx context.Context) (string, error) {
	return r.signer(ctx, pb.RepositoryCollaborator_WRITE, "fork it with 'git gitopia repo fork' (fork_repository), and push to the fork")
}

// push is one push to a remote.
type push struct {
	*Remote
	git     git.Runner
	name    string // of the remote in git's settings
	updates []*Update
	atomic  bool // one refusal refuses all

	me       string
	uploaded bool // so an offer may be left
}

// run makes the updates that it does not refuse, in one transaction. It returns
// that one's receipt, which is empty if there was nothing to do.
//
// Nothing is kept between runs but the ledger's record of the transaction: one
// that may still land is awaited, and an offer that was left is cleared.
func (p *push) run(ctx context.Context) (receipt *tx.Receipt, err error) {
	if p.me, err = p.Pusher(ctx); err != nil {
		return nil, err
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	p.git.Env = slices.Concat(p.git.Env, []string{"GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1"})
	for range mostAttempts {
		if receipt, err = p.attempt(ctx); !errors.Is(err, errOvertaken) {
			break
		}
	}
	if p.uploaded && ctx.Err() == nil && (err == nil || op.AsError(err).Code != tx.Unsettled) {
		_ = p.clearOffer(ctx) // failing that, it expires, or the next push clears it
	}
	return receipt, err
}

func (p *push) attempt(ctx context.Context) (*tx.Receipt, error) {
	pl, err := p.plan(ctx)
	if err != nil || len(pl.changes) == 0 {
		return &tx.Receipt{}, err
	}
	intent := pl.intent(p.me, p.Repo.Address())
	if earlier, err := p.Call.Resume(ctx, intent); err != nil {
		return nil, err
	} else if earlier != nil {
		if done, err := p.holds(ctx, pl, func(u *Update) string { return u.New }); done || err != nil {
			return earlier, err
		}
	}
	contents, err := p.survey(ctx, pl)
	if err != nil {
		return nil, err
	}
	if err := p.Call.Clear(ctx, intent); err != nil {
		return nil, err
	}
	stored, err := p.upload(ctx, pl, contents)
	if err != nil {
		return nil, err
	}
	request, err := p.approval(ctx, p.me, stored.objects, stored.pack, pl.pack)
	if err != nil {
		return nil, err
	}
	cid := pl.pack.GetOldCid()
	if stored.pack != nil {
		cid = pl.pack.GetCid() // which the approval makes the old one
	}
	request.Msgs, request.Identity = append(request.Msgs, pl.messages(p.me, p.Repo.Address(), cid)...), intent.Known()
	// The chain sets a ref whatever it holds.
	if err := p.unlessOvertaken(ctx, pl, nil); err != nil {
		return nil, err
	}
	receipt, err := p.Call.Send(ctx, request)
	switch {
	case err == nil && receipt.Resumed:
		return nil, errOvertaken // by an earlier run's, so look again
	case err == nil:
		p.uploaded = stored.pack == nil
	case op.AsError(err).Code != tx.Unsettled:
		err = p.unlessOvertaken(ctx, pl, err)
	}
	return receipt, err
}

// holds reports whether each ref that the plan changes has this value on the chain.
func (p *push) holds(ctx context.Context, pl *plan, value func(*Update) string) (bool, error) {
	now, err := p.refs(ctx)
	return err == nil && !slices.ContainsFunc(pl.changes, func(u *Update) bool { return now[u.Ref].id != value(u) }), err
}

// unlessOvertaken returns failure, which may be nil, if the plan still stands.
func (p *push) unlessOvertaken(ctx context.Context, pl *plan, failure error) error {
	pack, packErr := p.Call.Node.Packfile(ctx, p.Repo.Id)
	unmoved, err := p.holds(ctx, pl, func(u *Update) string { return u.Old })
	switch err = errors.Join(packErr, err); {
	case err == nil && (!unmoved || pack.GetCid() != pl.pack.GetCid()):
		return errOvertaken
	case failure != nil:
		return failure
	}
	return err
}

// clearOffer rejects the pack that an earlier attempt left, as nothing tells
// what that one holds.
func (p *push) clearOffer(ctx context.Context) error {
	offer, err := p.Call.Node.PackOffer(ctx, p.Repo.Id, p.me)
	switch {
	case offer == nil:
		return err
	case offer.MergeCommit != "":
		return p.errMergeWaits(ctx, offer)
	}
	return p.reject(ctx, p.me, offer)
}
