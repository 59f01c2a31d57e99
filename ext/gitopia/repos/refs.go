package repos

import (
	"context"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

type partsInput struct {
	forge.Repo
	forge.Paging
}

// listing declares the list of one of a repository's parts.
func listing[T any, V forge.Item](spec op.Spec, list forge.List[T, V], page func(*node.Client, *pb.Repository) node.Page[T]) *op.Op {
	spec.Examples = []string{spec.Command + " -R acme/widgets"}
	return forge.New(spec, func(ctx context.Context, f *forge.Forge, in *partsInput) (op.Result, error) {
		repo, err := f.Repository(ctx, &in.Repo)
		if err != nil {
			return nil, err
		}
		list := list
		list.Page = page(f.Node, repo)
		return list.Read(ctx, f, in.Paging)
	})
}

type ref struct {
	Name    string `json:"name"`
	Sha     string `json:"sha"`
	Created int64  `json:"created_at"`
	Updated int64  `json:"updated_at"`
}

func (r *ref) Show(p *op.Page, _ forge.Names) {
	p.Line("%s\t%s", op.Ident.Of(r.Sha), text.Line(r.Name))
}

var branchesOp = listing(
	op.Spec{Command: "branch list", Tool: "list_branches", Summary: "List a repository's branches."},
	forge.List[*pb.Branch, *ref]{Of: "branches", Usual: 100, View: func(b *pb.Branch) (*ref, error) {
		return &ref{b.Name, b.Sha, b.CreatedAt, b.UpdatedAt}, nil
	}},
	(*node.Client).Branches,
)

var tagsOp = listing(
	op.Spec{Command: "tag list", Tool: "list_tags", Summary: "List a repository's tags."},
	forge.List[*pb.Tag, *ref]{Of: "tags", Usual: 100, View: func(t *pb.Tag) (*ref, error) {
		return &ref{t.Name, t.Sha, t.CreatedAt, t.UpdatedAt}, nil
	}},
	(*node.Client).Tags,
)
