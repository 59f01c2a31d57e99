// Package pulls holds the operations on pull requests that need no storage provider.
package pulls

import (
	"context"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{listOp, viewOp, createOp, updateOp, closeOp, reopenOp}

// Ref is embedded in the input of every operation on one pull request.
type Ref struct {
	forge.Repo
	Number *uint64 `json:"pull_iid" cli:"PULL" min:"1" help:"default: the branch's" usage:"the pull request's number; default: the checked-out branch's"`
}

// Named is [Ref] for an operation that must be told the number.
type Named struct {
	forge.Repo
	Number uint64 `json:"pull_iid" cli:"PULL" required:"true" min:"1" usage:"the pull request's number"`
}

// Find returns the pull request, and its base repository. It writes which they
// are into r.
func (r *Ref) Find(ctx context.Context, f *forge.Forge) (repo *pb.Repository, _ *pb.PullRequest, err error) {
	if r.Number == nil {
		repo, r.Number, err = current(ctx, f, &r.Repo)
	} else {
		repo, err = f.Repository(ctx, &r.Repo)
	}
	if err != nil {
		return nil, nil, err
	}
	pull, err := f.Node.PullRequest(ctx, repo, *r.Number)
	return repo, pull, err
}
