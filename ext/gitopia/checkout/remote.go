package checkout

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/transport"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// URL returns the address by which git knows a repository.
func URL(ctx context.Context, f *forge.Forge, repo *pb.Repository) string {
	return address.Scheme + f.Node.Title(ctx, repo)
}

// Remote is a repository on Gitopia, as a checkout reaches it.
type Remote struct {
	git.Remote // it has no URLs if it is not configured
	Repo       *pb.Repository
}

// remotes returns the configured ones that lead to Gitopia, origin first.
func (c *Checkout) remotes() []git.Remote {
	remotes := slices.DeleteFunc(c.Config.Remotes(), func(r git.Remote) bool { return !strings.HasPrefix(r.URLs[0], address.Scheme) })
	if i := slices.IndexFunc(remotes, func(r git.Remote) bool { return r.Name == "origin" }); i > 0 {
		remotes[0], remotes[i] = remotes[i], remotes[0]
	}
	return remotes
}

// Remote returns the remote of that name, or origin. It must lead to Gitopia. A URL
// that a branch follows stands for itself, to fetch from.
func (c *Checkout) Remote(ctx context.Context, name string) (Remote, error) {
	name = cmp.Or(strings.TrimSpace(name), "origin")
	if strings.HasPrefix(name, address.Scheme) && slices.ContainsFunc(c.Config, func(s git.Setting) bool { return s.Name() == "remote" && s.Value == name }) {
		return c.open(ctx, git.Remote{Name: name}, name)
	}
	var names []string
	for _, r := range c.remotes() {
		if names = append(names, r.Name); r.Name == name {
			return c.open(ctx, r, r.URLs[0])
		}
	}
	missing := op.BadField("remote", "%.80q is not the name of a gitopia:// remote here", git.Remote{Name: name})
	if names == nil {
		return Remote{}, missing.Hintf("add one with 'git remote add NAME gitopia://OWNER/NAME'")
	}
	return Remote{}, missing.Hintf("those are: %s", strings.Join(names, ", "))
}

func (c *Checkout) open(ctx context.Context, r git.Remote, url string) (Remote, error) {
	found, err := transport.Open(ctx, c.f.Call, url)
	if err != nil {
		return Remote{}, err
	}
	return Remote{r, found.Repo}, nil
}

// Reach returns the remote that leads to a repository, or else its URL as one.
// Related says whether any remote leads to it or to a fork of it.
func (c *Checkout) Reach(ctx context.Context, repo *pb.Repository) (_ Remote, related bool, _ error) {
	for _, r := range c.remotes() {
		switch found, err := c.open(ctx, r, r.URLs[0]); {
		case node.IsNotFound(err):
		case err != nil:
			return Remote{}, false, err
		case found.Repo.Id == repo.Id:
			return found, true, nil
		case found.Repo.Fork && found.Repo.Parent == repo.Id:
			related = true
		}
	}
	return Remote{git.Remote{Name: URL(ctx, c.f, repo)}, repo}, related, nil
}

// Source is Reach for the repository whose code the checkout is meant to hold.
func (c *Checkout) Source(ctx context.Context, repo *pb.Repository) (Remote, error) {
	r, related, err := c.Reach(ctx, repo)
	if err == nil && !related {
		err = op.Errorf(NotRepository, "%s is no clone of %s, or of a fork of it", c.Repo.Top, r.Name).Hintf("'git gitopia repo clone' (git_clone) makes one; give its folder as repo_path")
	}
	return r, err
}

func (c *Checkout) transport() transport.Checkout {
	return transport.Checkout{Call: c.f.Call, Git: c.Git}
}

// transfer runs a command that fetches from a remote, by its name or its URL.
func (c *Checkout) transfer(ctx context.Context, remote string, args ...string) (string, error) {
	if strings.HasPrefix(remote, address.Scheme) {
		const name = "gitopia-by-url"
		args = slices.Concat([]string{"-c", "remote." + name + ".url=" + remote}, args)
		args[slices.Index(args, remote)], remote = name, name
	}
	return c.transport().Run(ctx, remote, args...)
}

// Published returns the commit that the chain has for a branch, or "".
func (c *Checkout) Published(ctx context.Context, r Remote, branch string) (string, error) {
	found, err := c.f.Node.Branch(ctx, r.Repo, branch)
	if node.IsNotFound(err) {
		return "", nil
	}
	return found.GetSha(), err
}

// FetchBranch brings a remote's branch, and returns its commit.
func (c *Checkout) FetchBranch(ctx context.Context, r Remote, branch string) (string, error) {
	err := c.Fetch(ctx, r.Name, "refs/heads/"+branch)
	return c.Commit(ctx, "FETCH_HEAD"), err
}

// Push sends one ref to the same name on a remote.
func (c *Checkout) Push(ctx context.Context, r Remote, ref string, force bool) (*transport.Pushed, error) {
	if r.URLs == nil {
		return nil, op.BadField("remote", "must be a remote's name, not a URL").Hintf("add one with 'git remote add'")
	}
	c.tellOfHooks()
	refspec := ref + ":" + ref
	if force {
		refspec = "+" + refspec
	}
	return c.transport().Push(ctx, r.Name, refspec)
}

// Track makes a branch follow the one of its name on a remote.
func (c *Checkout) Track(ctx context.Context, r Remote, branch string) (err error) {
	for key, value := range map[string]string{"branch." + branch + ".remote": r.Name, "branch." + branch + ".merge": "refs/heads/" + branch} {
		if c.Config.Get(key) != value && err == nil {
			_, err = c.Git.Output(ctx, "config", "--local", "--", key, value)
		}
	}
	return err
}
