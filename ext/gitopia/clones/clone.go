// Package clones holds the operations that move commits between a clone and Gitopia.
package clones

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/transport"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{cloneOp, syncOp, pushOp}

type cloneInput struct {
	URL    string `json:"repo_url" cli:"REPO" required:"true" help:"OWNER/NAME or gitopia://OWNER/NAME" usage:"OWNER/NAME, gitopia://OWNER/NAME, or the name of one of your own"`
	Path   string `json:"local_path" cli:"FOLDER" help:"in the workspace; default: its name" usage:"where to put it; default: its name"`
	Branch string `json:"branch" cli:"--branch -b" usage:"check out this branch or tag"`
	Depth  int    `json:"depth" min:"0" usage:"take only this many commits"`
}

type cloned struct {
	op.Done
	URL      string `json:"url"`
	Path     string `json:"local_path"`
	Folder   string `json:"directory"`
	Branch   string `json:"branch"`
	Upstream string `json:"upstream,omitempty"`
}

var cloneOp = forge.New(op.Spec{
	Command:  "repo clone",
	Tool:     "git_clone",
	Summary:  "Clone a repository. A fork's parent becomes the remote upstream.",
	Doc:      "It needs no wallet. The folder must be new or empty.",
	Examples: []string{"repo clone acme/widgets", "repo clone acme/widgets parts --depth 1"},
	Effect:   op.LocalWrite, Rehearses: true,
}, clone)

func clone(ctx context.Context, f *forge.Forge, in *cloneInput) (*cloned, error) {
	if me, err := f.Me(); err == nil && !strings.Contains(in.URL, "/") {
		in.URL = f.Node.Name(ctx, me) + "/" + strings.TrimSpace(in.URL)
	}
	remote, err := transport.Open(ctx, f.Call, in.URL)
	if err != nil {
		return nil, err
	}
	repo := remote.Repo
	out := &cloned{URL: checkout.URL(ctx, f, repo), Path: cmp.Or(strings.TrimSpace(in.Path), repo.Name)}
	out.Folder = out.Path
	place, err := checkout.Site(ctx, f, &out.Folder)
	if err == nil {
		err = place.Vacant()
	}
	if err != nil {
		return nil, err
	}
	options, err := in.options(ctx, f, repo)
	if err != nil {
		return nil, err
	}
	if repo.Fork {
		parent, err := f.Node.RepositoryByID(ctx, repo.Parent)
		if err != nil {
			return nil, err
		}
		out.Upstream = checkout.URL(ctx, f, parent)
		options = append(options, "--config=remote.upstream.url="+out.Upstream, "--config=remote.upstream.fetch=+refs/heads/*:refs/remotes/upstream/*")
	}
	if f.Op.DryRun {
		return nil, checkout.Rehearsal(fmt.Sprintf("Clone %s into %s", out.URL, place.Path))
	}

	undo, err := place.Make()
	if err != nil {
		return nil, err
	}
	if err := place.Clone(ctx, out.URL, options...); err != nil {
		undo()
		return nil, err
	}
	c, err := place.Open(ctx)
	if err != nil {
		return nil, err
	}
	out.Branch, out.Message = c.Repo.Branch(ctx), fmt.Sprintf("Cloned %s into %s.", out.URL, place.Path)
	if repo.Fork {
		out.Message += fmt.Sprintf(" Its parent %s is the remote upstream.", out.Upstream)
	}
	if repo.Fork && in.Depth == 0 {
		if err := c.Fetch(ctx, "upstream"); err != nil {
			f.Op.Notify("The branches of upstream are not here yet: %v", err)
		}
	}
	return out, nil
}

func (in *cloneInput) options(ctx context.Context, f *forge.Forge, repo *pb.Repository) (options []string, _ error) {
	if in.Depth > 0 {
		options = append(options, fmt.Sprint("--depth=", in.Depth))
	}
	name := strings.TrimSpace(in.Branch)
	if name == "" {
		return options, nil
	}
	if err := checkout.CheckBranch("branch", name); err != nil {
		return nil, err
	}
	_, err := f.Node.Branch(ctx, repo, name)
	if err != nil {
		if _, noTag := f.Node.Tag(ctx, repo, name); noTag == nil {
			err = nil
		}
	}
	return append(options, "--branch="+name), err
}
