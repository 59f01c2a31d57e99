package transport

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
)

// Merge is the merging of one pull request. A first transaction asks a provider
// to make the merge commit, and a second approves the pack that holds it.
type Merge struct {
	*Remote
	Pull *pb.PullRequest
	// Provider is the address of the one to ask; empty for any.
	Provider string
	// Ask sends the first transaction, in the request's place if it must. It
	// reports whether the provider has now been asked, as a DAO may yet have to vote.
	Ask func(context.Context, tx.Request) (asked bool, _ error)

	me   string
	tips provider.Comparison
	pack *storage.Packfile
}

// Merged is a merge that the chain has recorded.
type Merged struct {
	Commit  string
	Receipt *tx.Receipt // empty if it was merged already
}

// Run merges, going on from wherever an earlier run stopped. It returns nil if
// the provider has not been asked yet.
func (m *Merge) Run(ctx context.Context) (_ *Merged, err error) {
	if m.Pull.State == pb.PullRequest_MERGED {
		return &Merged{m.Pull.MergeCommitSha, &tx.Receipt{}}, nil
	}
	if m.me, err = m.signer(ctx, pb.RepositoryCollaborator_ADMIN, "ask one of its owners to merge"); err != nil {
		return nil, err
	}
	unlock, err := m.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if merged, err := m.resume(ctx); merged != nil || err != nil {
		return merged, err
	}
	offer, err := m.earlierOffer(ctx)
	if err != nil {
		return nil, err
	}
	if offer != nil && offer.MergeCommit != "" {
		switch made, err := m.mergeOf(ctx, offer); {
		case err != nil:
			return nil, err
		case made.number != m.Pull.Iid:
			return nil, m.errMergeWaits(ctx, offer)
		case m.fits(offer, made):
			return m.finish(ctx, offer)
		}
	}
	return m.start(ctx, offer)
}

// resume settles an earlier run's transactions, and reads the state after them.
func (m *Merge) resume(ctx context.Context) (_ *Merged, err error) {
	earlier, err := m.Call.Resume(ctx, tx.Request{Identity: m.secondIdentity()})
	if err != nil {
		return nil, err
	}
	switch m.Pull, err = m.Call.Node.PullRequest(ctx, m.Repo, m.Pull.Iid); {
	case err != nil:
		return nil, err
	case m.Pull.State == pb.PullRequest_MERGED && earlier != nil:
		return &Merged{m.Pull.MergeCommitSha, earlier}, nil
	case m.Pull.State == pb.PullRequest_MERGED:
		return &Merged{m.Pull.MergeCommitSha, &tx.Receipt{}}, nil
	case m.Pull.State != pb.PullRequest_OPEN:
		return nil, op.Errorf(op.Conflict, "pull request %d is closed", m.Pull.Iid).Hintf("reopen it first")
	}
	if m.pack, err = m.Call.Node.Packfile(ctx, m.Repo.Id); err != nil {
		return nil, err
	}
	if m.tips, err = m.Compare(ctx, m.Pull); err != nil {
		return nil, err
	}
	_, err = m.Call.Resume(ctx, m.first(""))
	return nil, err
}

// Compare returns the commits of one of the repository's pull requests. The
// chain notes them only at the merge, so until then they are its branches'.
func (r *Remote) Compare(ctx context.Context, pull *pb.PullRequest) (provider.Comparison, error) {
	base, head := pull.GetBase(), pull.GetHead()
	c := provider.Comparison{BaseRepo: r.Repo.Id, HeadRepo: head.GetRepositoryId(), Base: base.GetCommitSha(), Head: head.GetCommitSha()}
	if pull.State == pb.PullRequest_MERGED && c.Base != "" && c.Head != "" {
		c.HeadRepo = c.BaseRepo // which has the commits now, while a fork may be gone
		return c, nil
	}
	from, err := r.Call.Node.RepositoryByID(ctx, c.HeadRepo)
	if err != nil {
		return c, err
	}
	ours, err := r.Call.Node.Branch(ctx, r.Repo, base.GetBranch())
	if err != nil {
		return c, err
	}
	theirs, err := r.Call.Node.Branch(ctx, from, head.GetBranch())
	c.Base, c.Head = ours.GetSha(), theirs.GetSha()
	return c, err
}

