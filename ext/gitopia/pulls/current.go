package pulls

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// Origin returns the repository of the checkout's origin, or else base. Only its
// pull requests are ours: a stranger's branch may have the name of one of ours.
func Origin(ctx context.Context, f *forge.Forge, base *pb.Repository) (*pb.Repository, error) {
	remotes, err := f.Remotes(ctx, f.Op.Dir)
	if i := slices.IndexFunc(remotes, func(r forge.Remote) bool { return r.Remote == "origin" }); i >= 0 {
		return f.Node.Repository(ctx, remotes[i].Owner, remotes[i].Name)
	}
	return base, err
}

// Between lists the pull requests from head to base in a state, or in any, newest first.
func Between(f *forge.Forge, head, base *pb.Repository, state string) node.Page[*pb.PullRequest] {
	return f.Node.PullRequests(base, &pb.PullRequestOptions{State: state}).Where(func(p *pb.PullRequest) bool {
		return p.GetHead().GetRepositoryId() == head.GetId()
	})
}

// checkedOut returns the branch of the call's folder, or "".
func checkedOut(ctx context.Context, f *forge.Forge) string {
	if repo, err := git.Find(ctx, f.Op.Dir); err == nil && f.Op.Allowed(repo.Top) == nil {
		return repo.Branch(ctx)
	}
	return ""
}

// current returns the pull request of the branch that is checked out: the one
// that it was resumed from, else its only open one, else its last.
func current(ctx context.Context, f *forge.Forge, named *forge.Repo) (base *pb.Repository, number *uint64, err error) {
	needed := func(why string) error {
		return op.BadField("pull_iid", "is needed, as %s", why).Hintf("'git gitopia pr list' (list_pull_requests) shows the numbers")
	}
	branch := checkedOut(ctx, f)
	switch {
	case named.IsGiven():
		return nil, nil, needed("the repository is named")
	case branch == "":
		return nil, nil, needed("no branch is checked out here")
	}
	if base, err = Base(ctx, f, named); err != nil {
		return nil, nil, err
	}
	if number := resumedFrom(ctx, f, branch); number > 0 {
		return base, &number, nil
	}
	origin, err := Origin(ctx, f, base)
	if err != nil {
		return nil, nil, err
	}
	for _, state := range []string{pb.PullRequest_OPEN.String(), ""} {
		own := Between(f, origin, base, state)
		switch found, err := own.Where(func(p *pb.PullRequest) bool { return p.GetHead().GetBranch() == branch })(ctx, 0, 2); {
		case err != nil:
			return nil, nil, err
		case len(found) > 1 && state != "":
			return nil, nil, needed(branch + " has several open pull requests")
		case len(found) > 0:
			return base, &found[0].Iid, nil
		}
	}
	return nil, nil, needed(branch + " has no pull request")
}

// resumedFrom returns the number in the name that resume gives a stranger's
// branch, or 0. Another forge's pull requests get such names too.
func resumedFrom(ctx context.Context, f *forge.Forge, branch string) uint64 {
	digits, named := strings.CutPrefix(branch, handoff.PullPrefix)
	number, err := strconv.ParseUint(digits, 10, 64)
	if !named || err != nil {
		return 0
	}
	config, _ := git.Runner{Dir: f.Op.Dir}.Config(ctx) // without it, the branch follows nothing
	remote := config.Get("branch." + branch + ".remote")
	if !strings.HasPrefix(cmp.Or(config.Get("remote."+remote+".url"), remote), address.Scheme) {
		return 0
	}
	return number
}
