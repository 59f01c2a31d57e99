// Package transport moves git's objects and refs to and from Gitopia. The refs
// are on the chain, and the objects with its storage providers.
//
// A [Checkout] is the way in for an operation. It needs no git-remote-gitopia:
//
//	c := transport.Checkout{Call: f.Call, Git: git.Runner{Dir: dir}}
//	err := c.Clone(ctx, "OWNER/NAME", target, "--depth=1")
//	_, err = c.Run(ctx, "origin", "pull", "--rebase", "origin", "main")
//	pushed, err := c.Push(ctx, "origin", "main", "+fix", ":gone", "refs/tags/v1")
//
// Clone and Run have git start this program as its remote helper, which gets no
// key. They write to the disk whether or not the call is a dry run. Push works
// in this process, so that the call's dry run, holds, questions and limits act
// on it: return its error as it is, like that of [tx.Call.Send]. All of them
// are safe to run again after any failure.
//
// [Helper] is the remote helper itself, and [Merge] merges a pull request.
package transport

import (
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/sync/errgroup"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
)

const (
	heads = "refs/heads/"
	tags  = "refs/tags/"
)

// Remote is a repository on Gitopia, as one call reaches it.
type Remote struct {
	Call      *tx.Call
	Repo      *pb.Repository
	Providers *provider.Pool

	progress io.Writer // for an upload's, or nil
}

// NewRemote returns the remote for a repository.
func NewRemote(call *tx.Call, repo *pb.Repository) *Remote {
	return &Remote{Call: call, Repo: repo, Providers: provider.NewPool(call.Node, call.Config)}
}

// Open returns the remote at a URL. A final ".git" is part of the name, unless
// there is no such repository.
func Open(ctx context.Context, call *tx.Call, url string) (*Remote, error) {
	owner, name, err := address.Repo(url)
	if err != nil {
		return nil, err
	}
	repo, err := call.Node.Repository(ctx, owner, name)
	if bare, ok := strings.CutSuffix(name, ".git"); ok && node.IsNotFound(err) {
		repo, err = call.Node.Repository(ctx, owner, bare)
	}
	if err != nil {
		return nil, err
	}
	return NewRemote(call, repo), nil
}

// ref is a branch or a tag on the chain.
type ref struct {
	id        string
	protected bool // from being forced
}

// refs returns the chain's refs by their full names. Those that git could not
// hold are left out.
func (r *Remote) refs(ctx context.Context) (map[string]ref, error) {
	var branches []*pb.Branch
	var tagged []*pb.Tag
	var both errgroup.Group
	both.Go(func() (err error) { branches, err = r.Call.Node.Branches(r.Repo).All(ctx); return })
	both.Go(func() (err error) { tagged, err = r.Call.Node.Tags(r.Repo).All(ctx); return })
	err := both.Wait()
	refs := map[string]ref{}
	add := func(name string, found ref) {
		if isRefName(name) && isObjectID(found.id) {
			refs[name] = found
		}
	}
	for _, b := range branches {
		add(heads+b.Name, ref{b.Sha, !b.AllowForcePush})
	}
	for _, t := range tagged {
		add(tags+t.Name, ref{id: t.Sha})
	}
	return refs, err
}

func isRefName(name string) bool { return event.CheckName(name) == nil }

func isHex(s string, length int) bool {
	return len(s) == length && strings.Trim(s, "0123456789abcdef") == ""
}

// isObjectID takes only SHA-1, as providers do.
func isObjectID(s string) bool { return isHex(s, 40) }

// signer returns the wallet's address, if that has a role in the repository.
// It makes no wallet, since a new one has none.
func (r *Remote) signer(ctx context.Context, least pb.RepositoryCollaborator_Permission, hint string) (string, error) {
	w, err := r.Call.Wallet()
	if errors.Is(err, wallet.ErrNone) {
		return "", op.Errorf(node.Denied, "%v", err).Hintf("'git gitopia user create NAME' (create_user) makes one")
	}
	if err != nil {
		return "", err
	}
	role, err := r.Call.Node.Role(ctx, r.Repo, w.Address)
	switch {
	case err != nil:
		return "", err
	case role < least:
		return "", op.Errorf(node.Denied, "%s lacks the role %s in %s", r.Call.Node.Name(ctx, w.Address), least, r.title(ctx)).Hintf("%s", hint)
	case r.Repo.Archived:
		return "", op.Errorf(op.Conflict, "%s is archived", r.title(ctx))
	}
	return w.Address, nil
}

func (r *Remote) title(ctx context.Context) string { return r.Call.Node.Title(ctx, r.Repo) }

// lock keeps the user's other pushes and merges out of the repository.
func (r *Remote) lock(ctx context.Context) (unlock func(), err error) {
	if r.Call.Op.DryRun {
		return func() {}, nil
	}
	return r.Call.Ledger.LockRepository(ctx, r.Repo.Id)
}
