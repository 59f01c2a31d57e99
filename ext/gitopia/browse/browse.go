// Package browse reads a repository's files, commits and diffs from a storage
// provider, without a clone.
package browse

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/transport"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{fileOp, commitsOp, diffOp}

// OnBranch is embedded in the input of a read of one branch.
type OnBranch struct {
	forge.Repo
	Branch string `json:"branch" cli:"--branch -b" usage:"default: the repository's default branch"`
}

func (in *OnBranch) find(ctx context.Context, f *forge.Forge) (*transport.Remote, *pb.Branch, error) {
	repo, err := f.Repository(ctx, &in.Repo)
	if err != nil {
		return nil, nil, err
	}
	branch, err := f.Node.Branch(ctx, repo, cmp.Or(strings.TrimPrefix(strings.TrimSpace(in.Branch), "refs/heads/"), repo.DefaultBranch))
	return transport.NewRemote(f.Call, repo), branch, err
}