// first is the request to a provider. Whoever approves it approves these two
// commits, whichever provider is asked.
func (m *Merge) first(provider string) tx.Request {
	invoke := func(provider string) proto.Message {
		return &pb.MsgInvokeMergePullRequest{Creator: m.me, RepositoryId: m.Repo.Id, Iid: m.Pull.Iid, Provider: provider, BaseCommitSha: m.tips.Base}
	}
	head := &pb.Ref{Name: m.Pull.GetHead().GetBranch(), Sha: m.tips.Head}
	r := tx.Request{
		Identity: []proto.Message{invoke(""), head},
		Work:     []string{fmt.Sprintf("Merge the branch %q, at %s, into %q", head.Name, head.Sha, m.Pull.GetBase().GetBranch())},
	}
	if provider != "" {
		r.Msgs = []proto.Message{invoke(provider)}
	}
	return r
}

func (m *Merge) secondIdentity() []proto.Message {
	return []proto.Message{&pb.MsgMergePullRequest{Creator: m.me, RepositoryId: m.Repo.Id, PullRequestIid: m.Pull.Iid}}
}

// earlierOffer returns the offer that waits for the user, if any. A provider
// that was asked a moment ago is given time, so as not to pay for asking twice.
func (m *Merge) earlierOffer(ctx context.Context) (offer *node.Offer, err error) {
	receipts := map[string]*tx.Receipt{}
	err = poll(ctx, m.Call.Config.TxTimeout, func() (_ bool, err error) {
		if offer, err = m.Call.Node.PackOffer(ctx, m.Repo.Id, m.me); offer != nil || err != nil || m.Call.Op.DryRun {
			return true, err
		}
		hashes, err := m.recent(ctx, m.me)
		for _, hash := range hashes {
			if receipts[hash] == nil {
				if receipts[hash], _ = tx.Lookup(ctx, m.Call.Node, hash); receipts[hash] == nil {
					continue
				}
			}
			if slices.ContainsFunc(receipts[hash].Msgs, isRejection) {
				break
			}
			if m.asks(receipts[hash]) {
				return false, nil
			}
		}
		return true, err
	})
	return offer, err
}

func isRejection(m proto.Message) bool {
	_, ok := m.(*storage.MsgRejectRepositoryPackfileUpdate)
	return ok
}

// asks reports whether a transaction asked for this merge, itself or by running a proposal.
func (m *Merge) asks(r *tx.Receipt) bool {
	asked := r.Attribute("message", "Provider")
	return asked != "" && (m.Provider == "" || m.Provider == asked) &&
		r.Attribute("message", "RepositoryId") == fmt.Sprint(m.Repo.Id) && r.Attribute("message", "PullRequestIid") == fmt.Sprint(m.Pull.Iid)
}

// start merges from the beginning, once it has cleared a stale offer.
func (m *Merge) start(ctx context.Context, stale *node.Offer) (*Merged, error) {
	maker, err := m.check(ctx)
	if err != nil {
		return nil, err
	}
	request := m.first(maker.Address)
	if stale != nil {
		if err := m.Call.Clear(ctx, request); err != nil {
			return nil, err
		}
		if err := m.reject(ctx, m.me, stale); err != nil {
			return nil, err
		}
	}
	if asked, err := m.Ask(ctx, request); !asked || err != nil {
		return nil, err
	}
	var offer *node.Offer
	err = poll(ctx, m.Call.Config.TxTimeout, func() (_ bool, err error) {
		offer, err = m.Call.Node.PackOffer(ctx, m.Repo.Id, m.me)
		return offer != nil, err
	})
	if err != nil {
		return nil, err
	}
	if offer == nil {
		return nil, op.Errorf(node.Unavailable, "pull request %d is not merged: the provider %s was asked, but has made no merge commit in %s", m.Pull.Iid, maker.Address, m.Call.Config.TxTimeout).
			Hintf("run this again, which finishes the merge or asks anew, if need be another provider; someone else's unfinished push blocks it until that expires")
	}
	made, err := m.mergeOf(ctx, offer)
	switch {
	case err != nil:
		return nil, err
	case m.fits(offer, made):
		return m.finish(ctx, offer)
	}
	if err := m.reject(ctx, m.me, offer); err != nil {
		return nil, err
	}
	return nil, op.Errorf(op.Conflict, "pull request %d is not merged: the repository or the branch %s changed meanwhile", m.Pull.Iid, m.Pull.GetHead().GetBranch()).
		Hintf("look at its diff, and merge again")
}

