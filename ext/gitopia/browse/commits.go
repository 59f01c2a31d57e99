package browse

import (
	"context"
	"fmt"

	"gcc-toolkit/chain/provider"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

type commitsInput struct {
	OnBranch
	forge.Paging
}

type commit struct{ provider.Commit }

func newCommit(c provider.Commit) (*commit, error) {
	const line, body, parents = 300, 2000, 100
	for _, short := range []*string{&c.ID, &c.Tree, &c.Title, &c.Author.Name, &c.Author.Email, &c.Author.Date, &c.Committer.Name, &c.Committer.Email, &c.Committer.Date} {
		*short = text.Clip(*short, line)
	}
	c.Message, c.Parents = text.Clip(c.Message, body), op.NonNil(c.Parents[:min(len(c.Parents), parents)])
	return &commit{c}, nil
}

func (c *commit) Show(p *op.Page, _ forge.Names) {
	p.Line("%s\t%s\t%s\t%s", op.Ident.Of(text.Line(fmt.Sprintf("%.12s", c.ID))), text.Line(c.Title), text.Line(c.Author.Name), op.Faint.Of(forge.Date(c.CreatedAt)))
}

var commitsOp = forge.New(op.Spec{
	Command:  "commit list",
	Tool:     "list_commits",
	Summary:  "List a branch's commits, newest first.",
	Examples: []string{"commit list --branch main --limit 10"},
	Paged:    true,
}, func(ctx context.Context, f *forge.Forge, in *commitsInput) (op.Result, error) {
	remote, branch, err := in.find(ctx, f)
	if err != nil {
		return nil, err
	}
	var total uint64
	page := func(ctx context.Context, offset, limit uint64) ([]provider.Commit, error) {
		return provider.From(ctx, remote.Providers, func(p *provider.Provider) (commits []provider.Commit, err error) {
			commits, total, err = p.Commits(ctx, remote.Repo.Id, branch.GetSha(), offset, limit)
			return commits, err
		})
	}
	reply, err := forge.List[provider.Commit, *commit]{Of: "commits", Usual: 50, Page: page, View: newCommit}.Read(ctx, f, in.Paging)
	if err != nil {
		return nil, err
	}
	reply.Message += fmt.Sprintf(" The branch %s has %d in all.", branch.GetName(), total)
	return reply, nil
})
