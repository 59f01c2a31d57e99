package helper

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/transport"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

type lfsInitInput struct {
	forge.Here
	Remote string `json:"-" cli:"REMOTE" default:"origin" usage:"a gitopia:// remote"`
}

var lfsInitOp = forge.New(op.Spec{
	Command: "lfs init",
	Summary: "Write a .lfsconfig that names a storage provider.",
	Doc: "Git LFS works over gitopia:// without it. The file is for those who have Git LFS but not this program. It applies to\n" +
		"every remote, and one that exists is kept.",
	Examples: []string{"lfs init origin"},
	Effect:   op.LocalWrite,
}, func(ctx context.Context, f *forge.Forge, in *lfsInitInput) (*op.Done, error) {
	repo, err := git.Find(ctx, f.Op.Dir)
	if errors.Is(err, git.ErrNoRepo) || err == nil && repo.Top == "" {
		return nil, op.Errorf(op.InvalidDirectory, "%s is not in a git worktree", f.Op.Dir)
	}
	if err == nil {
		err = f.Op.Allowed(repo.Top)
	}
	if err != nil {
		return nil, err
	}
	url, err := repo.Git().Output(ctx, "remote", "get-url", "--", in.Remote)
	if err != nil {
		return nil, err
	}
	remote, err := transport.Open(ctx, f.Call, url)
	if err != nil {
		return nil, err
	}
	endpoint, err := provider.From(ctx, remote.Providers, func(p *provider.Provider) (string, error) { return p.GitURL(remote.Repo.Id), nil })
	if err != nil {
		return nil, err
	}
	path := filepath.Join(repo.Top, ".lfsconfig")
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil, op.Errorf(op.Conflict, "%s exists", path).Hintf("remove it first, or set its lfs.url to %s", endpoint)
	}
	if _, err := repo.Git().Output(ctx, "config", "--file", path, "lfs.url", endpoint); err != nil {
		return nil, err
	}
	err = transport.SetUpLFS(ctx, repo.Git(), in.Remote)
	return &op.Done{Message: fmt.Sprintf("Wrote .lfsconfig, which names %s. Commit it.", endpoint)}, err
})

var agentOp = forge.New(op.Spec{
	Command:  transport.AgentCommand,
	Summary:  "Download for Git LFS, which runs this itself.",
	Examples: []string{transport.AgentCommand},
}, func(ctx context.Context, f *forge.Forge, _ *struct{}) (op.Streamed, error) {
	return op.Streamed{}, (&transport.Agent{Call: f.Call}).Serve(ctx, f.Op.Terminal.In, f.Op.Terminal.Out)
})