// check returns a provider that has found the branches to merge cleanly.
func (m *Merge) check(ctx context.Context) (*provider.Provider, error) {
	if m.Provider != "" {
		active, err := m.Call.Node.Storage.ActiveProviders(ctx, &storage.ProvidersRequest{})
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(active.Providers, func(p *storage.Provider) bool { return p.Creator == m.Provider }) {
			return nil, op.BadField("provider", "%.80q is not the address of an active one", m.Provider).Hintf("leave it out, and the quickest is asked")
		}
	}
	return provider.From(ctx, m.Providers, func(p *provider.Provider) (*provider.Provider, error) {
		if p.Address == "" || m.Provider != "" && p.Address != m.Provider {
			return nil, p.Failf("is not the provider to ask")
		}
		if err := p.CheckMerge(ctx, m.Pull, m.me); err != nil {
			return nil, err
		}
		ahead, err := p.Ahead(ctx, m.tips, m.Pull)
		if err == nil && len(ahead) == 0 {
			err = op.Errorf(op.Conflict, "%s already has every commit of %s, so there is nothing to merge", m.Pull.GetBase().GetBranch(), m.Pull.GetHead().GetBranch()).
				Hintf("nothing was sent or paid")
		}
		return p, err
	})
}

// made is a provider's merge commit.
type made struct {
	number  uint64 // of the pull request, by its title
	parents []string
}

// mergeOf reads the merge commit of an offer, from the provider that made it.
func (r *Remote) mergeOf(ctx context.Context, offer *node.Offer) (made, error) {
	if offer.MergeCommit == "" {
		return made{}, nil
	}
	return provider.From(ctx, r.Providers, func(p *provider.Provider) (m made, _ error) {
		if p.Address != offer.Provider {
			return m, p.Failf("did not make the merge commit")
		}
		commits, _, err := p.Commits(ctx, r.Repo.Id, offer.MergeCommit, 0, 1)
		if len(commits) > 0 {
			m.parents = commits[0].Parents
			_, _ = fmt.Sscanf(commits[0].Title, "Merge pull request #%d", &m.number) // else it is nobody's
		}
		return m, err
	})
}

// fits reports whether an offer merges the branches as they were read.
func (m *Merge) fits(offer *node.Offer, commit made) bool {
	return !offer.Delete && offer.OldCid == m.pack.GetCid() && slices.Equal(commit.parents, []string{m.tips.Base, m.tips.Head})
}

func (m *Merge) finish(ctx context.Context, offer *node.Offer) (*Merged, error) {
	record := tx.Request{Identity: m.secondIdentity(), Msgs: []proto.Message{&pb.MsgMergePullRequest{
		Creator: m.me, RepositoryId: m.Repo.Id, PullRequestIid: m.Pull.Iid, MergeCommitSha: offer.MergeCommit, PackfileCid: offer.Cid,
	}}}
	objects, err := m.carryLarge(ctx, record)
	if err != nil {
		return nil, err
	}
	request, err := m.approval(ctx, m.me, objects, offer, m.pack)
	if err != nil {
		return nil, err
	}
	// The chain sets the branch whatever it holds, and a push of no new objects can move it.
	if base, err := m.Call.Node.Branch(ctx, m.Repo, m.Pull.GetBase().GetBranch()); err != nil {
		return nil, err
	} else if base.GetSha() != m.tips.Base {
		return nil, op.Errorf(op.Conflict, "pull request %d is not merged: %s moved meanwhile", m.Pull.Iid, base.GetName()).Hintf("merge again")
	}
	request.Msgs, request.Identity = append(request.Msgs, record.Msgs...), record.Identity
	receipt, err := m.Call.Send(ctx, request)
	if err != nil {
		return nil, err
	}
	return &Merged{offer.MergeCommit, receipt}, nil
}
