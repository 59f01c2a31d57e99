package gitopia

import (
	"context"

	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/bounties"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/issues"
	"gcc-toolkit/ext/gitopia/pulls"
	"gcc-toolkit/ext/gitopia/repos"
)

// variables are those of the resources' addresses.
type variables struct {
	forge.Repo
	Number uint64 `json:"iid"`
	Bounty uint64 `json:"id"`
}

var resources = []op.Resource{
	resource("gitopia://repos/{owner}/{name}", "gitopia-repository", "A repository.", repos.View,
		func(v *variables) *forge.Target { return &forge.Target{Repo: v.Repo} }),
	resource("gitopia://repos/{owner}/{name}/issues/{iid}", "gitopia-issue", "An issue.", issues.View,
		func(v *variables) *issues.Ref { return &issues.Ref{Repo: v.Repo, Number: v.Number} }),
	resource("gitopia://repos/{owner}/{name}/pulls/{iid}", "gitopia-pull-request", "A pull request.", pulls.View,
		func(v *variables) *pulls.Ref { return &pulls.Ref{Repo: v.Repo, Number: &v.Number} }),
	resource("gitopia://bounties/{id}", "gitopia-bounty", "A bounty.", bounties.View,
		func(v *variables) *bounties.Ref { return &bounties.Ref{ID: &v.Bounty} }),
}

// resource serves the data of a view's reply.
func resource[In, Data any](uri, name, summary string, view func(context.Context, *forge.Forge, In) (*forge.Reply[Data], error), input func(*variables) In) op.Resource {
	read := forge.New(op.Spec{Tool: name}, func(ctx context.Context, f *forge.Forge, v *variables) (document, error) {
		reply, err := view(ctx, f, input(v))
		if err != nil {
			return nil, err
		}
		return op.Marshal(reply.Data)
	})
	return op.Resource{URI: uri, Name: name, Summary: summary, MIMEType: "application/json", Op: read}
}

// document is JSON.
type document []byte

func (d document) Text(p *op.Page) { _, _ = p.Out.Write(d) }
