package transport

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/provider"
	"gcc-toolkit/core/git"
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
	stored, err := provider.From(ctx, p.Providers, func(to *provider.Provider) (stored offers, _ error) {
		token, err := to.Token(w)
		if err != nil {
			return stored, err
		}
		cached, err := to.Refs(ctx, p.Repo.Id)
		if err != nil {
			return stored, err
		}
		if err := p.clearOffer(ctx); err != nil {
			return stored, err
		}
		if stored.objects, err = p.uploadLarge(ctx, to, token, c.large); err != nil {
			return stored, err
		}
		stored.pack, err = p.uploadPack(ctx, to, token, pl, cached)
		switch {
		case err != nil || stored.pack != nil:
		case c.objects:
			err = to.Failf("took the objects, but did not store them")
		case pl.pack == nil && pl.revisions() != "":
			err = op.Errorf(node.Conflict, "the chain sets no ref in a fork that has no objects of its own").Hintf("make a commit, and push again")
		}
		return stored, err
	})
	if failure, ok := errors.AsType[*op.Error](err); ok && failure.Code == node.Unavailable && p.uploaded {
		failure.Hintf("no ref was changed; try again in a few minutes, as someone else's unfinished push blocks the repository until it expires, " +
			"and check that the owner can pay for storage")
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
	if offer == nil && err == nil && !report.Failed {
		// A proxy may have cut the reply short, or the node may lag behind the provider's.
		_, _ = to.Refs(ctx, p.Repo.Id)
		offer, err = p.awaitOffer(ctx, p.me, p.Call.Config.Timeout/3)
	}
	if offer != nil && (offer.OldCid != pl.pack.GetCid() || offer.MergeCommit != "" || offer.Delete || to.Address != "" && offer.Provider != to.Address) {
		return nil, errOvertaken
	}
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

// packStream makes a pack when it is first read.
//
// It ends well only if no offer waits for the user then. The provider, which
// has the repository to itself by that time, would fail to make its own, and
// the other would be taken for one that holds these objects.
type packStream struct {
	ctx       context.Context
	push      *push
	revisions string

	mu      sync.Mutex
	pipe    *io.PipeReader
	stopped bool
	failure error
}

func (s *packStream) Read(b []byte) (int, error) {
	s.mu.Lock()
	if s.stopped {
		s.mu.Unlock()
		return 0, io.ErrClosedPipe
	}
	if s.pipe == nil {
		var w *io.PipeWriter
		s.pipe, w = io.Pipe()
		go func() { w.CloseWithError(s.write(w)) }()
	}
	s.mu.Unlock()
	n, err := s.pipe.Read(b)
	if err != nil && err != io.EOF && err != io.ErrClosedPipe { //nolint:errorlint // as the pipe gives them
		s.mu.Lock()
		defer s.mu.Unlock()
		s.failure = err
	}
	return n, err
}

func (s *packStream) write(w io.Writer) error {
	p := s.push
	if s.revisions != "" {
		g, meter := git.Runner{Dir: p.git.Dir, Env: p.git.Env, Stdin: strings.NewReader(s.revisions), Progress: p.progress}, "--quiet"
		if p.progress != nil {
			meter = "--all-progress"
		}
		if err := g.Stream(s.ctx, w, "pack-objects", "--revs", "--thin", "--delta-base-offset", "--stdout", meter); err != nil {
			return err
		}
	}
	offer, err := p.Call.Node.PackOffer(s.ctx, p.Repo.Id, p.me)
	if offer != nil {
		return errOvertaken
	}
	return err
}

// stop ends the stream, and returns the failure on this side, if any.
func (s *packStream) stop() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped = true; s.pipe != nil {
		s.pipe.Close()
	}
	return s.failure
}
