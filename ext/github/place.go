package github

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/ssh"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
	"gcc-toolkit/core/workspace"
	"gcc-toolkit/ext/github/api"
)

// The codes for a checkout that does not say which repository is meant.
const (
	noRemote        op.Code = "NO_GITHUB_REMOTE"
	ambiguousRemote op.Code = "AMBIGUOUS_REMOTE"
)

// where is embedded in the input of every operation.
type where struct {
	op.Where
	Repo string `json:"repo" cli:"--repo -R" usage:"[HOST/]OWNER/NAME, if not the checkout's"`
}

// whichPull is embedded in the input of every operation on a pull request.
type whichPull struct {
	PR string `json:"pr" cli:"PR" complete:"git-branch" usage:"a number, URL or branch; by default the current branch's"`
	where
}

// place is the repository that a call is about, and the checkout that it is
// made from, if any.
type place struct {
	*api.Client
	call    *op.Call
	base    repo
	chosen  bool // the user named base, or made it the default
	local   *git.Repo
	config  git.Config
	remotes []remote
}

// remote is a git remote that is on GitHub.
type remote struct {
	git.Remote
	repo repo
}

// locate finds the repository: the one named, else as gh would.
func locate(ctx context.Context, c *op.Call, flag string, named repo) (*place, error) {
	p, err := survey(ctx, c)
	if err != nil {
		return nil, err
	}
	if flag = strings.TrimSpace(cmp.Or(flag, os.Getenv("GH_REPO"))); named.owner == "" && flag != "" {
		var ok bool
		if named, ok = parseRepo(flag); !ok {
			return nil, op.BadField("repo", "%.100q is not a repository", git.Remote{Name: flag}.String()).Hintf("give OWNER/NAME")
		}
	}
	if p.base, p.chosen = named, true; named.owner == "" {
		if err := p.inferBase(); err != nil {
			return nil, err
		}
	}
	if p.base.host == "" {
		if p.base.host, _ = auth.DefaultHost(); len(p.remotes) > 0 && os.Getenv("GH_HOST") == "" {
			p.base.host = p.remotes[0].repo.host
		}
	}
	return p, p.signIn()
}

func (p *place) signIn() (err error) {
	if !knownHost(p.base.host) {
		return op.Errorf(runner.Unauthorized, "gh is not signed in to %.100s", p.base.host).Hintf("if it is your GitHub, run 'gh auth login --hostname %.100s'", p.base.host)
	}
	p.Client, err = op.Kept[api.Shared](p.call.Process).Client(p.base.host)
	return err
}

// survey reads the checkout's remotes.
func survey(ctx context.Context, c *op.Call) (*place, error) {
	local, err := git.Find(ctx, c.Dir)
	p := &place{call: c, local: local}
	if errors.Is(err, git.ErrNoRepo) {
		return p, nil
	} else if err != nil {
		return nil, err
	}
	if err := c.Allowed(local.CommonDir); err != nil {
		return nil, err
	}
	if p.config, err = local.Git().Config(ctx); err != nil {
		return nil, err
	}
	for _, r := range p.config.Remotes() {
		found, ok := onGitHub(r.URLs[0])
		if !ok {
			expanded, _ := local.Git().Output(ctx, "remote", "get-url", "--", r.Name) // through insteadOf
			found, ok = onGitHub(expanded)
		}
		if ok {
			p.remotes = append(p.remotes, remote{r, found})
		}
	}
	return p, nil
}

// onGitHub reads a remote's address, which may use an alias from ~/.ssh/config.
func onGitHub(address string) (repo, bool) {
	r, ok := parseRepo(address)
	if !ok || !strings.Contains(address, ":") || strings.HasPrefix(r.host, "-") {
		return r, false
	}
	if !knownHost(r.host) && !strings.HasPrefix(address, "http") {
		r.host = auth.NormalizeHostname(ssh.NewTranslator().Translate(&url.URL{Scheme: "ssh", Host: r.host}).Host)
	}
	return r, knownHost(r.host)
}

func (p *place) inferBase() error {
	for _, r := range p.remotes {
		// This is where 'gh repo set-default' keeps its choice.
		resolved := p.config.Get("remote." + r.Name + ".gh-resolved")
		if other, ok := parseRepo(resolved); ok {
			p.base = repo{r.repo.host, other.owner, other.name}
			return nil
		} else if resolved == "base" {
			p.base = r.repo
			return nil
		}
	}
	p.chosen = false
	upstream := p.remoteNamed("upstream")
	switch {
	case p.local == nil:
		return p.needCheckout()
	case upstream != nil:
		p.base, p.chosen = upstream.repo, true
	case len(p.remotes) == 0:
		return op.Errorf(noRemote, "no remote of this repository is on a GitHub host that gh knows").
			Hintf("run 'git remote add origin URL' or, for an Enterprise host, 'gh auth login --hostname HOST'")
	case slices.ContainsFunc(p.remotes, func(r remote) bool { return !r.repo.is(p.remotes[0].repo) }):
		return op.Errorf(ambiguousRemote, "the remotes lead to several repositories").Hintf("choose one with 'gh repo set-default', or give --repo")
	default:
		p.base = p.remotes[0].repo
	}
	return nil
}

func (p *place) needCheckout() error {
	if p.local == nil || p.local.Top == "" {
		return op.Errorf(runner.NoRepository, "%s is not in a git worktree", p.call.Dir).Hintf("clone the repository with 'gh repo clone', and work in there")
	}
	return nil
}

// open returns the checkout's memory, which the caller closes.
func (p *place) open(ctx context.Context) (*workspace.Workspace, error) {
	if err := p.needCheckout(); err != nil {
		return nil, err
	}
	return workspace.Open(ctx, p.call)
}

func (p *place) findRemote(fits func(remote) bool) *remote {
	if i := slices.IndexFunc(p.remotes, fits); i >= 0 {
		return &p.remotes[i]
	}
	return nil
}

func (p *place) remoteNamed(name string) *remote {
	return p.findRemote(func(r remote) bool { return r.Name == name })
}

func (p *place) remoteOf(target repo) *remote {
	return p.findRemote(func(r remote) bool { return r.repo.is(target) })
}

// reach returns the remote that leads to a repository, or else its address
// over the protocol that the user's other remotes use.
func (p *place) reach(target repo) string {
	if r := p.remoteOf(target); r != nil {
		return r.Name
	}
	if sibling := p.findRemote(func(r remote) bool { return r.repo.host == target.host }); sibling != nil {
		address := git.Remote{Name: sibling.URLs[0]}.String()
		if at := strings.LastIndex(address, sibling.repo.path()); at >= 0 {
			return address[:at] + target.path() + ".git"
		}
	}
	return "https://" + target.host + "/" + target.path() + ".git"
}
