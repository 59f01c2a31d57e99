package transport

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/op"
)

// contents is what a push brings that the chain's refs do not reach.
type contents struct {
	objects bool
	large   []largeFile
}

// survey looks through the objects that a plan brings.
func (p *push) survey(ctx context.Context, pl *plan) (c contents, err error) {
	g := p.git
	g.Stdin = strings.NewReader(pl.revisions())
	if pl.revisions() == "" {
		return c, nil
	}
	// One commit shows that there are some. Without any, all that is listed is new.
	first, err := g.Output(ctx, "rev-list", "--objects", "--max-count=1", "--stdin")
	if c.objects = first != ""; c.objects && err == nil {
		c.large, err = p.largeFiles(ctx, pl)
	}
	return c, err
}

// offers is what a provider has stored for a push.
type offers struct {
	objects []*node.Offer
	pack    *node.Offer // nil if the push needs none
}

// upload has the first provider that can store a push do so.
func (p *push) upload(ctx context.Context, pl *plan, c contents) (offers, error) {
	w, err := p.Call.Unlocked()
	if err != nil {
		return offers{}, err
	}
	stored, err := provider.From(ctx, p.Providers, func(to *provider.Provider) (offers, error) {
		stored, err := p.uploadTo(ctx, to, w, pl, c)
		if err != nil {
			err = p.unlessOvertaken(ctx, pl, err)
		}
		return stored, err
	})
	if failure, ok := errors.AsType[*op.Error](err); ok && failure.Code == node.Unavailable && p.uploaded {
		failure.Hint = "no ref was changed; try again in a few minutes, as someone else's unfinished push blocks the repository until it expires, " +
			"and check that the owner can pay for storage"
		if p.git.IsShallow(ctx) {
			failure.Hint = "this clone is shallow, so if objects are missing, run 'git fetch --unshallow' first; " + failure.Hint
		}
	}
	return stored, err
}

func (p *push) uploadTo(ctx context.Context, to *provider.Provider, w *wallet.Wallet, pl *plan, c contents) (stored offers, _ error) {
	token, err := to.Token(w)
	if err != nil {
		return stored, err
	}
	cached, err := to.Refs(ctx, p.Repo.Id)
	if err != nil {
		return stored, err
	}
	// An upload for a plan that is out of date would cost a rejection.
	if err := p.unlessOvertaken(ctx, pl, p.clearOffer(ctx)); err != nil {
		return stored, err
	}
	if stored.objects, err = p.uploadLarge(ctx, p.me, to, token, c.large); err != nil {
		return stored, err
	}
	switch stored.pack, err = p.uploadPack(ctx, to, token, pl, cached); {
	case err != nil || stored.pack != nil:
	case c.objects:
		err = to.Failf("took the objects, but did not store them")
	case pl.pack == nil && pl.revisions() != "":
		err = op.Errorf(op.Conflict, "the chain sets no ref in a fork that has no objects of its own").Hintf("make a commit, and push again")
	}
	return stored, err
}

// uploadPack returns the provider's offer of a pack that holds the plan's
// objects, or nil if it makes none.
func (p *push) uploadPack(ctx context.Context, to *provider.Provider, token *provider.Token, pl *plan, cached map[string]string) (*node.Offer, error) {
	pack := &packStream{ctx: ctx, push: p, revisions: pl.revisions()}
	p.uploaded = true
	report, err := to.Receive(ctx, p.Repo.Id, token, pl.commands(cached), pack)
	if own := pack.stop(); own != nil {
		return nil, own
	}
	if err != nil {
		return nil, err
	}
	for _, u := range pl.changes {
		if why, refused := report.Refused[u.Ref]; refused {
			return nil, to.Failf("refused %s: %s", u.Ref, strings.TrimSuffix(why+": "+report.Said, ": "))
		}
	}
	offer, err := p.Call.Node.PackOffer(ctx, p.Repo.Id, p.me)
	if offer == nil && err == nil {
		offer, err = p.awaitLateOffer(ctx, to, pl, report)
	}
	if offer != nil && (offer.OldCid != pl.pack.GetCid() || offer.MergeCommit != "" || offer.Delete || to.Address != "" && offer.Provider != to.Address) {
		return nil, errOvertaken
	}
	return offer, err
}

// awaitLateOffer allows for a proxy that cut the provider's reply short, for a
// node that lags, and for someone else's offer that was in the way.
func (p *push) awaitLateOffer(ctx context.Context, to *provider.Provider, pl *plan, report *provider.Report) (offer *node.Offer, err error) {
	patience := p.lag() / 3
	if !report.Failed {
		patience = p.lag()
		_, _ = to.Refs(ctx, p.Repo.Id) // which returns once the provider has done
	}
	err = poll(ctx, patience, func() (_ bool, err error) {
		if offer, err = p.Call.Node.PackOffer(ctx, p.Repo.Id, p.me); offer != nil || err != nil {
			return true, err
		}
		return false, p.unlessOvertaken(ctx, pl, nil)
	})
	return offer, err
}

// commands makes the plan's changes in a provider's cache. They first remove the
// refs in the way that were never recorded, or that the chain has dropped.
func (pl *plan) commands(cached map[string]string) []provider.Command {
	var deletions, rest []provider.Command
	for name, id := range cached {
		_, recorded := pl.refs[name]
		if slices.ContainsFunc(pl.changes, func(u *Update) bool {
			return u.New == "" && u.Ref == name || u.New != "" && !recorded && clash(u.Ref, name)
		}) {
			deletions = append(deletions, provider.Command{Ref: name, Old: id})
		}
	}
	for _, u := range pl.changes {
		if u.New != "" {
			rest = append(rest, provider.Command{Ref: u.Ref, Old: cached[u.Ref], New: u.New})
		}
	}
	return append(deletions, rest...)
}
